"""Measures of the AI that one `sergeant arena` command can't take. `python -m benchmarks.ai --help` lists them."""

import json
import math
import random
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean, median

import click

from benchmarks.ratings import PERFORMANCE_SCALE
from sergeant import ai
from sergeant.ai import coach
from sergeant.ai.budgets import Budget
from sergeant.ai.observation import Observation
from sergeant.ai.search import Search
from sergeant.features.coaching.models import MIN_MISTAKE_LOSS
from sergeant.features.matchmaking.models import DEAL_COUNT
from sergeant.features.ratings.models import Estimate
from sergeant.rules.house_rules import list_allowed_house_rules
from sergeant.rules.match_config import create_match_config
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.scoring import compute_ranks
from sergeant.rules.simulator import TableSimulator
from sergeant.rules.view_types import ActionView, TableView
from sergeant.sdk import arena

_LONG_BUDGET = Budget(60_000, round_count=1, horizon=16, endgame_trick_count=16)


@click.group()
def main() -> None:
    """Measure the AI in this process."""
    ai.warm_up()


@main.command("coaching")
@click.option("--matches", type=click.IntRange(1), default=3, show_default=True)
def measure_coaching(matches: int) -> None:
    """Print the CPU time of analysing nine-deal matches between `beginner`, `medium` and `hard`, and of their hints."""
    analysis_times, hint_times = [], []
    for seed in range(matches):
        config = create_match_config("sergeant-major", f"{seed:064x}", 9, duplicate=True)
        turns = list(_play_match(TableSimulator(config), ("beginner", "medium", "hard")))
        started_at = time.process_time()
        for view, action in turns:
            coach.review_action(view, action)
        analysis_times.append(round(time.process_time() - started_at, 2))
        for view, _ in turns[seed::3]:
            started_at = time.process_time()
            coach.rank_actions(view)
            hint_times.append(round(1000 * (time.process_time() - started_at)))
    click.echo(
        json.dumps({"analysis_s": analysis_times, "hint_ms": {"median": median(hint_times), "max": max(hint_times)}})
    )


@main.command("agreement")
@click.option("--deals", type=click.IntRange(1), default=20, show_default=True)
def measure_agreement(deals: int) -> None:
    """Print how often the analysis of a random card agrees with a long search about whether it is a mistake."""
    agreements = [
        (1000 * review.loss >= MIN_MISTAKE_LOSS) == (1000 * loss >= MIN_MISTAKE_LOSS)
        for view, action, loss in iterate_reference_losses(deals)
        if (review := coach.review_action(view, action))
    ]
    click.echo(json.dumps({"plays": len(agreements), "agreement": round(fmean(agreements), 3)}))


def iterate_reference_losses(deal_count: int) -> Iterator[tuple[TableView, ActionView, float]]:
    """Yield a random card at each of `hard`'s plays in first deals, with its loss by rollouts to the deal's end."""
    rng = random.Random(0)
    for seed in range(deal_count):
        config = create_match_config(("3-5-8", "sergeant-major")[seed % 2], f"{seed:064x}", 1, duplicate=True)
        for view, _ in _play_match(TableSimulator(config), ["hard"] * 3):
            observation = Observation(view)
            if observation.turn_type == "play" and not observation.is_forced:
                evaluations = Search(observation, _LONG_BUDGET).evaluate_choices()
                played = rng.choice(evaluations)
                loss = max(evaluation.result for evaluation in evaluations) - played.result
                yield view, observation.build_action(played.choice), loss


@main.command("house-rules")
@click.argument("player")
@click.argument("opponent")
@click.option("--variants", type=click.IntRange(1), default=20, show_default=True)
@click.option("--deals", type=click.IntRange(2), default=5, show_default=True, help="For each variant.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def measure_house_rules(player: str, opponent: str, variants: int, deals: int, seed: int) -> None:
    """Print the arena's figures for PLAYER against two of OPPONENT, over presets with random boolean house rules."""
    rng, total = random.Random(seed), arena.ArenaStatistics()
    for index in range(variants):
        ruleset = list(RULESETS.values())[index % len(RULESETS)]
        names = [name for name in list_allowed_house_rules(ruleset) if isinstance(getattr(ruleset.rules, name), bool)]
        house_rules = tuple((name, rng.random() < 0.5) for name in names)
        config = arena.ArenaConfig((player, opponent, opponent), ruleset.id, rng.getrandbits(32), False, house_rules)
        for statistics in arena.play_shuffles(config, deals, job_count=1):
            total.add(statistics[0])
    click.echo(json.dumps(total.summarize()))


@main.command("skills")
@click.option("--matches", type=click.IntRange(3), default=300, show_default=True, help="For each pair of levels.")
@click.option("--top", type=click.Choice(ai.LEVELS[1:]), default="expert", show_default=True)
def measure_skills(matches: int, top: str) -> None:
    """Print each level's `mu`, from how often it finishes a quick match above the level below it."""
    skills = {ai.LEVELS[0]: 0.0}
    for lower, upper in pairwise(ai.LEVELS[: ai.LEVELS.index(top) + 1]):
        shares = [_compare_levels(lower, upper, seed) for seed in range(matches)]
        share = min(fmean(shares), 1 - 0.5 / matches)
        skills[upper] = skills[lower] + PERFORMANCE_SCALE * math.log(share / (1 - share))
        click.echo(f"{upper} finishes above {lower} in {share:.1%} of comparisons")
    offset = Estimate().mu - skills.get("medium", 0)
    click.echo(json.dumps({level: round(skill + offset, 1) for level, skill in skills.items()}))


def _compare_levels(lower: str, upper: str, seed: int) -> float:
    """The share of its two opponents of level `lower` that one seat of level `upper` finishes above."""
    seat, simulator = seed % 3, TableSimulator(create_match_config("3-5-8", f"{seed // 3:064x}", DEAL_COUNT))
    for _ in _play_match(simulator, [upper if index == seat else lower for index in range(3)]):
        pass
    match = simulator.table.match
    assert match.result is not None
    ranks = compute_ranks(match.result, match.scores)
    return fmean(
        (ranks[seat] < ranks[other]) + (ranks[seat] == ranks[other]) / 2 for other in range(3) if other != seat
    )


def _play_match(simulator: TableSimulator, levels: Sequence[str]) -> Iterator[tuple[TableView, ActionView]]:
    while simulator.pending_seats:
        seat = simulator.pending_seats[0]
        view = simulator.get_view(seat)
        action = ai.choose(levels[seat], view)
        yield view, action
        simulator.apply_action(seat, action)


if __name__ == "__main__":
    main()
