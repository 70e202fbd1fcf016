import pytest

from sergeant.sdk.connection import RESPONSE_TIMEOUT_S
from sergeant.sdk.time_budget import OpenTurn, compute_move_timeout, compute_poll_wait


def create_turn(time_left_s, turn_type="play"):
    table = {
        "server_time": "2030-01-01T00:00:00Z",
        "deadline": f"2030-01-01T00:{time_left_s // 60:02}:{time_left_s % 60:02}Z",
        "turn": {"type": turn_type},
        "settings": {"clock": {"initial_s": 600, "increment_s": 1}},
    }
    return OpenTurn(table, received_at=0)


@pytest.mark.parametrize(
    ("waiting_turns", "is_warm", "expected_s"),
    [
        ([], True, 300),
        ([create_turn(60), create_turn(600)], True, 4),
        ([create_turn(60)], False, 30),
        ([create_turn(10, "vote")], True, 300),
        ([create_turn(0)], True, 0.5),
    ],
)
def test_a_call_may_use_only_a_share_of_each_running_clock(waiting_turns, is_warm, expected_s):
    assert compute_move_timeout(create_turn(600), waiting_turns, 0, is_warm) == expected_s


def test_a_silent_connection_costs_a_tenth_of_a_one_minute_clock():
    assert compute_poll_wait(60) + RESPONSE_TIMEOUT_S <= 6
