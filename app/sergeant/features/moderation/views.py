"""Views of reports, and of the results of moderation."""

from collections.abc import Sequence
from typing import TypedDict

from sergeant.features.moderation.models import Report, ReportReason, ReportStatus, ReportType
from sergeant.identity import players
from sergeant.pages import Page
from sergeant.rules.times import format_timestamp
from sergeant.rules.view_types import PlayerView


class ReceiptView(TypedDict):
    id: str
    type: ReportType
    created_at: str


class ReportView(ReceiptView):
    reporter: PlayerView
    player: PlayerView | None
    table: str | None
    room: str | None
    message: int | None
    message_text: str | None
    reason: ReportReason
    comment: str | None
    status: ReportStatus
    closed_at: str | None
    note: str | None


class ReportPageView(Page[ReportView]):
    count: int


class CountView(TypedDict):
    count: int


def serialize_receipt(report: Report) -> ReceiptView:
    """Return what the reporter may know of `report`."""
    return {"id": report.id, "type": report.type, "created_at": format_timestamp(report.created_at)}


def serialize_reports(reports: Sequence[Report]) -> list[ReportView]:
    """Return the view of each report for admins, with the players' current names."""
    player_views = players.serialize_players_by_id(
        player_id for report in reports for player_id in (report.reporter_id, report.player_id) if player_id
    )
    return [
        {
            **serialize_receipt(report),
            "reporter": player_views[report.reporter_id],
            "player": player_views[report.player_id] if report.player_id else None,
            "table": report.table_id,
            "room": report.room_id,
            "message": report.message_id,
            "message_text": report.message_text,
            "reason": report.reason,
            "comment": report.comment,
            "status": report.status,
            "closed_at": None if report.closed_at is None else format_timestamp(report.closed_at),
            "note": report.note,
        }
        for report in reports
    ]
