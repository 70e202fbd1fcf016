"""The AI players: a seat's Table in, an action out."""

from sergeant.ai.levels import LEVELS, choose, warm_up

__all__ = ["LEVELS", "choose", "warm_up"]
