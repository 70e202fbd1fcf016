"""Samples the service's load, for charts."""

import time
from itertools import pairwise

from sergeant.features.admin import store
from sergeant.features.admin.service import statistics
from sergeant.features.admin.store import LoadSample
from sergeant.features.admin.views import LoadHistoryView, serialize_load_sample

_LEASE_POLL_INTERVAL_S = 5.0

_next_poll_at = 0.0


def record_sample_if_due() -> None:
    """Store a sample, if no process has in this interval. Web processes call it once a second."""
    global _next_poll_at
    if time.monotonic() < _next_poll_at:
        return
    _next_poll_at = time.monotonic() + _LEASE_POLL_INTERVAL_S
    if store.acquire_sampling_lease():
        store.append_sample(_take_sample())


def get_load_history(sample_count: int) -> LoadHistoryView:
    """Return the latest `sample_count` samples, oldest first. The last is taken now."""
    samples = [*store.load_samples(sample_count), _take_sample()]
    items = [serialize_load_sample(sample, previous) for previous, sample in pairwise(samples)]
    return {"interval_s": store.SAMPLE_INTERVAL_S, "items": items}


def _take_sample() -> LoadSample:
    counters = statistics.flush_and_read_counters()
    current = statistics.collect_statistics(counters)
    requests = {key: count for key, count in counters.items() if isinstance(key, tuple) and key[0] == "requests"}
    return LoadSample(
        at=int(1000 * time.time()),
        players_online=current["players_online"],
        open_streams=current["open_streams"],
        waiting_tables=current["tables"]["waiting"],
        playing_tables=current["tables"]["playing"],
        pending_jobs=sum(job["depth"] for job in current["jobs"]),
        oldest_job_ms=max((job["oldest_ms"] or 0 for job in current["jobs"]), default=0),
        redis_used_bytes=sum(primary["memory"]["used_bytes"] for primary in current["redis"]),
        total_moves=current["moves"],
        total_requests=sum(requests.values()),
        total_server_errors=sum(count for key, count in requests.items() if key[-1].startswith("5")),
    )
