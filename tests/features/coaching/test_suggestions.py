from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from sergeant.features.coaching.service import suggestions
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import AI_PLAYERS, LEVELS, Player
from sergeant.rules.scoring import Result, ScoredDeal, build_forfeit_result
from sergeant.rules.simulator import TableSimulator

WON, LOST = (Result("deal_limit", (0,)), (4, -1, -3)), (Result("deal_limit", (1,)), (-4, 3, 1))
LEFT_WHILE_AHEAD = build_forfeit_result("left", 0), (4, -1, -3)


@pytest.fixture
def suggest_after(monkeypatch):
    def suggest_level(history):
        """`history` has a level and an outcome for each match, oldest first."""
        tables = {}
        for level, (result, scores) in history:
            players = Player("ann", "Ann", "human"), AI_PLAYERS[level], AI_PLAYERS[level]
            table = TableSimulator(create_match_config("3-5-8", "secret"), players).table
            last_deal = ScoredDeal(1, 0, 0, (8, 5, 3), scores, None)
            match = replace(table.match, deal=None, last_deal=last_deal, result=result, scores=scores)
            tables[str(len(tables))] = SimpleNamespace(stored=SimpleNamespace(table=replace(table, match=match)))
        monkeypatch.setattr(suggestions.table_listing, "list_table_ids", lambda *_: (list(reversed(tables)), None))
        monkeypatch.setattr(suggestions.table_store, "load_tables", lambda _: tables)
        return suggestions.suggest_level("ann")["level"]

    return suggest_level


@pytest.mark.parametrize(("outcome", "expected"), [(WON, "medium"), (LEFT_WHILE_AHEAD, "medium"), (LOST, "beginner")])
def test_two_results_move_the_suggestion_by_one_level(suggest_after, outcome, expected):
    assert suggest_after([("easy", outcome)] * 2) == expected


@pytest.mark.parametrize("level", LEVELS[:-1])
def test_even_results_against_a_level_suggest_it(suggest_after, level):
    assert suggest_after([(level, WON), (level, LOST), (level, LOST), (level, WON)] * 5) == level


def test_a_player_who_always_wins_reaches_the_top(suggest_after):
    history = []
    for _ in range(8):
        history.append((suggest_after(history), WON))
    assert history[-1][0] == "expert"
