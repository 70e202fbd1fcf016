"""The API's JSON objects as a client reads them. The OpenAPI document describes each field."""

from typing import Literal, TypedDict

from sergeant.rules.records import RecordView
from sergeant.rules.view_types import (
    ActionView,
    ClockView,
    HouseRulesView,
    PlayerView,
    ResultView,
    SettingsView,
    TableView,
)

Table = TableView
Action = ActionView
Record = RecordView
Player = PlayerView


class TableOptions(TypedDict, total=False):
    """The settings of a new table or challenge."""

    ruleset: str
    house_rules: HouseRulesView
    ai: list[str]
    clock: ClockView | None
    max_deals: int | None
    room: str
    private: bool


class QueueOptions(TypedDict, total=False):
    ruleset: str
    clock: ClockView | None
    with_bots: bool
    ai_after_s: int | None


class Problem(TypedDict):
    code: str
    detail: str


class ActionResult(TypedDict):
    table: str | None
    problem: Problem | None


class Ending(TypedDict):
    table: str
    you: int
    result: ResultView
    scores: list[int]


class Decline(TypedDict):
    player: Player
    reason: str


class Challenge(TypedDict):
    id: str
    status: Literal["pending", "accepted", "declined", "cancelled", "expired", "lapsed"]
    challenger: Player
    opponents: list[Player]
    settings: SettingsView
    expires_at: str
    decline: Decline | None
    table: str | None


class Turns(TypedDict):
    results: list[ActionResult]
    tables: list[Table]
    finished: list[Ending]
    challenges: list[Challenge]
    since: str


class Ticket(TypedDict):
    status: str
    table: str | None


class Entry(TypedDict):
    player: Player
    status: str


class OwnEntry(TypedDict):
    status: str
    table: str | None


class Standing(TypedDict):
    rank: int
    player: Player
    points: float


class Tournament(TypedDict):
    id: str
    status: str
    round: int
    standings: list[Standing]
    you: OwnEntry | None
