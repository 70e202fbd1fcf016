"""Start-time fair queueing of one job type between the jobs' owners.

The broker is first in, first out, so it gets only enough jobs to keep the workers busy. The rest wait here, leased.
"""

import heapq
import time
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

from sergeant.runtime import jobs
from sergeant.runtime.jobs import MAX_BATCH_COST, Job, JobType, Share

_BATCHES_PER_SLOT = 2
"""One that runs, and one that is ready for when it ends."""
_INTERACTIVE_WEIGHT = 4
# After this, a job's message may have been lost, and its lease will recover it.
_IN_FLIGHT_TIMEOUT_S = 1.0


class _Entry(NamedTuple):
    start_tag: float
    is_background: bool
    arrival_number: int
    job: Job[str]
    cost: int


class _SentJob(NamedTuple):
    job: Job[str]
    cost: int
    sent_at: float


class FairQueue:
    """An owner with no backlog goes first, and a person before a bot. Owners with a backlog share the workers."""

    def __init__(self, job_type: JobType[Any]) -> None:
        self._job_type = job_type
        self._entries: list[_Entry] = []
        self._queued_payloads: set[str] = set()
        self._in_flight: dict[str, _SentJob] = {}
        self._virtual_time = 0.0
        self._finish_tags: dict[str, float] = {}
        self._arrival_numbers = count()

    def __len__(self) -> int:
        return len(self._entries)

    def add_jobs(self, leased_jobs: Iterable[Job[str]]) -> None:
        """Queue `leased_jobs`. One that is leased again while it waits keeps its position and its attempt number."""
        for job in leased_jobs:
            if job.payload in self._queued_payloads:
                continue
            share = self._get_share(job)
            start_tag = max(self._virtual_time, self._finish_tags.get(share.owner, 0))
            self._finish_tags[share.owner] = start_tag + share.cost / (
                _INTERACTIVE_WEIGHT if share.is_interactive else 1
            )
            entry = _Entry(start_tag, not share.is_interactive, next(self._arrival_numbers), job, share.cost)
            heapq.heappush(self._entries, entry)
            self._queued_payloads.add(job.payload)

    def take_batches(self, slot_count: int) -> Iterator[list[Job[str]]]:
        """Yield the batches to send now to workers that run `slot_count` tasks at a time."""
        if not self._entries:
            return
        max_cost = slot_count * _BATCHES_PER_SLOT * MAX_BATCH_COST
        free_cost = max_cost - self._measure_in_flight_cost(max_cost)
        while self._entries and free_cost > 0:
            batch: list[Job[str]] = []
            batch_cost = 0
            while self._entries and len(batch) < self._job_type.batch and batch_cost < free_cost:
                if batch and batch_cost + self._entries[0].cost > MAX_BATCH_COST:
                    break
                self._virtual_time, _, _, job, cost = heapq.heappop(self._entries)
                self._queued_payloads.remove(job.payload)
                self._in_flight[job.payload] = _SentJob(job, cost, time.monotonic())
                batch.append(job)
                batch_cost += cost
            free_cost -= batch_cost
            yield batch
        if len(self._finish_tags) > 2 * len(self._entries):
            self._delete_idle_owners()

    def _get_share(self, job: Job[str]) -> Share:
        assert self._job_type.get_share is not None
        try:
            return self._job_type.get_share(self._job_type.parse_payload(job.payload))
        except ValueError:
            return Share("", 1, is_interactive=False)  # The worker reports it.

    def _measure_in_flight_cost(self, max_cost: int) -> int:
        """Return an upper bound, which costs a round trip to tighten only if it would hold back a job."""
        oldest_at = time.monotonic() - _IN_FLIGHT_TIMEOUT_S
        in_flight = [sent for sent in self._in_flight.values() if sent.sent_at > oldest_at]
        queued_cost = sum(entry.cost for entry in self._entries[:max_cost])
        if sum(sent.cost for sent in in_flight) + queued_cost > max_cost:
            unacknowledged = jobs.load_current_leases([sent.job for sent in in_flight])
            in_flight = [sent for sent in in_flight if sent.job in unacknowledged]
        self._in_flight = {sent.job.payload: sent for sent in in_flight}
        return sum(sent.cost for sent in in_flight)

    def _delete_idle_owners(self) -> None:
        finish_tags = self._finish_tags.items() if self._entries else ()
        self._finish_tags = {owner: tag for owner, tag in finish_tags if tag > self._virtual_time}
