"""A bot that samples the hidden cards and scores each action by random rollouts.

Try it: sergeant arena examples/search_bot.py easy easy
"""

import random

import sergeant

SAMPLE_COUNT = 30
ROLLOUT_COUNT = 24
SPARE_CARD_COUNT = 2
RANKS = "23456789TJQKA"


def choose(table: sergeant.Table) -> sergeant.Action:
    """Return the candidate with the best mean result over SAMPLE_COUNT deals that agree with `table`."""
    if table["turn"]["type"] == "vote":
        return {"type": "vote", "accept": False}
    deal, actions = table["deal"], list_candidates(table)
    totals = [0.0] * len(actions)
    for _ in range(SAMPLE_COUNT if len(actions) > 1 else 0):
        root = sergeant.GameState.sample(table, random)
        # One seed for all the candidates, so that their totals differ less by chance.
        seed = random.random()
        for index, action in enumerate(actions):
            state = root.clone()
            state.apply_action(action)
            if action["type"] == "play":
                finish_trick(state, [*deal["trick"]["cards"], action["card"]], deal["contract"])
            totals[index] += state.estimate_results(random.Random(seed), ROLLOUT_COUNT)[table["you"]]
    return actions[totals.index(max(totals))]


def list_candidates(table: sergeant.Table) -> list[sergeant.Action]:
    """Return the legal actions without the claim, and with only the weakest of the many gives or discards."""
    turn, contract = table["turn"], table["deal"]["contract"]
    actions = sergeant.GameState.sample(table, random).list_legal_actions()
    if turn["type"] not in ("give", "discard"):
        return [action for action in actions if action["type"] != "claim"]
    cards = sorted(turn["cards"], key=lambda card: get_strength(card, contract), reverse=contract == "M")
    weakest = set(cards[: turn["count"] + SPARE_CARD_COUNT])
    return [action for action in actions if weakest.issuperset(action["cards"])]


def finish_trick(state: sergeant.GameState, trick: list[str], contract: str) -> None:
    """Let the opponents win the trick cheaply or play low, which is nearer the truth than a random card."""
    while len(trick) < 3:
        cards = [action["card"] for action in state.list_legal_actions() if action["type"] == "play"]
        strengths = {card: get_strength(card, contract, trick[0][1]) for card in (*trick, *cards)}
        best = max(map(strengths.get, trick))
        winners = [card for card in cards if strengths[card] > best and contract != "M"]
        trick.append(min(winners or cards, key=strengths.get))
        state.apply_action({"type": "play", "card": trick[-1]})


def get_strength(card: str, contract: str | None, led_suit: str | None = None) -> tuple[bool, bool, int]:
    return card[1] == contract, card[1] == led_suit, RANKS.index(card[0])
