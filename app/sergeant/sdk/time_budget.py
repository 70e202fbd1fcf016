"""How long a call of a bot, or a long poll, may take without endangering any clock."""

from collections.abc import Iterable
from datetime import datetime
from math import inf
from typing import NamedTuple

from sergeant.sdk.api_types import Table

MAX_WAIT_S = 20.0
"""For a long poll while the bot has no table."""

_MIN_MOVE_TIMEOUT_S = 0.5
_OWN_CLOCK_SHARE = 1 / 2
_WAITING_CLOCK_SHARE = 1 / 20
_MIN_WAIT_S, _MAX_SEATED_WAIT_S = 0.5, 5.0
_WAIT_CLOCK_SHARE = 1 / 20


class OpenTurn(NamedTuple):
    table: Table
    received_at: float
    """By `time.monotonic`."""

    def get_time_left_s(self, now: float) -> float:
        """Return the seconds from `now` to the turn's deadline, or infinity if it has none."""
        deadline = self.table["deadline"]
        if deadline is None:
            return inf
        time_left = datetime.fromisoformat(deadline) - datetime.fromisoformat(self.table["server_time"])
        return time_left.total_seconds() + self.received_at - now


def compute_move_timeout(turn: OpenTurn, waiting_turns: Iterable[OpenTurn], started_at: float, is_warm: bool) -> float:
    """Return the seconds that a call for `turn` may take from `started_at`.

    That is half of its time left, and it may cost each of `waiting_turns` a twentieth of its time plus its increment.
    Until the bot `is_warm`, and so may be compiling or loading, it may cost them half too.
    """
    timeout_s = _OWN_CLOCK_SHARE * turn.get_time_left_s(started_at)
    for waiting in waiting_turns:
        open_turn, clock = waiting.table["turn"], waiting.table["settings"]["clock"]
        # A vote that times out costs nothing.
        if clock and open_turn and open_turn["type"] != "vote":
            time_left_s = waiting.get_time_left_s(started_at)
            timeout_s = min(timeout_s, _OWN_CLOCK_SHARE * time_left_s)
            if is_warm:
                timeout_s = min(timeout_s, _WAITING_CLOCK_SHARE * time_left_s + clock["increment_s"])
    return max(_MIN_MOVE_TIMEOUT_S, timeout_s)


def compute_poll_wait(min_time_left_s: float) -> float:
    """Return the `wait` of a seated bot's long poll, which is how long a silent connection can go unnoticed."""
    return max(_MIN_WAIT_S, min(_WAIT_CLOCK_SHARE * min_time_left_s, _MAX_SEATED_WAIT_S))
