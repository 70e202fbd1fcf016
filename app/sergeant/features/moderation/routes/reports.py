"""HTTP operations for reports."""

from sergeant.api import callers, examples
from sergeant.api.admin_resource import AdminResource
from sergeant.api.schemas.feeds import EXAMPLE_TIME
from sergeant.errors import NotFoundError
from sergeant.features.moderation import schemas, service
from sergeant.features.moderation.models import ReportSubject
from sergeant.features.moderation.views import CountView, ReceiptView, ReportPageView, ReportView
from sergeant.identity.principals import PlayerPrincipal
from sergeant.rules.value import Json

blueprint = AdminResource(
    "reports", "Players report a player, a message or a match, and admins work through the queue."
)

_EXAMPLE_RECEIPT = {"id": "r2hd6wk4xn7b", "type": "message", "created_at": EXAMPLE_TIME}
_EXAMPLE_REPORT = _EXAMPLE_RECEIPT | {
    "reporter": examples.PLAYER,
    "player": {"id": "s3vb7km2qe5t", "name": "Guest s3vb", "kind": "human"},
    "table": None,
    "room": "main",
    "message": examples.NOW.wall,
    "message_text": "Cheap watches!",
    "reason": "spam",
    "comment": None,
    "status": "open",
    "closed_at": None,
    "note": None,
}


@blueprint.operation(
    "POST",
    "/v1/reports",
    access="player",
    body=schemas.NewReportSchema,
    body_example={"room": "main", "message": examples.NOW.wall, "reason": "spam"},
    reply=schemas.ReportReceiptSchema,
    example=_EXAMPLE_RECEIPT,
    status=201,
    cost=8,
    errors=[NotFoundError],
)
def file_report(principal: PlayerPrincipal, body: Json) -> ReceiptView:
    """Report a player, a message or a match

    Only admins see it. The same report twice in a day counts once. You may send 20 in an hour.
    """
    subject = ReportSubject(
        player_id=body["player"], table_id=body["table"], room_id=body["room"], message_id=body["message"]
    )
    address = callers.get_request_source().address
    return service.file_report(
        principal, subject, body["reason"], body["comment"], invite=body["invite"], address=address
    )


@blueprint.admin(
    "GET",
    "/reports",
    query=schemas.ReportsQuery,
    reply=schemas.ReportPageSchema,
    example=examples.build_page(_EXAMPLE_REPORT) | {"count": 1},
)
def list_reports(query: Json) -> ReportPageView:
    """List reports

    Open ones come oldest first, and closed ones newest first.
    """
    return service.list_reports(query["status"], query.get("player"), query.get("cursor"), query["limit"])


@blueprint.admin(
    "PATCH",
    "/reports/<report_id>",
    body=schemas.ReportChangeSchema,
    body_example={"status": "resolved", "note": "Muted for a day."},
    reply=schemas.ReportSchema,
    example=_EXAMPLE_REPORT | {"status": "resolved", "closed_at": EXAMPLE_TIME, "note": "Muted for a day."},
)
def update_report(report_id: str, body: Json) -> ReportView:
    """Close or reopen a report

    It does nothing to the player.
    """
    return service.update_report(report_id, body["status"], body["note"])


@blueprint.admin(
    "POST",
    "/report-closures",
    body=schemas.ReportClosureSchema,
    body_example={"player": examples.PLAYER["id"], "status": "resolved"},
    reply=schemas.CountSchema,
    example={"count": 14},
)
def close_reports(body: Json) -> CountView:
    """Close many reports

    All the open ones about a player, or by one.
    """
    return service.close_reports(body["player"], body["reporter"], body["status"], body["note"])
