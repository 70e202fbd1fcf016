"""Pairing and standings, without a server."""

import random
from collections import Counter
from itertools import combinations

import pytest
from msgspec.structs import replace

from sergeant.features.tournaments.models import progress
from sergeant.features.tournaments.models.standings import compute_awards, compute_standings
from sergeant.features.tournaments.models.tournament import (
    Round,
    RoundTable,
    TableResult,
    Tournament,
    TournamentConfig,
    TournamentEntry,
)
from sergeant.rules.scoring import Result, compute_ranks
from sergeant.rules.table import TimeControl

AI_ID = "ai-medium"


def build_tournament(player_ids, rounds=5, **changes):
    config = TournamentConfig("Test", "3-5-8", rounds, 3, TimeControl(), False, "all", "open", True, None, 0, "medium")
    entries = tuple(TournamentEntry(player_id, "bot", "active") for player_id in player_ids)
    return replace(Tournament("t", 0, "organiser", config, entries=entries), **changes)


def build_result(*scores):
    winners = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
    return TableResult(scores, tuple(compute_ranks(Result("deal_limit", winners), scores)))


def simulate_tournament(player_count, rounds):
    rng = random.Random(player_count)
    tournament = progress.start_tournament(build_tournament(map(str, range(player_count)), rounds), 0)
    while not tournament.ended:
        tournament = progress.start_next_round(tournament, (), (), "secret", 0)
        random_scores = [(rng.randint(-5, 5), rng.randint(-5, 5)) for _ in tournament.rounds[-1].tables]
        results = {
            index: build_result(first, second, -first - second) for index, (first, second) in enumerate(random_scores)
        }
        tournament = progress.record_results(tournament, len(tournament.rounds), results, 0)
    return tournament


def list_points(round_):
    return [awards and [award.points for award in awards] for awards in compute_awards(round_)]


@pytest.mark.parametrize("player_count", [1, 2, 3, 4, 5, 7, 11, 50])
def test_everyone_plays_each_round_and_the_ai_fills_the_free_seats(player_count):
    for round_ in simulate_tournament(player_count, 4).rounds:
        seated = Counter(player_id for round_table in round_.tables for player_id in round_table.seats)
        assert seated == Counter(map(str, range(player_count))) + Counter({AI_ID: -player_count % 3})


@pytest.mark.parametrize(("player_count", "rounds"), [(9, 2), (18, 4), (30, 5), (31, 5), (100, 9), (300, 5)])
def test_nobody_meets_twice_and_seats_are_balanced(player_count, rounds):
    tables = [
        round_table for round_ in simulate_tournament(player_count, rounds).rounds for round_table in round_.tables
    ]

    meetings = Counter(frozenset(pair) for round_table in tables for pair in combinations(round_table.seats, 2))
    seat_counts = Counter(
        (player_id, seat)
        for round_table in tables
        for seat, player_id in enumerate(round_table.seats)
        if player_id != AI_ID
    )
    assert max(meetings.values()) == 1
    assert max(seat_counts.values()) <= rounds // 3 + 2


def test_leaders_meet_leaders():
    tournament = simulate_tournament(90, 2)
    before = {row.player_id: row.points for row in compute_standings(replace(tournament, rounds=tournament.rounds[:1]))}

    tables = tournament.rounds[1].tables
    assert [before[player_id] for player_id in tables[0].seats + tables[-1].seats] == [2, 2, 2, 0, 0, 0]


def test_points_follow_the_rank_at_the_table():
    results = [
        build_result(3, -1, -2),
        build_result(1, 1, -2),
        build_result(2, -1, -1),
        TableResult((-9, 0, 9), (1, 1, 3), 2),
        TableResult((1, 0, -1), None),
    ]
    round_ = Round((*(RoundTable(tuple("abc"), result) for result in results), RoundTable(tuple("abc"))), None)

    assert list_points(round_) == [[2, 1, 0], [1.5, 1.5, 0], [2, 0.5, 0.5], [1.5, 1.5, 0], [1, 1, 1], None]


def test_duplicate_points_go_by_seat_once_the_round_is_over():
    results = [
        build_result(6, -2, -4),
        build_result(4, -2, -2),
        build_result(2, 1, -3),
        TableResult((0, 0, 0), (3, 1, 1), 0),
    ]
    tables = tuple(RoundTable(tuple("abc"), result) for result in results)

    assert list_points(Round(tables, "secret")) == [[2, 0.5, 0], [1, 0.5, 2], [0, 2, 1], [0, 1.2, 1.2]]
    assert [award.score for award in compute_awards(Round(tables, "secret"))[0]] == [2, -1, -1]
    assert list_points(Round((*tables, RoundTable(tuple("def"))), "secret")) == [None] * 5
    assert list_points(Round(tables[:1], "secret")) == [[2, 1, 0]]


def test_ties_are_broken_by_opponents_points_and_then_by_score():
    first = Round(
        (RoundTable(tuple("abc"), build_result(3, -1, -2)), RoundTable(tuple("def"), build_result(5, -1, -4))), None
    )
    second = Round(
        (
            RoundTable(("a", AI_ID, AI_ID), build_result(-2, 1, 1)),
            RoundTable(("c", AI_ID, AI_ID), build_result(2, -1, -1)),
        ),
        None,
    )

    def format_ranks(*rounds):
        return " ".join(
            f"{row.player_id}{row.rank}"
            for row in compute_standings(replace(build_tournament("abcdef"), rounds=rounds))
        )

    assert format_ranks(first) == "d1 a2 b3 e3 c5 f6"
    assert format_ranks(first, second) == "a1 c2 d3 b4 e5 f6"


def test_a_tournament_is_rated_only_if_entry_was_open():
    announced = build_tournament("abc", started_at=600_000)
    assert announced.is_rated(0)
    assert not replace(announced, started_at=599_000).is_rated(10**9)
    assert not replace(announced, config=replace(announced.config, entry="approval")).is_rated(0)
    assert not replace(announced, entries=(TournamentEntry("stranger", "human", "removed"),)).is_rated(0)
