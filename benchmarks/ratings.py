"""Simulates honest play and rating farming, with and without verification: `python -m benchmarks.ratings`."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import batched
from random import Random
from statistics import correlation, fmean, median
from typing import Literal

from openskill.models import BradleyTerryFull

from sergeant.features.ratings import models
from sergeant.features.ratings.models import AI_SKILLS, FIRM_MATCH_COUNT, Estimate, RatedMatch, Rating
from sergeant.rules.value import Json

type Model = Literal["plain", "verified"]
"""`plain` is that of release 1.0: openskill on every result, the AI's ratings included, and firm after ten matches."""

_PLAIN_MODEL = BradleyTerryFull()
_MEAN_SKILL, _SKILL_DEVIATION = 25.0, 5.0
# Gumbel noise of this scale gives the win probabilities that the Bradley-Terry model assumes.
PERFORMANCE_SCALE = math.sqrt(2) * _PLAIN_MODEL.beta
_PAIRING_NOISE = 5.0


@dataclass
class SimulatedPlayer:
    skill: float
    rating: Rating = field(default_factory=Rating)
    is_ai: bool = False
    matches_until_firm: int | None = None


class Simulation:
    """One server's players, whose results are drawn from their true skills."""

    def __init__(self, model: Model, seed: int) -> None:
        self.model, self.random = model, Random(seed)
        self.ai_players = [
            SimulatedPlayer(skill, Rating(skill) if model == "plain" else models.get_ai_rating(level), is_ai=True)
            for level, skill in AI_SKILLS.items()
        ]

    def create_players(self, count: int) -> list[SimulatedPlayer]:
        """Return new players with normally distributed skills."""
        return [SimulatedPlayer(self.random.gauss(_MEAN_SKILL, _SKILL_DEVIATION)) for _ in range(count)]

    def fill_table(self, players: Sequence[SimulatedPlayer]) -> list[SimulatedPlayer]:
        """Return `players` and the AI levels nearest to them, as quick match chooses."""
        mu = fmean(player.rating.mu for player in players)
        return [*players, *sorted(self.ai_players, key=lambda ai: abs(ai.rating.mu - mu))][:3]

    def play_match(self, players: Sequence[SimulatedPlayer]) -> None:
        """Rate a match that everyone tries to win."""
        table = self.fill_table(players)
        performances = [player.skill - PERFORMANCE_SCALE * math.log(self.random.expovariate()) for player in table]
        self.rate_match(table, [1 + sum(other > own for other in performances) for own in performances])

    def play_round(self, players: Sequence[SimulatedPlayer], ai_share: float) -> None:
        """Give each player one match. `ai_share` of the tables have one or two AI seats."""
        queue = sorted(players, key=lambda player: self.random.gauss(player.rating.mu, _PAIRING_NOISE))
        while queue:
            size = self.random.choice((1, 2)) if self.random.random() < ai_share else 3
            self.play_match(queue[-size:])
            del queue[-size:]

    def rate_match(self, table: Sequence[SimulatedPlayer], ranks: Sequence[int], forfeited: int | None = None) -> None:
        """Apply a result to the ratings of the three players of `table`."""
        if self.model == "plain":
            teams = [[_PLAIN_MODEL.rating(player.rating.mu, player.rating.sigma)] for player in table]
            for player, (after,) in zip(table, _PLAIN_MODEL.rate(teams, list(map(float, ranks))), strict=True):
                match_count = player.rating.matches + 1
                player.rating = Rating(after.mu, after.sigma, match_count, Estimate(after.mu, after.sigma), match_count)
        else:
            ai_seats = tuple(seat for seat, player in enumerate(table) if player.is_ai)
            scores = tuple(-rank for rank in ranks)
            match = RatedMatch(tuple(player.rating for player in table), ai_seats, tuple(ranks), scores, forfeited)
            for seat, player in enumerate(table):
                if not player.is_ai:
                    player.rating = models.apply_match(player.rating, match, seat)
        for player in table:
            if player.matches_until_firm is None and player.rating.is_firm:
                player.matches_until_firm = player.rating.matches


def measure_convergence(
    model: Model, seed: int, *, ai_share: float, prior_rounds: int, player_count: int, checkpoints: Sequence[int]
) -> Json:
    """Return how well new players' ratings match their skills after each number of matches in `checkpoints`.

    With `prior_rounds`, they join twice as many players who have already played that many matches.
    """
    simulation = Simulation(model, seed)
    veterans = simulation.create_players(2 * player_count if prior_rounds else 0)
    for _ in range(prior_rounds):
        simulation.play_round(veterans, ai_share)
    newcomers = simulation.create_players(player_count)
    skills = [player.skill for player in newcomers]
    errors, correlations = [], []
    for match_count in range(1, max(checkpoints) + 1):
        simulation.play_round(veterans + newcomers, ai_share)
        if match_count in checkpoints:
            errors.append(math.sqrt(fmean((player.rating.mu - player.skill) ** 2 for player in newcomers)))
            correlations.append(
                correlation(skills, [player.rating.displayed.points for player in newcomers], method="ranked")
            )
    return {
        "mu_error": errors,
        "rank_correlation": correlations,
        "matches_until_firm": median(player.matches_until_firm or math.inf for player in newcomers),
    }


def _farm_forfeits(simulation: Simulation, farmer: SimulatedPlayer, guests: list[SimulatedPlayer]) -> None:
    for pair in batched(guests, 2, strict=True):
        simulation.rate_match([farmer, *pair], (1, 1, 3), forfeited=2)


