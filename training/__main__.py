"""Trains the three networks, and writes them where `sergeant.ai` reads them."""

from collections.abc import Callable
from functools import partial
from itertools import batched
from pathlib import Path

import click
import numpy as np
from threadpoolctl import threadpool_limits

from sergeant.ai.networks import Weights
from sergeant.ai.weights import SHIPPED_PATH, get_shipped_weights, load_weights, save_weights
from training.belief_training import train_beliefs
from training.contract_values import compute_contract_values
from training.gradients import create_networks
from training.self_play import train_by_self_play

_SEGMENT_ROUND_COUNT = 50
"""A checkpoint follows each segment, which has its own random stream and optimizer state."""
_WARM_START_PROGRESS = 0.6
_BEST_RESPONSE_PROGRESS = 0.8
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--rounds", type=click.IntRange(1), default=1500, help="Rounds of self-play, of 768 deals each.")
@click.option("--belief-rounds", type=click.IntRange(0), default=150, help="Rounds for the belief network.")
@click.option("--start-from", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Earlier weights.")
@click.option("--lookahead", type=click.IntRange(0, 16), default=0, help="Tricks to roll out each option for.")
@click.option(
    "--start-progress",
    type=click.FloatRange(0, 1),
    help="Where the learning rate's schedule starts.  "
    f"[default: 0; {_WARM_START_PROGRESS} with --start-from; {_BEST_RESPONSE_PROGRESS} with --best-response]",
)
@click.option("--best-response", is_flag=True, help="Start from the shipped weights, and learn to beat their policy.")
@click.option("--out", type=_FILE, help="[default: the shipped weights]")
@click.option("--max-segments", type=click.IntRange(1), help="Stop after this many segments of 50 rounds.")
@click.option("--resume", is_flag=True, help="Continue from the checkpoint beside --out. Repeat the other options.")
def main(
    seed: int,
    rounds: int,
    belief_rounds: int,
    start_from: Path | None,
    lookahead: int,
    start_progress: float | None,
    best_response: bool,
    out: Path | None,
    max_segments: int | None,
    resume: bool,
) -> None:
    """Train the policy and the critic by self-play, and then the belief network."""
    if best_response and lookahead:
        raise click.UsageError(
            "--lookahead rolls out every seat by one policy, so it can't be used with --best-response."
        )
    if best_response and out is None:
        raise click.UsageError("--best-response needs --out, so that it doesn't replace the shipped weights.")
    threadpool_limits(1, "blas")
    out, start_from = out or SHIPPED_PATH, SHIPPED_PATH if best_response else start_from
    checkpoint_path = out.with_suffix(".checkpoint.npz")
    if resume and not checkpoint_path.exists():
        raise click.ClickException(f"There is no {checkpoint_path} to resume from.")
    networks = load_weights(checkpoint_path) if resume else _initialize_networks(seed, start_from)
    start_index = int(networks.pop("checkpoint")["segment_count"].item()) if resume else 0

    if start_progress is None:
        start_progress = _BEST_RESPONSE_PROGRESS if best_response else _WARM_START_PROGRESS if start_from else 0
    opponent = get_shipped_weights()["policy"] if best_response else None
    train_policy = partial(train_by_self_play, opponent=opponent, lookahead=lookahead)
    stages: list[tuple[Callable[..., str], list[float]]] = [
        (train_policy, np.linspace(start_progress, 1, rounds, endpoint=False).tolist()),
        (train_beliefs, [] if best_response else np.linspace(0, 1, belief_rounds, endpoint=False).tolist()),
    ]
    segments = [(train, part) for train, whole in stages for part in batched(whole, _SEGMENT_ROUND_COUNT, strict=False)]
    for index, (train, schedule) in enumerate(segments[start_index:], start_index):
        if index - start_index == max_segments:
            click.echo("Paused. Continue with --resume.")
            return
        statistics = train(networks, np.random.default_rng((seed, index + 1)), schedule)
        click.echo(f"Segment {index + 1} of {len(segments)}: {statistics}")
        position = {"checkpoint": {"segment_count": np.array(index + 1, np.float32)}}
        save_weights(checkpoint_path, networks | position, is_rounded=False)
    save_weights(out, networks | {"contracts": {"values": compute_contract_values(networks["critic"], seed)}})
    checkpoint_path.unlink()


def _initialize_networks(seed: int, start_from: Path | None) -> dict[str, Weights]:
    """Rows that `start_from` lacks stay random, so a new cross must come last in its encoding."""
    networks = create_networks(np.random.default_rng(seed))
    earlier_networks = load_weights(start_from).values() if start_from else ()
    for weights, earlier_weights in zip(networks.values(), earlier_networks, strict=False):
        for name, values in earlier_weights.items():
            weights[name][: len(values)] = values
    return networks


if __name__ == "__main__":
    main()
