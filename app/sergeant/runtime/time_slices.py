"""Cooperative scheduling of long computations in a web process, whose requests share one event loop."""

import threading
import time
from collections.abc import Iterable, Iterator

from sergeant.runtime.request_limits import CPU_S_PER_COST_UNIT, current_request

_SLICE_S = 0.003
_PAUSE_S = 0.0005

_pause_lock = threading.Lock()


def iterate_in_slices[T](items: Iterable[T]) -> Iterator[T]:
    """Yield `items`, letting other requests run whenever the caller's loop has used a slice of CPU time.

    Long computations take turns, one slice per iteration of the event loop, and are charged to their clients. Each
    item should take about a millisecond or less. Outside a request, it only yields `items`.
    """
    scope = current_request.get()
    if scope is None:
        yield from items
        return
    started_at = time.thread_time()
    for item in items:
        if (elapsed_s := time.thread_time() - started_at) >= _SLICE_S:
            # The cap excludes the CPU time of other requests that ran while this one did I/O.
            scope.charge(min(elapsed_s, 2 * _SLICE_S) / CPU_S_PER_COST_UNIT)
            time.sleep(0)  # Lets a waiting computation take the lock first.
            with _pause_lock:
                time.sleep(_PAUSE_S)
            started_at = time.thread_time()
        yield item
