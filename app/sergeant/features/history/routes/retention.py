"""Deleting matches, and the retention period."""

from sergeant.api.admin_resource import AdminResource
from sergeant.errors import ConflictError, NotFinishedError
from sergeant.features.history import store
from sergeant.features.history.schemas import NewRetentionSchema, RetentionSchema
from sergeant.features.history.service import deletion
from sergeant.features.history.views import RetentionView
from sergeant.rules.value import Json

blueprint = AdminResource("retention", "Deleting finished matches. These need the admin token.")


@blueprint.admin("DELETE", "/tables/<table_id>", errors=[NotFinishedError, ConflictError])
def delete_match(table_id: str) -> None:
    """Delete a finished match

    Its record, analysis and chat are gone for good, and statistics no longer count it. Ratings and tournament standings
    stay as they are.
    """
    deletion.delete_match(table_id)


@blueprint.admin("GET", "/retention", reply=RetentionSchema, example={"days": None})
def get_retention() -> RetentionView:
    """Read the retention period

    By default everything is kept.
    """
    return {"days": store.load_summary().retention_days}


@blueprint.admin(
    "PUT",
    "/retention",
    body=NewRetentionSchema,
    body_example={"days": 365},
    reply=RetentionSchema,
    example={"days": 365},
)
def set_retention(body: Json) -> RetentionView:
    """Set the retention period

    Matches and tournaments that finished longer ago are deleted for good, starting within seconds. Statistics and
    ratings still count them.
    """
    store.store_retention(body["days"])
    return {"days": body["days"]}
