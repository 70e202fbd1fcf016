"""Cost, concurrency and time slices, within one process."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from uuid import uuid4

import pytest

from sergeant.errors import RateLimitedError, StaleTurnError
from sergeant.runtime import health, request_limits, time_slices
from sergeant.runtime.request_limits import MAX_CONCURRENT_COST, RequestScope
from sergeant.server.pacing import MAX_RESPONSES_PER_ITERATION, wrap_with_pacing
from sergeant.settings import get_settings
from tests.support import wait_until


@pytest.fixture
def player_id():
    yield uuid4().hex
    request_limits.current_request.set(None)


@pytest.fixture
def sleeps(monkeypatch):
    durations = []
    monkeypatch.setattr(time, "sleep", durations.append)
    return durations


def enter_scope(player_id, request_class="read", cost=1):
    return RequestScope("192.0.2.1", player_id, request_class, cost).__enter__()


def test_requests_queue_behind_only_the_same_clients_of_the_same_class(player_id):
    first = enter_scope(player_id, cost=MAX_CONCURRENT_COST)
    with ThreadPoolExecutor() as pool:
        second = pool.submit(enter_scope, player_id)
        wait_until(lambda: request_limits._queues.count_waiters(("read", player_id)))

        for scope in enter_scope(player_id, "move"), enter_scope(player_id, "write"), enter_scope(uuid4().hex):
            scope.release()
        assert not second.done()

        first.release()
        second.result().release()

    assert ("read", player_id) not in request_limits._queues


def test_a_client_in_deficit_is_rejected_at_once_and_then_slowly_but_can_still_move(player_id, sleeps):
    with RequestScope("192.0.2.1", player_id, "read") as scope:
        scope.charge(15 * get_settings().requests_per_second)

    for expected_sleep_count in 0, 1:
        with pytest.raises(RateLimitedError) as error:
            enter_scope(player_id)
        assert 1 <= error.value.retry_after_s <= 6
        assert len(sleeps) == expected_sleep_count
    enter_scope(player_id, "move").release()
    assert ("read", player_id) not in request_limits._queues


def test_a_long_computation_yields_and_is_charged(player_id, sleeps, monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr(time, "thread_time", lambda: next(clock) / 1000)
    items = range(30_000)
    assert list(copy_context().run(lambda: list(time_slices.iterate_in_slices(items)))) == list(items)
    assert not sleeps

    with RequestScope("192.0.2.1", player_id, "read"):
        assert list(time_slices.iterate_in_slices(items)) == list(items)

    assert len([duration for duration in sleeps if duration]) >= len(items) / 5
    with pytest.raises(RateLimitedError):
        enter_scope(player_id)


@pytest.mark.parametrize(("error", "pauses"), [(KeyError(), True), (StaleTurnError("Stale."), False)])
def test_only_a_fault_in_a_move_pauses_the_clocks(player_id, monkeypatch, error, pauses):
    reports = []
    monkeypatch.setattr(health, "report_failed_move", lambda: reports.append(True))

    for request_class in "read", "move":
        with pytest.raises(type(error)), RequestScope("192.0.2.1", player_id, request_class):
            raise error

    assert len(reports) == pauses


def test_a_client_gets_a_bounded_number_of_responses_in_one_loop_iteration(sleeps):
    iteration = 0
    app = wrap_with_pacing(lambda *_: [b""], lambda: iteration)

    for _ in range(MAX_RESPONSES_PER_ITERATION + 3):
        app({"REMOTE_ADDR": "192.0.2.1"}, None)
    app({"REMOTE_ADDR": "192.0.2.2"}, None)
    iteration += 1
    app({"REMOTE_ADDR": "192.0.2.1"}, None)

    assert len(sleeps) == 3
