"""A table in memory with no server and no passing time, for arenas, replays and tests."""

from collections.abc import Sequence
from typing import Self

from msgspec import to_builtins

from sergeant.rules import clock, seating, turns
from sergeant.rules.actions import Action, parse_action
from sergeant.rules.match import Match, MatchConfig, list_pending_seats
from sergeant.rules.players import Player
from sergeant.rules.table import ClockReading, LogEntry, Origin, Table, TableSettings, TurnAction
from sergeant.rules.value import SEATS
from sergeant.rules.view_types import TableView
from sergeant.rules.views import serialize_table

_NOW = ClockReading(0, 0)
_BOTS = [Player(f"seat{seat}", f"Seat {seat}", "bot") for seat in SEATS]
_TABLE_ID = "offline"
_SETTINGS = TableSettings(clock=None)


class TableSimulator:
    """Takes and returns the API's JSON objects. Copy it with `copy.copy`, since `table` is immutable."""

    now = _NOW
    """The time of views and actions. It changes only if the caller sets it."""

    def __init__(self, config: MatchConfig, players: Sequence[Player] = _BOTS, table_id: str = _TABLE_ID) -> None:
        self.table, _ = seating.open_table(table_id, _NOW, config, _SETTINGS, players, Origin())

    @classmethod
    def from_match(cls, match: Match, version: int) -> Self:
        """Return a simulator at the position of `match`, whose latest event is number `version`."""
        # An accepting vote is an event that leaves the other opponent's turn open.
        turn = version - len(match.deal.accepted) if match.deal else version
        seats = _BOTS[0], _BOTS[1], _BOTS[2]
        simulator = cls.__new__(cls)
        simulator.table = Table(_TABLE_ID, _NOW.wall, _SETTINGS, match, seats=seats, host=0, version=version, turn=turn)
        return simulator

    @property
    def pending_seats(self) -> list[int]:
        """The seats that must act. Empty once the match is over."""
        return list_pending_seats(self.table.match)

    def get_view(self, seat: int | None) -> TableView:
        """Return the Table that `seat`, or a spectator (None), sees. It is a deep copy, which the caller may mutate."""
        view: TableView = to_builtins(serialize_table(self.table, seat, self.now))
        return view

    def apply_action(self, seat: int, action: object) -> list[LogEntry]:
        """Answer the open turn of `seat` with `action`, whose `turn` field is optional and ignored.

        Raises a SergeantError, and changes nothing, if `action` is malformed, illegal or out of turn.
        """
        return self.apply_parsed_action(seat, parse_action(action, extra_fields=("turn",)))

    def apply_parsed_action(self, seat: int, action: Action) -> list[LogEntry]:
        """Like `apply_action`, for the engine's own form of an action."""
        turn_action = TurnAction(self.table.turn, action)
        self.table, entries = turns.apply_turn_action(self.table, self.now.game, seat, turn_action)
        return entries

    def expire_vote(self) -> None:
        """Time out the vote in progress."""
        self.table, _ = clock.apply_expired_deadline(self.table, self.table.turn_started_at + clock.VOTE_TIMEOUT_MS)
