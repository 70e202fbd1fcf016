"""The typed responses of tables, other than the Table itself, which `sergeant.rules.views` builds."""

from typing import TypedDict

from msgspec import Raw

from sergeant.features.tables.store import log
from sergeant.features.tables.store.log import LogSegment
from sergeant.rules import records
from sergeant.rules.records import RecordView
from sergeant.rules.scoring import serialize_result
from sergeant.rules.table import Table
from sergeant.rules.view_types import (
    EventView,
    ResultView,
    ScoredDealView,
    TableView,
)


class UpdateView(TypedDict):
    events: list[EventView]
    more: bool
    reset: bool
    table: TableView | None
    """None only for a reader who asked for it only with turns."""


class EndingView(TypedDict):
    table: str
    you: int | None
    result: ResultView | None
    scores: list[int]


class TurnsView(TypedDict):
    tables: list[TableView]
    finished: list[EndingView]
    challenges: list[Raw]
    """Each is an encoded ChallengeView."""


def serialize_ending(table: Table, player_id: str) -> EndingView:
    """Return the item of `finished` that tells the player how `table` ended."""
    match = table.match
    result = serialize_result(match.result) if match.result else None
    return {"table": table.id, "you": table.get_seat(player_id), "result": result, "scores": list(match.scores)}


def serialize_scored_deals(table: Table, segments: list[LogSegment]) -> list[ScoredDealView]:
    """Return the table's scored deals, from the first, given all of its log segments."""
    deals = records.serialize_distinct_deals(
        table, (segment.checkpoint.last_deal for segment in segments if segment.checkpoint)
    )
    if deals and len(deals) < deals[-1]["number"]:
        # An archived log has a checkpoint only every few deals.
        return records.serialize_distinct_deals(
            table, (match.last_deal for match, _, _ in log.replay_segments(segments, table.match.config))
        )
    return deals


def serialize_record(table: Table, segments: list[LogSegment]) -> RecordView:
    """Return the record of a finished table, hidden cards included, given all of its log segments."""
    return records.serialize_record(table, log.replay_segments(segments, table.match.config))
