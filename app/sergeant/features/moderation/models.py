"""A player's report about a player, a message or a match."""

from typing import Literal

from msgspec import Struct

type ReportType = Literal["player", "message", "match"]
type ReportReason = Literal["abuse", "spam", "cheating", "name", "other"]
type ReportStatus = Literal["open", "resolved", "dismissed"]


class ReportSubject(Struct, frozen=True, kw_only=True):
    """What is reported. A message is identified by `message_id` and either `room_id` or `table_id`."""

    player_id: str | None = None
    table_id: str | None = None
    room_id: str | None = None
    message_id: int | None = None

    @property
    def type(self) -> ReportType:
        return "message" if self.message_id is not None else "match" if self.table_id else "player"


class Report(ReportSubject, frozen=True, kw_only=True):
    """Its fields are the columns of `reports`."""

    id: str
    position: str
    created_at: int
    reporter_id: str
    reason: ReportReason
    comment: str | None
    message_text: str | None
    """A copy, since the message can be removed or expire."""
    status: ReportStatus = "open"
    closed_at: int | None = None
    note: str | None = None
