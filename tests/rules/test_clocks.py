import pytest

from sergeant.errors import SergeantError
from sergeant.rules import clock, seating, turns
from sergeant.rules.actions import Claim, Vote, parse_action
from sergeant.rules.match import list_pending_seats
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import AI_PLAYERS, Player
from sergeant.rules.scoring import Result, compute_ranks
from sergeant.rules.table import ClockReading, Origin, TableSettings, TimeControl, TurnAction
from sergeant.rules.views import serialize_table

HUMANS = [Player(f"p{seat}", f"P{seat}", "human") for seat in range(3)]
TIME_CONTROL = TimeControl(60, 5)


def create_table(time_control=TIME_CONTROL, players=HUMANS):
    return seating.open_table(
        "t", ClockReading(0, 0), create_match_config("3-5-8", "0" * 64), TableSettings(time_control), players, Origin()
    )[0]


def apply_action(table, now, action=None, seat=None):
    seat = list_pending_seats(table.match)[0] if seat is None else seat
    if action is None:
        turn = serialize_table(table, seat, ClockReading(now, now))["turn"]
        fields_by_type = {"trump": {"suit": "S"}, "discard": {"cards": turn.get("cards", [])[:4]}}
        action = parse_action(
            {"type": turn["type"], **(fields_by_type.get(turn["type"]) or {"card": turn["cards"][0]})}
        )
    return turns.apply_turn_action(table, now, seat, TurnAction(table.turn, action))[0]


def create_table_with_claim_at_1000_ms():
    return apply_action(apply_action(apply_action(create_table(), 0), 0), 1000, Claim())


def test_only_the_acting_seats_clock_runs_and_it_gains_the_increment():
    table = create_table()
    dealer = table.match.deal.dealer

    table = apply_action(table, 7000)

    assert [time_left_ms - 60_000 for time_left_ms in table.time_left_ms] == [
        -2000 * (seat == dealer) for seat in range(3)
    ]
    assert clock.get_deadline(table) == 7000 + 58_000
    assert clock.get_time_left(table, 8000)[dealer] == 57_000


def test_an_expired_clock_forfeits():
    table = create_table()
    dealer = table.match.deal.dealer
    assert clock.apply_expired_deadline(table, 59_999) == (table, [])

    table, _ = clock.apply_expired_deadline(table, 60_000)

    assert table.match.result == Result("timeout", tuple({0, 1, 2} - {dealer}), dealer)
    assert (table.time_left_ms[dealer], table.match.last_deal) == (0, None)


def test_a_claim_gains_no_increment_and_all_clocks_pause_for_the_vote():
    table = create_table_with_claim_at_1000_ms()
    claimant = table.match.deal.actor

    assert clock.get_time_left(table, 20_000)[claimant] == 59_000
    assert clock.get_deadline(table) == 21_000


def test_one_acceptance_keeps_the_others_turn_and_deadline():
    table = create_table_with_claim_at_1000_ms()
    first, second = list_pending_seats(table.match)

    after = apply_action(table, 9000, Vote(True), first)

    assert (list_pending_seats(after.match), after.turn, clock.get_deadline(after)) == ([second], table.turn, 21_000)
    assert after.time_left_ms == table.time_left_ms


def test_a_vote_timeout_resumes_play_with_a_new_turn_and_unchanged_clocks():
    table = create_table_with_claim_at_1000_ms()
    claimant, voter = table.match.deal.actor, list_pending_seats(table.match)[0]

    after, (entry,) = clock.apply_expired_deadline(table, 25_000)

    assert entry.events[0].public == {"outcome": "lapsed"}
    assert (list_pending_seats(after.match), after.time_left_ms, clock.get_deadline(after)) == (
        [claimant],
        table.time_left_ms,
        25_000 + 59_000,
    )
    assert after.turn > table.turn
    with pytest.raises(SergeantError, match="isn't your turn"):
        turns.apply_turn_action(after, 25_000, voter, TurnAction(table.turn, Vote(True)))


def test_an_ai_never_loses_on_time():
    table = create_table(players=[AI_PLAYERS["easy"]] * 3)

    assert clock.apply_expired_deadline(table, 10**12) == (table, [])


def test_an_untimed_table_is_abandoned_after_30_idle_days():
    table = apply_action(create_table(time_control=None), 5000)
    expiry_time = 5000 + 30 * 24 * 3600 * 1000

    assert clock.get_deadline(table) is None
    assert clock.apply_expired_deadline(table, expiry_time - 1) == (table, [])
    assert clock.apply_expired_deadline(table, expiry_time)[0].match.result == Result("abandoned", ())


def test_a_backward_time_step_deducts_no_time():
    table = apply_action(apply_action(create_table(), 5000), 4000)

    assert (table.turn_started_at, max(table.time_left_ms)) == (5000, 65_000)


@pytest.mark.parametrize(
    ("result", "scores", "expected"),
    [
        (Result("twelve_tricks", (1,)), (5, -6, 1), [2, 1, 3]),
        (Result("deal_limit", (0, 2)), (3, -6, 3), [1, 3, 1]),
        (Result("left", (0, 1), 2), (-9, 0, 9), [1, 1, 3]),
    ],
)
def test_winners_rank_first_and_a_forfeit_last(result, scores, expected):
    assert compute_ranks(result, scores) == expected