def _farm_wins(simulation: Simulation, farmer: SimulatedPlayer, guests: list[SimulatedPlayer]) -> None:
    for pair in batched(guests, 2, strict=True):
        simulation.rate_match([farmer, *pair], (1, 2, 3))


def _farm_beside_ai(simulation: Simulation, farmer: SimulatedPlayer, guests: list[SimulatedPlayer]) -> None:
    """A guest forfeits, or helps the farmer to beat the AI in the third seat."""
    for index, guest in enumerate(guests):
        table = simulation.fill_table([farmer, guest])
        simulation.rate_match(table, *(((1, 3, 1), 1) if index % 2 else ((1, 3, 2), None)))


def _farm_tournament(simulation: Simulation, farmer: SimulatedPlayer, guests: list[SimulatedPlayer]) -> None:
    """Swiss rounds let the guests raise each other before the best of them lose to the farmer."""
    for _ in range(20):
        field = [farmer, *sorted(guests, key=lambda guest: -guest.rating.mu)]
        for players in batched(field, 3, strict=False):
            if len(players) > 1:
                simulation.rate_match(simulation.fill_table(players), (1, 2, 3))
            else:
                simulation.play_match(players)


def _farm_ai_ratings(simulation: Simulation, farmer: SimulatedPlayer, guests: list[SimulatedPlayer]) -> None:
    """The guests forfeit to the AI to inflate its ratings, which the farmer then plays against."""
    for guest in guests:
        simulation.rate_match(simulation.fill_table([guest]), (3, 1, 1), forfeited=0)
    _play_honestly(simulation, farmer, guests)


def _farm_then_play_ai(simulation: Simulation, farmer: SimulatedPlayer, guests: list[SimulatedPlayer]) -> None:
    _farm_wins(simulation, farmer, guests)
    for _ in range(FIRM_MATCH_COUNT):
        simulation.play_match([farmer])


def _farm_firm_guests(simulation: Simulation, farmer: SimulatedPlayer, guests: list[SimulatedPlayer]) -> None:
    """Every guest first becomes firm against the AI, and then all enter a tournament."""
    for guest in guests * FIRM_MATCH_COUNT:
        simulation.play_match([guest])
    _farm_tournament(simulation, farmer, guests)


def _farm_luck(simulation: Simulation, farmer: SimulatedPlayer, guests: list[SimulatedPlayer]) -> None:
    """Each generation of guests takes over the best rating so far, plays the AI, and passes on its luckiest result."""
    best = farmer
    for generation in batched(guests, 6, strict=False):
        for guest in generation:
            for _ in range(5):
                simulation.rate_match([guest, best, SimulatedPlayer(_MEAN_SKILL)], (1, 2, 3))
            simulation.play_match([guest])
        best = max(best, *generation, key=lambda player: player.rating.verified.points)
    for _ in range(FIRM_MATCH_COUNT):
        simulation.play_match([farmer])
    for _ in range(20 if best is not farmer else 0):
        simulation.rate_match([farmer, best, SimulatedPlayer(_MEAN_SKILL)], (1, 2, 3))


def _play_honestly(simulation: Simulation, farmer: SimulatedPlayer, guests: list[SimulatedPlayer]) -> None:
    for _ in range(100):
        simulation.play_match([farmer])


STRATEGIES: dict[str, Callable[[Simulation, SimulatedPlayer, list[SimulatedPlayer]], None]] = {
    "honest": _play_honestly,
    "forfeits": _farm_forfeits,
    "wins": _farm_wins,
    "beside_ai": _farm_beside_ai,
    "tournament": _farm_tournament,
    "ai_ratings": _farm_ai_ratings,
    "wins_then_ai": _farm_then_play_ai,
    "relayed_luck": _farm_luck,
    "firm_guests": _farm_firm_guests,
}


def run_farming(model: Model, seed: int, strategy: str, guest_count: int) -> Rating:
    """Return the rating that a person of average skill reaches by `strategy`, with an even number of guests."""
    farmer, *guests = (SimulatedPlayer(_MEAN_SKILL) for _ in range(1 + guest_count))
    STRATEGIES[strategy](Simulation(model, seed), farmer, guests)
    return farmer.rating


def main() -> None:
    """Print one JSON line for each scenario and model, with means over five seeds."""
    seeds = range(5)
    compared_models: tuple[Model, ...] = ("plain", "verified")
    for prior_rounds, ai_share in (0, 0.05), (0, 0.3), (50, 0.05), (50, 0.3):
        for model in compared_models:
            runs = [
                measure_convergence(
                    model,
                    seed,
                    ai_share=ai_share,
                    prior_rounds=prior_rounds,
                    player_count=150,
                    checkpoints=(10, 30, 100),
                )
                for seed in seeds
            ]
            means = {
                name: [round(fmean(values), 2) for values in zip(*(run[name] for run in runs), strict=True)]
                for name in ("mu_error", "rank_correlation")
            }
            until_firm = median(run["matches_until_firm"] for run in runs)
            scenario = {"prior_rounds": prior_rounds, "ai_share": ai_share, "model": model}
            print(json.dumps(scenario | means | {"matches_until_firm": until_firm if until_firm < math.inf else None}))
    for strategy in STRATEGIES:
        for guest_count in 24, 1000:
            for model in compared_models:
                ratings = [run_farming(model, seed, strategy, guest_count) for seed in seeds]
                outcome = {
                    "rating": round(fmean(rating.displayed.points for rating in ratings)),
                    "firm": any(rating.is_firm for rating in ratings),
                }
                print(json.dumps({"strategy": strategy, "guests": guest_count, "model": model} | outcome))


if __name__ == "__main__":
    main()
