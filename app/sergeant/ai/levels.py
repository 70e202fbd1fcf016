"""What each level does with a turn. Numba is loaded only by `warm_up`, so importing this module is cheap."""

import threading
import time
import zlib
from dataclasses import replace
from typing import TYPE_CHECKING

from sergeant.ai import beginner_policy, heuristic_policy
from sergeant.ai.budgets import CONTRACT_BUDGET, EXPERT_BUDGET, HARD_BUDGET, Budget
from sergeant.ai.claims import find_claiming_card
from sergeant.ai.observation import Choice, Observation
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import LEVELS as LEVELS
from sergeant.rules.rulesets import DEFAULT_RULESET
from sergeant.rules.simulator import TableSimulator
from sergeant.rules.view_types import ActionView, TableView

if TYPE_CHECKING:
    from sergeant.ai.search import Search

MEDIUM_HEURISTIC_SHARE = 0.45
"""The share of its turns in which `medium` plays as `easy` does, which puts it halfway between that and `hard`."""

_HARD_MAX_HAND_SIZE = 13
"""`hard` searches no earlier play, where a short search gains nothing over the policy."""

_WARM_UP_TIMEOUT_S = 2.5
"""How long turns wait for a warm-up in another thread: enough to load the kernels, though not to compile them."""

_warm_up_lock = threading.Lock()
_ready = threading.Event()
_warm_up_deadline: float | None = None


def warm_up() -> None:
    """Compile or load the kernels, and read the weights. If a thread calls it, `choose` waits for it only briefly."""
    global _warm_up_deadline
    with _warm_up_lock:
        if _ready.is_set():
            return
        _warm_up_deadline = time.monotonic() + _WARM_UP_TIMEOUT_S
        from threadpoolctl import threadpool_limits

        from sergeant.ai.search import Search

        threadpool_limits(1, "blas")
        simulator = TableSimulator(create_match_config(DEFAULT_RULESET, "warm-up"))
        # The first follow is the first turn that uses every kernel.
        while not (observation := Observation(simulator.get_view(simulator.pending_seats[0]))).position:
            simulator.apply_action(observation.seat, observation.build_action(_choose_heuristically(observation)))
        Search(observation, HARD_BUDGET).evaluate_choices()
        _ready.set()


def create_search(observation: Observation, budget: Budget) -> Search:
    """Return a search of the turn in `observation`. It blocks until the kernels are compiled."""
    warm_up()
    from sergeant.ai.search import Search

    return Search(observation, budget)


def choose(level: str, table: TableView, *, effort: float = 1.0) -> ActionView:
    """Return the action of `level` for the turn in `table`, without its `turn` id. It is legal under any rules.

    An `effort` below 1 makes `hard` and `expert` search less. Raises ValueError for an unknown `level` or a Table with
    no turn.
    """
    if level not in LEVELS:
        raise ValueError(f"No such level: {level!r}. The levels are {', '.join(LEVELS)}.")
    observation = Observation(table)
    if observation.turn_type == "vote":
        return {"type": "vote", "accept": find_claiming_card(observation, observation.deal.actor) is not None}
    if level in ("hard", "expert") and observation.turn_type == "play":
        card = find_claiming_card(observation, observation.seat)
        if card is not None:
            return {"type": "claim"} if observation.can_claim else observation.build_action(1 << card)
    return observation.build_action(_make_choice(level, observation, effort))


def _make_choice(level: str, observation: Observation, effort: float) -> Choice:
    if observation.is_forced:
        return observation.legal_choices
    if level == "beginner" and observation.turn_type != "trump" and not observation.is_misere:
        return beginner_policy.choose_cards(observation)
    if (
        level in ("beginner", "easy")
        or (level == "medium" and _is_heuristic_turn(observation))
        or _is_still_compiling()
    ):
        return _choose_heuristically(observation)
    # Searching gives, discards and trump suits gains only about 0.01 tricks a deal in all.
    is_worth_searching = observation.is_spending_contract or (
        observation.turn_type == "play" and observation.hand.bit_count() <= _HARD_MAX_HAND_SIZE
    )
    if level == "medium" or (level == "hard" and not is_worth_searching):
        return _choose_by_policy(observation)
    budget = EXPERT_BUDGET if level == "expert" else HARD_BUDGET if observation.turn_type == "play" else CONTRACT_BUDGET
    search = create_search(observation, replace(budget, max_cost=round(effort * budget.max_cost)))
    choice = search.choose_best()
    return search.draw_equivalent_choice(choice) if level == "expert" and observation.turn_type == "play" else choice


def _is_heuristic_turn(observation: Observation) -> bool:
    """A hash of the viewer's own cards decides, so that the same Table always gets the same answer."""
    return zlib.crc32(observation.hand.to_bytes(7)) < MEDIUM_HEURISTIC_SHARE * 2**32


def _choose_by_policy(observation: Observation) -> Choice:
    warm_up()
    from sergeant.ai.candidates import choose_greedily
    from sergeant.ai.weights import get_shipped_weights

    return choose_greedily(get_shipped_weights()["policy"], observation)


def _is_still_compiling() -> bool:
    if not _warm_up_lock.locked() or _warm_up_deadline is None:
        return False
    return not _ready.wait(_warm_up_deadline - time.monotonic())


def _choose_heuristically(observation: Observation) -> Choice:
    legal, hand, contract = observation.legal_choices, observation.hand, observation.deal.contract
    if observation.turn_type == "trump":
        return 1 << heuristic_policy.choose_contract(hand, legal)
    if observation.turn_type == "play":
        trick = observation.led, observation.best_card, observation.position
        return 1 << heuristic_policy.choose_play(legal, hand, observation.unseen, contract, *trick)
    return heuristic_policy.choose_weakest_cards(legal, hand, contract, observation.choice_size)
