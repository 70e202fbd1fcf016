"""Measures the SDK beside OpenSpiel's `oh_hell`, in one process: `python -m benchmarks.sdk`.

OpenSpiel is no dependency of the project. Install it with `pip install open-spiel`, or pass `--no-peer`.
"""

import itertools
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from statistics import median

import click
import numpy as np

from sergeant import Action, GameState, rl

type Workload = Callable[[], int]
"""Does a small batch of work, and returns the number of moves or calls in it."""

_PEER_GAME = "oh_hell(players=3,num_tricks_fixed=16)"
_ROUND_COUNT = 5
_BATCH_SIZE = 100
_ENV_COUNTS = (1, 16, 256, 4096)
_DEAL_ACTION_COUNT = 53
"""Of 3-5-8 in an environment: the trump, 4 discards and 48 cards."""
_DEAL_CARD_COUNT = 48
_RATIOS = {"run_rollout": "peer_moves", "vector_env_256": "peer_observed_moves"}


def measure_rates(workloads: dict[str, Workload], seconds: float) -> dict[str, float]:
    """Return each workload's median count per CPU-second, over interleaved rounds that total `seconds` for each."""
    rates: dict[str, list[float]] = {name: [] for name in workloads}
    for workload in workloads.values():
        workload()
    for _, (name, workload) in itertools.product(range(_ROUND_COUNT), workloads.items()):
        started_at, count = time.process_time(), workload()
        while (cpu_s := time.process_time() - started_at) < seconds / _ROUND_COUNT:
            count += workload()
        rates[name].append(count / cpu_s)
    return {name: median(values) for name, values in rates.items()}


def create_peer_workloads(rng: Random) -> dict[str, Workload]:
    """Return OpenSpiel's workloads. They count each card dealt as a move too, which favours OpenSpiel."""
    try:
        import pyspiel
        from open_spiel.python.observation import make_observation
    except ImportError:
        raise click.ClickException("Install OpenSpiel with `pip install open-spiel`, or pass --no-peer.") from None
    game = pyspiel.load_game(_PEER_GAME)
    observation = make_observation(game, pyspiel.IIGObservationType(perfect_recall=True))

    def play_game(has_observations: bool) -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            if has_observations and (player := state.current_player()) >= 0:
                observation.set_from(state, player)
            state.apply_action(rng.choice(state.legal_actions()))
        return int(state.move_number())

    return {"peer_moves": partial(play_game, False), "peer_observed_moves": partial(play_game, True)}


def create_search_workloads(rng: Random) -> dict[str, Workload]:
    """Return the workloads of GameState, on one random deal of 3-5-8."""
    state = GameState.create(secret="35" * 32)
    positions: list[tuple[GameState, Action]] = []
    while len(positions) < 2 + _DEAL_CARD_COUNT:
        action = rng.choice([action for action in state.list_legal_actions() if action["type"] != "claim"])
        positions.append((state.clone(), action))
        state.apply_action(action)
    states, actions = zip(*positions[2:], strict=True)
    first_state, tables = states[0], [state.get_view(state.current_seat) for state in states]

    def run_rollouts() -> int:
        return len([first_state.run_rollout(rng) for _ in range(_BATCH_SIZE)]) * _DEAL_CARD_COUNT

    def estimate_results() -> int:
        first_state.estimate_results(rng, _BATCH_SIZE)
        return _BATCH_SIZE * _DEAL_CARD_COUNT

    def run_mid_deal_rollouts() -> int:
        for state in states:
            state.run_rollout(rng)
        return sum(range(1, _DEAL_CARD_COUNT + 1))

    return {
        "run_rollout": run_rollouts,
        "run_rollout_mid_deal": run_mid_deal_rollouts,
        "estimate_results": estimate_results,
        "sample": lambda: len([GameState.sample(table, rng) for table in tables]),
        "clone": lambda: len([state.clone() for state in states]),
        "apply_action": lambda: len(list(map(first_state.clone().apply_action, actions))),
        "list_legal_actions": lambda: len([state.list_legal_actions() for state in states]),
        "get_view": lambda: len([state.get_view(0) for state in states]),
        "encode_table": lambda: len([rl.encode_table(table) for table in tables]),
    }


def iterate_env_workloads() -> Iterator[tuple[str, Workload]]:
    """Yield a workload for each batch size. Its time includes drawing random legal actions with NumPy."""
    rng = np.random.default_rng(0)

    def play_deals(env: rl.VectorEnv) -> int:
        _, action_masks = env.reset()
        for _ in range(_DEAL_ACTION_COUNT):
            actions = (rng.random(action_masks.shape, np.float32) + action_masks).argmax(axis=1)
            _, action_masks, _, _ = env.step(actions)
        return _DEAL_ACTION_COUNT * env.env_count

    for env_count in _ENV_COUNTS:
        yield f"vector_env_{env_count}", partial(play_deals, rl.VectorEnv(env_count, seed=0))


def measure_import_ms(statement: str) -> float:
    """Return the median time of the import `statement` in a new interpreter."""
    program = f"import time; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
    times_s = [float(subprocess.check_output([sys.executable, "-P", "-c", program])) for _ in range(_ROUND_COUNT)]
    return round(1000 * median(times_s), 1)


@click.command()
@click.option("--seconds", default=2.0, show_default=True, help="The CPU time of each measurement.")
@click.option("--peer/--no-peer", "has_peer", default=True, help="Measure OpenSpiel too.")
def main(seconds: float, has_peer: bool) -> None:
    """Print moves or calls per CPU-second, the ratios to OpenSpiel and the import times, as JSON."""
    rng = Random(0)
    peer_workloads = create_peer_workloads(rng) if has_peer else {}
    rates = measure_rates(peer_workloads | create_search_workloads(rng) | dict(iterate_env_workloads()), seconds)
    statements = "import sergeant", "from sergeant import GameState", "from sergeant import *"
    report = {
        "per_cpu_s": {name: round(rate) for name, rate in rates.items()},
        "times_the_peer": {name: round(rates[name] / rates[peer], 2) for name, peer in _RATIOS.items() if has_peer},
        "import_ms": {statement: measure_import_ms(statement) for statement in statements},
    }
    click.echo(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
