"""Which AI moves share a commit."""

import random

import pytest

from sergeant.features.tables.service import ai_seats
from sergeant.features.tables.store.table_store import Snapshot
from sergeant.rules.match import Match, list_pending_seats
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import AI_PLAYERS
from sergeant.rules.steps import StartMatch
from sergeant.rules.table import ClockReading, Table, TableSettings, apply_steps
from tests.support import choose_random_action

NOW = ClockReading(0, 0)


def create_table(level):
    match = Match(create_match_config("3-5-8", "secret"))
    table = Table("table", 0, TableSettings(None), match, seats=(AI_PLAYERS[level],) * 3, turn=1)
    return apply_steps(table, StartMatch())[0]


def choose_moves(table, max_count, seed=0):
    def choose(level, view):
        assert view["you"] in view["waiting_for"]
        action = choose_random_action(view["turn"], random.Random(seed))
        return {name: value for name, value in action.items() if name != "turn"}

    return ai_seats.choose_moves(Snapshot(table, NOW), choose, max_count)


@pytest.mark.parametrize(("level", "max_count", "expected_count"), [("medium", 4, 4), ("medium", 1, 1), ("hard", 4, 1)])
def test_following_turns_are_answered_only_if_they_need_no_search(level, max_count, expected_count):
    table = create_table(level)

    moves = choose_moves(table, max_count)
    _, entries = ai_seats._apply_moves(moves, table, NOW)

    assert len(moves) == len(entries) == expected_count
    assert [moves[0][0]] == list_pending_seats(table.match)


def test_no_move_applies_after_another_worker_has_answered_the_first_differently():
    table = create_table("medium")
    moves, other_moves = choose_moves(table, 4, seed=0), choose_moves(table, 1, seed=1)
    assert moves[0] != other_moves[0]
    changed, _ = ai_seats._apply_moves(other_moves, table, NOW)

    assert ai_seats._apply_moves(moves, changed, NOW) == (changed, [])
