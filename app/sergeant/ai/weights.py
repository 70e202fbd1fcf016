"""The file that holds the networks' weights."""

from functools import cache
from pathlib import Path

import numpy as np

from sergeant.ai.networks import Weights

SHIPPED_PATH = Path(__file__).with_name("weights.npz")

_STEPS_PER_UNIT = 128
"""Rounding the embedding tables lets them compress to under a byte a weight."""


@cache
def get_shipped_weights() -> dict[str, Weights]:
    """Return the networks that the package ships, by name. They are read once."""
    return load_weights(SHIPPED_PATH)


def load_weights(path: Path) -> dict[str, Weights]:
    """Return the networks that `save_weights` wrote to `path`, by name."""
    networks: dict[str, Weights] = {}
    with np.load(path) as stored:
        for key, values in stored.items():
            network, name = key.split(".")
            networks.setdefault(network, {})[name] = values.astype(np.float32)
    return networks


def save_weights(path: Path, networks: dict[str, Weights], is_rounded: bool = True) -> None:
    """Write `networks` to `path`. Unless `is_rounded`, they are stored exactly."""
    arrays = {}
    for network, weights in networks.items():
        for name, values in weights.items():
            rounded = np.round(values * _STEPS_PER_UNIT) / _STEPS_PER_UNIT + 0 if name.endswith("table") else values
            arrays[f"{network}.{name}"] = rounded.astype(np.float16) if is_rounded else values
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
