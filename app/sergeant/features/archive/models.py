"""Table filters, index scans and match totals, which mean the same in Redis and in SQL."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

from sergeant.rules.table import Table
from sergeant.rules.view_types import TableStatus
from sergeant.storage.ids import ID_LENGTH

MAX_SCAN_LENGTH = 1000
"""The most index entries that one page examines for a filter that has no index of its own."""


class TableFilter(Struct, frozen=True, kw_only=True):
    """Selects tables. A field that is None matches every table."""

    scope: Literal["listed", "public", "all"] = "all"
    """`listed` tables are those that rooms list. `public` needs a `player_id`, and omits their private results."""
    player_id: str | None = None
    """A player who has a seat. AI players have no index, so they can only be an `opponent`."""
    includes_vacated: bool = False
    """Whether a table that `player_id` left before its start matches too."""
    opponent: str | None = None
    status: TableStatus | None = None
    room: str | None = None
    ruleset: str | None = None
    rated: bool | None = None
    since: int | None = None
    """The earliest creation time."""
    until: int | None = None
    """The creation time that every table precedes."""

    def accepts(self, table: Table) -> bool:
        """Return whether `table` meets the conditions that the Redis indexes don't cover."""
        return (
            self.ruleset in (None, table.match.config.ruleset)
            and self.rated in (None, table.origin.rated)
            and (self.opponent is None or table.get_seat(self.opponent) is not None)
        )


class Scan(NamedTuple):
    """Positions read from one index, newest first. A position is a creation time and an id."""

    positions: list[str]
    horizon: str | None = None
    """The last position examined, if the scan stopped at its length limit. It says nothing about older ones."""


class Statistics(NamedTuple):
    matches: int = 0
    wins: int = 0
    forfeits: int = 0
    deals: int = 0
    score: int = 0


def merge_scans(scans: list[Scan], limit: int) -> tuple[list[str], str | None]:
    """Return the ids of a page and the next cursor, given scans that each sought `limit + 1` positions."""
    horizon = max((scan.horizon or "" for scan in scans), default="")
    positions = sorted({position for scan in scans for position in scan.positions if position >= horizon}, reverse=True)
    next_cursor = positions[limit - 1] if len(positions) > limit else horizon or None
    return [position[-ID_LENGTH:] for position in positions[:limit]], next_cursor


def is_listed(table: Table) -> bool:
    """Return whether rooms list the table. A duplicate table is listed only by its tournament."""
    return table.settings.invite is None and not table.match.config.duplicate


def compute_statistics(table: Table, player_id: str) -> Statistics:
    """Return what a finished table adds to the player's totals. A retry or a match with no winner adds nothing."""
    match, seat = table.match, table.get_seat(player_id)
    if seat is None or match.result is None or not match.result.winners or table.origin.kind == "retry":
        return Statistics()
    deal_count = match.last_deal.number if match.last_deal else 0
    return Statistics(
        1, int(seat in match.result.winners), int(seat == match.result.forfeited), deal_count, match.scores[seat]
    )


def sum_statistics(items: Iterable[Statistics]) -> Statistics:
    """Return the sum of each field."""
    return Statistics(*map(sum, zip(*items, strict=True)))
