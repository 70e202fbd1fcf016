"""Random matches under random house rules, and the worked matches, for tests."""

import json
from pathlib import Path
from random import Random

from hypothesis import strategies as st

from sergeant.rules.house_rules import HOUSE_RULES, list_allowed_house_rules
from sergeant.rules.match_config import create_match_config
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.simulator import TableSimulator


def load_vectors(name):
    return [json.loads(line) for line in (Path(__file__).parent / f"vectors/{name}.jsonl").read_text().splitlines()]


def draw_house_rules(ruleset_id, rng):
    """Return random valid values for about half of the house rules that the preset allows."""
    ruleset, house_rules = RULESETS[ruleset_id], {}
    for name in list_allowed_house_rules(ruleset):
        if rng.random() < 0.5:
            continue
        if name == "exchange":
            house_rules[name] = rng.choice(["none", *[ruleset.rules.exchange] * 3])
        elif bounds := HOUSE_RULES[name].bounds:
            house_rules[name] = rng.choice([None, rng.randint(bounds[0], 16)])
        else:
            house_rules[name] = rng.random() < 0.6
    return house_rules


def draw_action(turn, rng, claim_probability=0.03):
    match turn["type"]:
        case "give" | "discard":
            return {"type": turn["type"], "cards": rng.sample(turn["cards"], turn["count"])}
        case "trump":
            return {"type": "trump", "suit": rng.choice(turn["suits"])}
        case "vote":
            return {"type": "vote", "accept": rng.random() < 0.3}
    if turn["can_claim"] and rng.random() < claim_probability:
        return {"type": "claim"}
    return {"type": "play", "card": rng.choice(turn["cards"])}


class RandomMatch:
    """Iterating yields the simulator and a seat to act before each move, and collects the log in `entries`."""

    def __init__(self, ruleset_id, seed, max_deals=3):
        self.rng = Random(f"{ruleset_id}:{seed}")
        house_rules = draw_house_rules(ruleset_id, self.rng) if seed % 4 else None
        self.config = create_match_config(ruleset_id, f"{seed:064x}", max_deals, house_rules=house_rules)
        self.rules = self.config.rules
        self.simulator = TableSimulator(self.config)
        self.entries = []

    def __repr__(self):
        return f"RandomMatch({self.config})"

    def __iter__(self):
        while self.simulator.pending_seats:
            seat = self.rng.choice(self.simulator.pending_seats)
            yield self.simulator, seat
            action = draw_action(self.simulator.get_view(seat)["turn"], self.rng)
            self.entries += self.simulator.apply_action(seat, action)


matches = st.builds(RandomMatch, st.sampled_from(list(RULESETS)), st.integers(0, 2**64))
