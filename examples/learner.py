"""Learns a linear policy by self-play with REINFORCE, and plays it as a bot.

Train: python examples/learner.py [UPDATE_COUNT]
Play:  sergeant arena examples/learner.py random random
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np

from sergeant import rl

WEIGHTS_FILE = Path("learner-weights.npy")
ENV_COUNT = 256
LEARNING_RATE = 0.01
INPUT_SCALE = 1 / rl.OBSERVATION_HIGH.astype(np.float32)


def compute_logits(weights: np.ndarray, observations: np.ndarray, action_masks: np.ndarray) -> np.ndarray:
    return np.where(action_masks, (observations * INPUT_SCALE) @ weights, -np.inf)


def compute_gradient(weights: np.ndarray, env: rl.VectorEnv, rng: np.random.Generator) -> np.ndarray:
    """Play one deal in each game, and return the policy gradient of the acting seats' results."""
    observations, action_masks = env.reset()
    steps, results, is_running = [], np.zeros((ENV_COUNT, 3), np.float32), np.ones(ENV_COUNT, bool)
    while is_running.any():
        logits = compute_logits(weights, observations, action_masks)
        probabilities = np.exp(logits - logits.max(axis=1, keepdims=True))
        cumulative = probabilities.cumsum(axis=1)
        actions = (cumulative > rng.random((ENV_COUNT, 1)) * cumulative[:, -1:]).argmax(axis=1)
        logit_gradients = np.eye(rl.ACTION_COUNT, dtype=np.float32)[actions] - probabilities / cumulative[:, -1:]
        steps.append((observations, env.current_seats, logit_gradients * is_running[:, None]))
        observations, action_masks, rewards, terminated = env.step(actions)
        # A game that ends early restarts at once. Its second deal is ignored.
        results += rewards * is_running[:, None]
        is_running &= ~terminated
    gradient = np.zeros_like(weights)
    for observations, seats, logit_gradients in steps:
        returns = results[np.arange(ENV_COUNT), seats]
        gradient += observations.T @ (logit_gradients * (returns - returns.mean())[:, None])
    return gradient


def train_policy(update_count: int) -> np.ndarray:
    """Return the weights after `update_count` steps of RMSProp."""
    env, rng = rl.VectorEnv(ENV_COUNT, seed=0), np.random.default_rng(0)
    weights = np.zeros((rl.OBSERVATION_SIZE, rl.ACTION_COUNT), np.float32)
    mean_square = np.zeros_like(weights)
    for _ in range(update_count):
        gradient = compute_gradient(weights, env, rng)
        mean_square += 0.05 * (gradient**2 - mean_square)
        weights += LEARNING_RATE * gradient / np.sqrt(mean_square + 1e-6)
    return weights


@cache
def load_weights() -> np.ndarray:
    return np.load(WEIGHTS_FILE)


choose = rl.create_bot(
    lambda observation, action_mask: compute_logits(load_weights(), observation, action_mask).argmax()
)

if __name__ == "__main__":
    np.save(WEIGHTS_FILE, train_policy(int(sys.argv[1]) if len(sys.argv) > 1 else 1000))
    print(f"Saved {WEIGHTS_FILE}.")
