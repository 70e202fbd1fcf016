"""Notifies players that their match has started."""

from collections.abc import Iterable

from sergeant.realtime.notices import send_notices
from sergeant.rules.players import Player
from sergeant.rules.table import Table
from sergeant.rules.views import serialize_origin


def send_start_notices(tables: Iterable[Table]) -> None:
    """Send `match_started` to the players of each table who may not be following it."""
    send_notices(
        (player.id, {"type": "match_started", "table": table.id, "origin": serialize_origin(table.origin)})
        for table in tables
        for player in _list_recipients(table)
    )


def _list_recipients(table: Table) -> list[Player]:
    """Return every player of a table that the server opened, or the humans who waited for another player."""
    seated = [player for player in table.seats if player and player.kind != "ai"]
    if table.origin.kind not in ("hosted", "retry"):
        return seated
    return [player for player in seated if player.kind == "human" and len(seated) > 1]
