"""In-process counters, which `flush_counters` adds to the shared ones in Redis."""

import threading
from bisect import bisect_left
from collections import Counter

from sergeant.runtime import metrics_store
from sergeant.runtime.metrics_store import MetricKey

BUCKETS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)
BUCKET_NAMES = (*map(str, BUCKETS_S), "+Inf")
MICROSECONDS = "us"

counters: Counter[MetricKey] = Counter()
"""They only increase, so that flushing from another thread loses nothing."""

_flushed: Counter[MetricKey] = Counter()
_flush_lock = threading.Lock()


def observe_duration(histogram: str, label: str, seconds: float) -> None:
    """Add an observation of `seconds` to a labelled histogram."""
    counters[histogram, label, BUCKET_NAMES[bisect_left(BUCKETS_S, seconds)]] += 1
    counters[histogram, label, MICROSECONDS] += int(seconds * 1e6)


def flush_counters() -> None:
    """Add the increments since the last flush to the shared counters. Raises StorageUnavailableError."""
    with _flush_lock:
        if increments := counters.copy() - _flushed:
            metrics_store.increment_counters(increments)
            _flushed.update(increments)
