"""Tables in mid-match for the AI's tests."""

import random

from sergeant.ai import choose
from sergeant.rules.match_config import create_match_config
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.simulator import TableSimulator
from sergeant.sdk.players import choose_at_random

VARIANTS = {ruleset_id: (ruleset_id, {}) for ruleset_id in RULESETS} | {
    "3-5-8 with house rules": ("3-5-8", {"must_beat": True, "no_trump": True, "declarer_leads": True})
}
"""The preset and the house rules, by test id."""


def iterate_turns(variant, seed, deal_count=3, level=None):
    """Yield (simulator, seat, action) before each move of a match. With no `level`, the moves are random."""
    random.seed(seed)
    ruleset_id, house_rules = VARIANTS[variant]
    config = create_match_config(ruleset_id, f"{seed:064x}", deal_count, house_rules=house_rules, duplicate=not level)
    simulator = TableSimulator(config)
    while simulator.pending_seats:
        seat = simulator.pending_seats[0]
        view = simulator.get_view(seat)
        action = choose(level, view) if level else choose_at_random(view)
        yield simulator, seat, action
        simulator.apply_action(seat, action)
