"""Coalesces identical reads, since one change notifies all readers at once."""

import threading
import time
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from sergeant.errors import SergeantError


def coalesce_call[T](key: Hashable, compute: Callable[[], T]) -> T:
    """Return the result of `compute`, shared by all calls with the same `key` in the same second. Don't mutate it."""
    lock, results = _get_slot(key, int(time.monotonic()))
    with lock:
        if not results:
            try:
                results.append(compute())
            except SergeantError as error:
                results.append(error)  # Otherwise, during an outage, each reader would time out in turn.
    result: T | SergeantError = results[0]
    if isinstance(result, SergeantError):
        raise result.with_traceback(None)
    return result


@lru_cache(maxsize=64)
def _get_slot(key: Hashable, second: int) -> tuple[threading.Lock, list[Any]]:
    return threading.Lock(), []
