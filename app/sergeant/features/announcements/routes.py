"""HTTP operations for announcements."""

from sergeant.api import examples
from sergeant.api.admin_resource import AdminResource
from sergeant.api.schemas.feeds import EXAMPLE_TIME
from sergeant.api.schemas.pages import PageQuery, define_page_schema, paginate_items
from sergeant.errors import ConflictError
from sergeant.features.announcements import service
from sergeant.features.announcements.schemas import AnnouncementSchema, NewAnnouncementSchema
from sergeant.features.announcements.views import AnnouncementView
from sergeant.pages import Page
from sergeant.rules.value import Json

blueprint = AdminResource("announcements", "Messages from the admins to everyone.")

_EXAMPLE = {"id": "a5mk2vx7qd3r", "text": "We restart at 19:00 UTC.", "created_at": EXAMPLE_TIME, "expires_at": None}


@blueprint.operation(
    "GET",
    "/v1/announcements",
    query=PageQuery,
    reply=define_page_schema(AnnouncementSchema),
    example=examples.build_page(_EXAMPLE),
    cost=1,
)
def list_announcements(query: Json) -> Page[AnnouncementView]:
    """List the current announcements

    Newest first. New ones come among every room's events, and as a notice to each player who is online.
    """
    return paginate_items(service.list_announcements(), query)


@blueprint.admin(
    "POST",
    "/announcements",
    body=NewAnnouncementSchema,
    body_example={"text": _EXAMPLE["text"]},
    reply=AnnouncementSchema,
    example=_EXAMPLE,
    status=201,
    errors=[ConflictError],
)
def post_announcement(body: Json, idempotency_key: str | None) -> AnnouncementView:
    """Post an announcement

    There may be ten at a time.
    """
    return service.post_announcement(body["text"], body["duration_s"], idempotency_key)


@blueprint.admin("DELETE", "/announcements/<announcement_id>")
def remove_announcement(announcement_id: str) -> None:
    """Remove an announcement

    Clients are told to hide it.
    """
    service.remove_announcement(announcement_id)
