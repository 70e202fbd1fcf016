"""The view of a quick-match ticket."""

from typing import TypedDict

from sergeant.features.matchmaking.models import Ticket, TicketStatus
from sergeant.rules.times import format_timestamp
from sergeant.rules.view_types import ClockView
from sergeant.rules.views import serialize_clock


class TicketView(TypedDict):
    status: TicketStatus
    ruleset: str
    clock: ClockView | None
    with_bots: bool
    ai_after_s: int | None
    rated: bool
    created_at: str
    table: str | None


def serialize_ticket(ticket: Ticket) -> TicketView:
    """Return the view of `ticket`."""
    preferences = ticket.preferences
    return {
        "status": ticket.status,
        "ruleset": preferences.ruleset,
        "clock": serialize_clock(preferences.clock),
        "with_bots": preferences.with_bots,
        "ai_after_s": preferences.ai_after_s,
        "rated": preferences.rated,
        "created_at": format_timestamp(ticket.created_at),
        "table": ticket.table,
    }
