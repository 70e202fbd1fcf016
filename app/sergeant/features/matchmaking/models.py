"""Quick-match tickets and the pairing algorithm."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from sergeant.rules.players import PlayerKind
from sergeant.rules.table import TimeControl
from sergeant.rules.value import Value

DEAL_COUNT = 9
RATED_CLOCKS = (TimeControl(600, 5), TimeControl(180, 2), TimeControl(60, 1))
"""With any other clock, one person could fill an otherwise empty queue with their own guests."""

NO_SHOW_WINDOW_MS = 24 * 3_600_000

# After the second no-show in the window, the third, and so on.
_COOLDOWN_MINUTES = (1, 5, 15, 60)
_INITIAL_RATING_WINDOW = 200
_WINDOW_GROWTH_PER_S = 40

type TicketStatus = Literal["waiting", "matched", "lapsed", "cancelled"]


class MatchPreferences(Value, frozen=True):
    ruleset: str
    clock: TimeControl
    with_bots: bool
    ai_after_s: int | None

    @property
    def rated(self) -> bool:
        return self.clock in RATED_CLOCKS


class Ticket(Value, frozen=True):
    preferences: MatchPreferences
    kind: PlayerKind
    created_at: int
    status: TicketStatus = "waiting"
    table: str | None = None


class Candidate(Struct, frozen=True, gc=False):
    player_id: str
    ticket: Ticket
    skill: float
    """In rating points."""
    waited_s: float


def get_cooldown_end(no_show_times: Sequence[int]) -> int:
    """Return the wall time until which a player can't queue, given those of their recent no-shows."""
    if len(no_show_times) < 2:
        return 0
    return max(no_show_times) + 60_000 * _COOLDOWN_MINUTES[min(len(no_show_times) - 2, len(_COOLDOWN_MINUTES) - 1)]


def pair_candidates(candidates: Sequence[Candidate], ai_skills: Mapping[str, float]) -> list[list[str]]:
    """Return the three player ids of each new table.

    The AI players nearest in skill fill the seats that tickets allow.
    """
    unpaired = sorted(candidates, key=lambda candidate: candidate.skill)
    tables = []
    for size in (3, 2, 1):
        for with_bots in (False, True):
            pool = [candidate for candidate in unpaired if _is_eligible(candidate, with_bots, with_ai=size < 3)]
            groups = list(_find_groups(pool, size))
            seated = {candidate.player_id for group in groups for candidate in group}
            unpaired = [candidate for candidate in unpaired if candidate.player_id not in seated]
            tables += [_fill_with_ai(group, ai_skills) for group in groups]
    return tables


def _is_eligible(candidate: Candidate, with_bots: bool, with_ai: bool) -> bool:
    preferences, is_bot = candidate.ticket.preferences, candidate.ticket.kind == "bot"
    if with_ai and preferences.ai_after_s is None:
        return False
    return (is_bot or preferences.with_bots) if with_bots else not is_bot


def _find_groups(pool: Sequence[Candidate], size: int) -> Iterator[Sequence[Candidate]]:
    """Yield runs of `size` candidates adjacent in skill, within the rating window of the longest waiting one."""
    start = 0
    while len(group := pool[start : start + size]) == size:
        window = _INITIAL_RATING_WINDOW + _WINDOW_GROWTH_PER_S * max(candidate.waited_s for candidate in group)
        is_due = size == 3 or any(
            candidate.waited_s >= (candidate.ticket.preferences.ai_after_s or 0) for candidate in group
        )
        if is_due and group[-1].skill - group[0].skill <= window:
            yield group
            start += size
        else:
            start += 1


def _fill_with_ai(group: Sequence[Candidate], ai_skills: Mapping[str, float]) -> list[str]:
    seats = [candidate.player_id for candidate in group]
    if len(seats) == 3:
        return seats
    skill = sum(candidate.skill for candidate in group) / len(group)
    return (seats + sorted(ai_skills, key=lambda ai_id: abs(ai_skills[ai_id] - skill)))[:3]
