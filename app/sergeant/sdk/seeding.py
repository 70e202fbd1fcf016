"""Seeding of the random generators that bots use, so that an arena run can be repeated."""

import random
import secrets
import sys
from functools import partial
from typing import Any

_entropy = random.Random()


def seed_generators(seed: str) -> None:
    """Seed the global generators of `random`, and those of NumPy, Numba and PyTorch if they are loaded."""
    _entropy.seed(seed)
    random.seed(_entropy.getrandbits(128))
    first_seed, second_seed = _entropy.getrandbits(32), _entropy.getrandbits(32)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(first_seed)
    # Numba's public way to seed is a compiled function, which would cost every process a compilation.
    if numba_library := sys.modules.get("numba._helperlib"):
        numba_library.rnd_seed(numba_library.rnd_get_np_state_ptr(), first_seed ^ 1)
        numba_library.rnd_seed(numba_library.rnd_get_py_state_ptr(), first_seed ^ 2)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(second_seed)


def replace_entropy_source() -> None:
    """Make generators created with no seed, as by `random.Random()` or `default_rng()`, follow `seed_generators`.

    It patches the standard library, so it is only for a bot's own process, before NumPy is imported.
    """
    seed_generator = random.Random.seed

    def seed_from_entropy(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed_generator(generator, _entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_from_entropy  # type: ignore[assignment]
    random.seed = partial(seed_from_entropy, random.seed.__self__)  # type: ignore[attr-defined]
    # NumPy's SeedSequence takes its entropy from here.
    secrets.randbits = _entropy.getrandbits  # type: ignore[assignment]
