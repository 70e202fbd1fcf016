"""`GameState`: the server's rules engine as a forward model for search."""

import re
import secrets
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from itertools import combinations
from types import ModuleType
from typing import Protocol, Self

from sergeant.errors import IllegalActionError, NotPlayingError
from sergeant.rules.match import Match, apply_step, list_pending_seats, start_next_deal
from sergeant.rules.match_config import create_match_config
from sergeant.rules.rulesets import DEFAULT_RULESET
from sergeant.rules.simulator import TableSimulator
from sergeant.rules.steps import Move
from sergeant.rules.value import SEATS
from sergeant.rules.views import serialize_turn
from sergeant.sdk.api_types import Action, Table
from sergeant.sdk.inputs import parse_bot_action, parse_ruleset_id

_FIRST_VERSION = 4
"""The events before a table's first turn: three seats taken, and the first deal."""


class RandomSource(Protocol):
    """A `random.Random`, the `random` module or a NumPy `Generator`."""

    def random(self) -> float: ...


class MatchOverError(IllegalActionError):
    code = NotPlayingError.code


class GameState:
    """A mutable match in which every card is known. Make one with `create` or `sample`."""

    __slots__ = ("_has_ended_deal", "_match", "_version")

    def __init__(self, match: Match, version: int, has_ended_deal: bool = False) -> None:
        self._match = match
        self._version = version
        self._has_ended_deal = has_ended_deal

    @classmethod
    def create(
        cls,
        ruleset: str = DEFAULT_RULESET,
        *,
        house_rules: Mapping[str, object] | None = None,
        max_deals: int | None = None,
        secret: str | None = None,
    ) -> Self:
        """Return a new match at its first turn. With a `secret` it deals as the server would, and otherwise at random.

        Raises ValidationError for an unknown `ruleset`, or for `house_rules` or `max_deals` that it can't take.
        """
        if secret is None:
            secret = secrets.token_hex(32)
        elif re.fullmatch(r"[0-9a-fA-F]{64}", secret.strip()):
            secret = secret.strip().lower()
        config = create_match_config(parse_ruleset_id(ruleset), secret, max_deals, house_rules=house_rules)
        return cls(start_next_deal(Match(config))[0], _FIRST_VERSION)

    @classmethod
    def sample(cls, table: Table, rng: RandomSource) -> Self:
        """Return a random state that agrees with all that the seat of `table` knows. Every such state can be drawn.

        Raises ValueError if `table` is a spectator's, has no deal in progress, or contradicts itself.
        """
        return cls(_import_kernels().sample_match(table, _draw_seed(rng)), table["version"])

    def clone(self) -> Self:
        """Return an independent copy."""
        return type(self)(self._match, self._version, self._has_ended_deal)

    @property
    def current_seat(self) -> int | None:
        """The lowest seat that owes an action, or None once the match is over."""
        seats = list_pending_seats(self._match)
        return seats[0] if seats else None

    @property
    def is_terminal(self) -> bool:
        """Whether the match is over."""
        return self._match.deal is None

    @property
    def scores(self) -> list[int]:
        """Each seat's total result in the deals that have been scored."""
        return list(self._match.scores)

    def list_legal_actions(self) -> list[Action]:
        """Return every legal action of `current_seat`, with each combination of cards for a give or a discard.

        The order depends only on what that seat sees. The list is empty once the match is over.
        """
        deal = self._match.deal
        if deal is None:
            return []
        turn = serialize_turn(deal, self._match.config.rules, 0)
        if turn["type"] == "play":
            plays: list[Action] = [{"type": "play", "card": card} for card in turn["cards"]]
            return [*plays, {"type": "claim"}] if turn["can_claim"] else plays
        if turn["type"] == "trump":
            return [{"type": "trump", "suit": suit} for suit in turn["suits"]]
        if turn["type"] == "vote":
            return [{"type": "vote", "accept": False}, {"type": "vote", "accept": True}]
        selections = map(list, combinations(turn["cards"], turn["count"]))
        if turn["type"] == "give":
            return [{"type": "give", "cards": cards} for cards in selections]
        return [{"type": "discard", "cards": cards} for cards in selections]

    def apply_action(self, action: Action) -> None:
        """Take `action` for `current_seat`. An action that ends a deal also starts the next one.

        Raises IllegalActionError, with the API's `code`, and changes nothing, if `action` is malformed or illegal.
        """
        parsed_action, match = parse_bot_action(action), self._match
        if match.deal is None:
            raise MatchOverError("This match is over.")
        self._match, events = apply_step(match, Move(list_pending_seats(match)[0], parsed_action))
        self._version += len(events)
        self._has_ended_deal = self._match.last_deal is not match.last_deal

    def get_view(self, seat: int | None) -> Table:
        """Return a new Table with what `seat`, or a spectator (None), sees. Raises ValueError for any other `seat`."""
        if seat is not None and seat not in SEATS:
            raise ValueError(f"seat must be 0, 1, 2 or None, not {seat!r}.")
        return TableSimulator.from_match(self._match, self._version).get_view(None if seat is None else int(seat))

    def run_rollout(self, rng: RandomSource) -> list[int]:
        """Return each seat's result after uniformly random actions to the end of the deal. The state doesn't change.

        Nobody claims, and an open claim counts as refused. If the latest action ended a deal, the results are that
        deal's, so that the rollout after any action scores the deal in which it was taken.
        """
        return self._sum_rollouts(rng, 1)

    def estimate_results(self, rng: RandomSource, rollout_count: int) -> list[float]:
        """Return the mean of `rollout_count` calls of `run_rollout`, made in compiled code.

        Raises ValueError if `rollout_count` is below 1.
        """
        if rollout_count < 1:
            raise ValueError(f"rollout_count must be at least 1, not {rollout_count}.")
        return [total / rollout_count for total in self._sum_rollouts(rng, rollout_count)]

    def _sum_rollouts(self, rng: RandomSource, rollout_count: int) -> list[int]:
        if self._has_ended_deal:
            assert self._match.last_deal is not None
            return [rollout_count * result for result in self._match.last_deal.results]
        totals: list[int] = _import_kernels().sum_rollouts(self._match, _draw_seed(rng), rollout_count)
        return totals


def compile_kernels() -> None:
    """Load Numba and the kernels of `sample` and `run_rollout`, which otherwise happens on their first calls."""
    state, rng = GameState.create(), secrets.SystemRandom()
    GameState.sample(state.get_view(0), rng).run_rollout(rng)


def _draw_seed(rng: RandomSource) -> int:
    return int(rng.random() * 2**53)


@cache
def _import_kernels() -> ModuleType:
    """Imported on first use, since it loads Numba."""
    return import_module("sergeant.sdk.kernels")
