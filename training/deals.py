"""The deals that training plays: every preset, with random house rules, exchanges and used contracts."""

import numpy as np

from sergeant.rules.formulas import CONTRACT_COUNT, MISERE
from sergeant.rules.house_rules import HOUSE_RULES, list_allowed_house_rules
from sergeant.rules.match_config import create_match_config
from sergeant.rules.rulesets import RULESETS, Rules
from sergeant.simulation import engine
from sergeant.simulation.state import DEAL_OVER, Integers, States, concatenate_states, copy_states, create_states

RULESET_SHARES = {"3-5-8": 0.37, "sergeant-major": 0.33, "9-5-2": 0.04, "5-3-2": 0.09, "3-5-8-contracts": 0.17}
HOUSE_RULE_SHARE = 0.2
"""The share of tables at which each boolean house rule that the preset allows may be drawn at random."""
FIRST_DEAL_SHARE = 0.35
FORCED_MISERE_SHARE = 0.3
"""Of the deals with contracts. Misère shares no embedding with the other contracts, so it needs more deals."""


class DealGenerator:
    """`table_count` tables, each with fixed rules. Seat 0 always deals."""

    def __init__(self, rng: np.random.Generator, table_count: int) -> None:
        self.rng = rng
        self._template = concatenate_states([create_states(1, _draw_rules(rng), seed=0) for _ in range(table_count)])
        self._template["wins_at_once"], self._template["phase"], self._template["dealer"] = False, DEAL_OVER, 2
        self._results = np.zeros((table_count, 3), np.int64)

    def create_deals(self) -> States:
        """Return a new deal for each table, whose exchanges usually settle its last recorded results."""
        states, rng, count = copy_states(self._template), self.rng, len(self._template)
        states["random_state"] = rng.integers(1 << 63, size=count)
        states["results"] = np.roll(self._results, -1, axis=1) * (rng.random((count, 1)) > FIRST_DEAL_SHARE)
        engine.start_next_deals(states)
        used_counts = rng.integers(CONTRACT_COUNT, size=(count, 1))
        is_used = rng.random((count, CONTRACT_COUNT)).argsort(axis=1) < used_counts
        is_used[rng.random(count) < FORCED_MISERE_SHARE] = np.arange(CONTRACT_COUNT) != MISERE
        states["used_contracts"] = (is_used @ (1 << np.arange(CONTRACT_COUNT)) * states["contracts"])[:, None]
        return states

    def remove_finished(self, states: States, table_indexes: Integers) -> tuple[States, Integers]:
        """Record the results of the finished ones of `states`, and return the others with their `table_indexes`."""
        is_finished = states["phase"] >= DEAL_OVER
        self._results[table_indexes[is_finished]] = states["results"][is_finished]
        indexes = np.flatnonzero(~is_finished)
        return states.take(indexes), table_indexes[indexes]

    def get_results(self) -> Integers:
        """Return each table's last recorded results, by seat."""
        return self._results


def _draw_rules(rng: np.random.Generator) -> Rules:
    ruleset = RULESETS[str(rng.choice(list(RULESET_SHARES), p=list(RULESET_SHARES.values())))]
    names = list_allowed_house_rules(ruleset) if rng.random() < HOUSE_RULE_SHARE else []
    boolean_names = [name for name in names if name != "exchange" and not HOUSE_RULES[name].bounds]
    house_rules = {name: bool(rng.integers(2)) for name in boolean_names if rng.random() < 0.8}
    return create_match_config(ruleset.id, "", house_rules=house_rules).rules
