from itertools import count
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sergeant.features.matchmaking.models import Candidate, MatchPreferences, Ticket, get_cooldown_end, pair_candidates
from sergeant.features.tables.jobs import TABLE_CHANGE_JOB
from sergeant.rules import clock, seating, turns
from sergeant.rules.actions import parse_action
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import Player
from sergeant.rules.table import ClockReading, Origin, TableSettings, TimeControl, TurnAction
from sergeant.rules.views import serialize_table
from sergeant.storage.redis.shards import format_key
from tests.support import assert_status, choose_random_action, parse_problem, wait_until
from tests.support.community import (
    find_event,
    get_json,
    iterate_events,
    list_items,
    run_job_now,
    start_quick_match,
    wait_for_notice,
)

AI_SKILLS = {"easy": 800, "medium": 1000, "hard": 1200}
_clocks = count(1000)


def create_unique_preferences():
    return {"clock": {"initial_s": next(_clocks), "increment_s": 0}}


def build_candidate(name, skill=1000, waited_s=0, kind="human", with_bots=False, ai_after_s=None):
    return Candidate(
        name, Ticket(MatchPreferences("3-5-8", TimeControl(), with_bots, ai_after_s), kind, 0), skill, waited_s
    )


def test_neighbours_in_rating_are_paired_and_the_window_widens():
    spread = [build_candidate(name, skill) for name, skill in zip("abcd", (400, 1000, 1050, 1100), strict=True)]
    assert pair_candidates(spread, AI_SKILLS) == [["b", "c", "d"]]
    assert pair_candidates(spread[:3], AI_SKILLS) == []
    assert pair_candidates([build_candidate("a", 400, waited_s=15), *spread[1:3]], AI_SKILLS) == [["a", "b", "c"]]


def test_the_nearest_ai_fills_in_after_the_wait():
    assert pair_candidates([build_candidate("a", 1250, waited_s=9, ai_after_s=10)], AI_SKILLS) == []
    assert pair_candidates([build_candidate("a", 1250, waited_s=10, ai_after_s=10)], AI_SKILLS) == [
        ["a", "hard", "medium"]
    ]
    two = [build_candidate("a", waited_s=10, ai_after_s=10), build_candidate("b", ai_after_s=10)]
    assert pair_candidates(two, AI_SKILLS) == [["a", "b", "medium"]]


@given(
    st.lists(
        st.tuples(
            st.integers(0, 2000),
            st.integers(0, 60),
            st.sampled_from(["human", "bot"]),
            st.booleans(),
            st.none() | st.integers(0, 60),
        ),
        max_size=20,
    )
)
def test_pairing_seats_nobody_twice_or_against_their_preferences(rows):
    candidates = {str(index): build_candidate(str(index), *row) for index, row in enumerate(rows)}

    tables = pair_candidates(list(candidates.values()), AI_SKILLS)

    seated = [name for table in tables for name in table if name in candidates]
    assert len(seated) == len(set(seated))
    for table in tables:
        tickets = [candidates[name].ticket for name in table if name in candidates]
        assert len(table) == 3
        assert len(tickets) == 3 or all(ticket.preferences.ai_after_s is not None for ticket in tickets)
        if any(ticket.kind == "bot" for ticket in tickets):
            assert all(ticket.kind == "bot" or ticket.preferences.with_bots for ticket in tickets)


def test_a_stream_alone_keeps_a_ticket_until_the_ai_fills_in(server):
    bot = server.create_guest(kind="bot")
    with bot.open_stream("/v1/me/stream") as messages:
        next(messages)
        assert_status(bot.post("/v1/matchmaking", json={"ruleset": "sergeant-major", "ai_after_s": 6}), 201)
        table = bot.get_table(find_event(iterate_events(messages), type="match_started")["table"])

    assert [seat["player"]["kind"] for seat in table["seats"]] == ["bot", "ai", "ai"]
    assert (table["origin"]["kind"], table["origin"]["rated"], table["settings"]["max_deals"]) == ("quick", True, 9)


