"""A match together with its players, settings and clocks."""

from msgspec.structs import replace

from sergeant.errors import NotSeatedError
from sergeant.rules.actions import Action
from sergeant.rules.events import Event
from sergeant.rules.match import Match, apply_step
from sergeant.rules.players import Player
from sergeant.rules.steps import Step
from sergeant.rules.value import Trio, Value
from sergeant.rules.view_types import OriginKind
from sergeant.rules.view_types import TableStatus as TableStatus

type TableTransition = tuple[Table, list[LogEntry]]

STATUSES: tuple[TableStatus, ...] = ("waiting", "playing", "finished")


class ClockReading(Value, frozen=True):
    """One instant, in milliseconds. Clocks run on `game` time, which pauses while the service is down."""

    game: int
    wall: int


class TimeControl(Value, frozen=True):
    initial_s: int = 600
    increment_s: int = 5


class TableSettings(Value, frozen=True):
    clock: TimeControl | None = TimeControl()
    room: str = "main"
    invite: str | None = None
    """Set at a private table: the code that others must present to join or watch."""


class Origin(Value, frozen=True):
    """What created a table."""

    kind: OriginKind = "hosted"
    rated: bool = False
    parent: str | None = None
    """The tournament that it belongs to, or the table that it is a rematch or a retry of."""
    round: int | None = None
    copied_action_count: int = 0
    """In a retry: how many of the first actions are the parent's, and not those of this table's players."""


class TurnAction(Value, frozen=True):
    turn: int
    action: Action


class Table(Value, frozen=True):
    id: str
    created_at: int
    settings: TableSettings
    match: Match
    origin: Origin = Origin()
    seats: Trio[Player | None] = (None, None, None)
    host: int | None = None
    version: int = 0
    """The number of the latest event."""
    turn: int = 0
    """The id of the open turn: the version at which it opened."""
    turn_started_at: int = 0
    """The game time at which the open turn opened."""
    time_left_ms: Trio[int] = (0, 0, 0)
    """Each seat's milliseconds as of `turn_started_at`."""
    last_actions: Trio[TurnAction | None] = (None, None, None)
    """Each seat's latest accepted action, so that a repeat of it is recognised."""
    ai_requests: tuple[str, ...] = ()
    """Digests of the idempotency keys that have seated an AI."""

    @property
    def status(self) -> TableStatus:
        if self.match.deal is not None:
            return "playing"
        return "waiting" if self.match.result is None else "finished"

    @property
    def dissolved(self) -> bool:
        """Whether it closed without ever starting."""
        return self.match.result is not None and not self.turn

    def get_seat(self, player_id: str | None) -> int | None:
        """Return the seat of `player_id`, or None if it has none."""
        for seat, player in enumerate(self.seats):
            if player is not None and player.id == player_id:
                return seat
        return None

    def require_seat(self, player_id: str) -> int:
        """Return the seat of `player_id`. Raises NotSeatedError if it has none."""
        seat = self.get_seat(player_id)
        if seat is None:
            raise NotSeatedError("You have no seat at this table.")
        return seat

    def is_ai(self, seat: int) -> bool:
        player = self.seats[seat]
        return player is not None and player.kind == "ai"


class LogEntry(Value, frozen=True):
    """A step for the log, with the events that it caused and the resulting match."""

    step: Step
    events: list[Event]
    match: Match


def apply_steps(table: Table, *steps: Step) -> TableTransition:
    """Apply `steps` in order, and return the new table with one log entry for each. Clocks are not updated."""
    entries = []
    for step in steps:
        match, events = apply_step(table.match, step)
        table = replace(table, match=match, version=table.version + len(events))
        entries.append(LogEntry(step, events, match))
    return table, entries
