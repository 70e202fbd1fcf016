"""The order in which AI turns reach the workers."""

from collections import Counter
from itertools import count, islice

import pytest

from sergeant.features.tables.jobs import AI_TURN_JOB, AiTurnPayload
from sergeant.runtime import jobs
from sergeant.runtime.jobs import Job
from sergeant_workers.fair_queue import FairQueue
from tests.support import assert_status

AI_DEALS_FIRST = "a0d2b9c33aa4c40a9f831faeb438d3c261d824d1b06b5fc356fac4ff4b66e9be"

_table_numbers = count()


def build_jobs(owner, job_count, kind="bot", level="hard"):
    payloads = [AiTurnPayload(f"table{next(_table_numbers)}", 1, level, kind, owner) for _ in range(job_count)]
    return [Job(AI_TURN_JOB.name, 0, str(payload), 0, 1) for payload in payloads]


def take_owners(queue):
    return [AiTurnPayload.parse(job.payload).opponent_id for batch in queue.take_batches(1) for job in batch]


def drain_owners(queue):
    while queue:
        yield from take_owners(queue)


@pytest.fixture
def queue(monkeypatch):
    """A queue whose sent jobs are all acknowledged by the next call."""
    monkeypatch.setattr(jobs, "load_current_leases", lambda _: {})
    return FairQueue(AI_TURN_JOB)


def test_a_person_goes_first_then_a_bot_with_no_backlog(queue):
    queue.add_jobs(build_jobs("flooder", 1000, "human"))
    assert 0 < len(take_owners(queue)) < 10

    queue.add_jobs(build_jobs("bot", 1) + build_jobs("person", 1, "human"))

    assert take_owners(queue)[:3] == ["person", "bot", "flooder"]


def test_owners_with_a_backlog_get_equal_cost_whatever_its_size(queue):
    queue.add_jobs(build_jobs("large", 1000) + build_jobs("small", 100) + build_jobs("cheap", 3000, level="easy"))

    assert Counter(islice(drain_owners(queue), 2100)) == {"large": 50, "small": 50, "cheap": 2000}


def test_nothing_more_is_sent_until_earlier_jobs_are_acknowledged(queue, monkeypatch):
    queue.add_jobs(build_jobs("bot", 100))
    take_owners(queue)
    monkeypatch.setattr(jobs, "load_current_leases", lambda sent_jobs: dict.fromkeys(sent_jobs, 1))
    monkeypatch.setattr("sergeant_workers.fair_queue._IN_FLIGHT_TIMEOUT_S", 3600)
    assert take_owners(queue) == []

    monkeypatch.setattr("sergeant_workers.fair_queue._IN_FLIGHT_TIMEOUT_S", 0)
    assert take_owners(queue)


def test_a_job_that_is_leased_again_while_it_waits_is_sent_once(queue):
    leased_jobs = build_jobs("bot", 50)

    queue.add_jobs(leased_jobs)
    queue.add_jobs(leased_jobs)

    assert len(list(drain_owners(queue))) == 50


def test_a_persons_ai_turn_overtakes_another_players_backlog(deployment):
    flooder, person = deployment.create_guest(), deployment.create_guest()
    settings = {"ai": ["hard", "hard"], "secret": AI_DEALS_FIRST, "clock": None}
    deployment.kill("scheduler")
    last_table = [flooder.create_table(**settings) for _ in range(300)][-1]
    table = person.create_table(**settings)
    deployment.start()

    def get_first_ai_move_time(player, table):
        return assert_status(player.get(f"/v1/tables/{table['id']}/events?after={table['version']}&wait=30"))["events"][
            0
        ]["at"]

    assert get_first_ai_move_time(person, table) < get_first_ai_move_time(flooder, last_table)
