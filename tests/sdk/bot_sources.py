"""The source of bots that several test modules run."""

NUMPY_BOT = """
import numpy as np

def choose(table):
    turn = table["turn"]
    if turn["type"] == "vote":
        return {"type": "vote", "accept": np.False_}
    if turn["type"] == "trump":
        return {"type": np.str_("trump"), "suit": np.random.choice(turn["suits"])}
    cards = np.random.default_rng().permutation(turn["cards"])
    if turn["type"] == "play":
        return {"type": "play", "card": cards[0]}
    return {"type": turn["type"], "cards": cards[: turn["count"]]}
"""