def test_a_person_meets_bots_only_by_opting_in(server):
    preferences, opted_out, opted_in = create_unique_preferences(), server.create_guest(), server.create_guest()
    assert_status(opted_out.post("/v1/matchmaking", json=preferences), 201)

    start_quick_match(
        [server.create_guest(kind="bot"), server.create_guest(kind="bot"), opted_in], with_bots=True, **preferences
    )

    assert assert_status(opted_out.delete("/v1/matchmaking"))["status"] == "cancelled"
    assert assert_status(opted_in.delete("/v1/matchmaking"))["status"] == "matched"


def test_an_idle_player_is_not_seated_and_their_ticket_lapses(server):
    preferences, idle_player = create_unique_preferences(), server.create_guest()
    assert parse_problem(idle_player.get("/v1/matchmaking")) == (404, "not_found")
    assert_status(idle_player.post("/v1/matchmaking", json=preferences), 201)
    queue = format_key(1, f"queue:3-5-8:{preferences['clock']['initial_s']}+0")

    with server.connect_to_primary(1) as store:
        store.zadd(queue, {idle_player.id: -6000}, xx=True, incr=True)
        start_quick_match([server.create_guest() for _ in range(3)], **preferences)
        store.zadd(queue, {idle_player.id: -25_000}, xx=True, incr=True)

    wait_for_notice(idle_player, type="queue_changed", status="lapsed")
    assert get_json(idle_player, "/v1/matchmaking")["status"] == "lapsed"
    assert list_items(idle_player, "/v1/me/tables") == []


def test_queueing_again_with_the_same_key_makes_one_match(server):
    guest, preferences, headers = (
        server.create_guest(),
        create_unique_preferences() | {"ai_after_s": 0},
        {"Idempotency-Key": "k"},
    )
    assert_status(guest.post("/v1/matchmaking", json=preferences, headers=headers), 201)
    table_id = wait_until(lambda: get_json(guest, "/v1/matchmaking", wait=3)["table"])

    assert assert_status(guest.post("/v1/matchmaking", json=preferences, headers=headers), 201)["table"] == table_id


@pytest.mark.parametrize("move_count", range(6))
def test_a_missed_first_move_ends_a_quick_match_early_and_unrated(move_count):
    players = [Player(f"p{seat}", "Name", "human") for seat in range(3)]
    config = create_match_config("3-5-8", "0" * 64)
    table, _ = seating.open_table("t", ClockReading(0, 0), config, TableSettings(), players, Origin("quick", True))
    moved_seats = set()
    for _ in range(move_count):
        seat = table.match.deal.actor
        action = choose_random_action(serialize_table(table, seat, ClockReading(0, 0))["turn"], Random(0))
        table, _ = turns.apply_turn_action(table, 0, seat, TurnAction(action.pop("turn"), parse_action(action)))
        moved_seats.add(seat)
    has_moved = table.match.deal.actor in moved_seats

    assert clock.apply_expired_deadline(table, 29_999)[0].status == "playing"
    assert clock.apply_expired_deadline(table, 30_000)[0].status == ("playing" if has_moved else "finished")
    assert clock.apply_expired_deadline(table, 700_000)[0].origin.rated == has_moved


def test_the_cooldown_starts_at_the_second_no_show_and_grows():
    assert [get_cooldown_end([0] * count) // 60_000 for count in range(7)] == [0, 0, 1, 5, 15, 60, 60]


def test_leaving_without_a_move_is_unrated_and_a_repeat_offender_must_wait(server):
    offender, *others = players = [server.create_guest() for _ in range(3)]

    for _ in range(2):
        table = offender.leave_table(start_quick_match(players, ruleset="9-5-2"))
        run_job_now(server, TABLE_CHANGE_JOB, table["id"])
        assert not table["origin"]["rated"]

    refusal = offender.post("/v1/matchmaking", json=create_unique_preferences())
    assert parse_problem(refusal) == (429, "rate_limited") and 0 < int(refusal.headers["Retry-After"]) <= 60
    assert "You made no move in several quick matches" in refusal.json()["detail"]
    assert_status(others[0].post("/v1/matchmaking", json=create_unique_preferences()), 201)
    assert [get_json(player, f"/v1/players/{player.id}")["ratings"] for player in players] == [[]] * 3
