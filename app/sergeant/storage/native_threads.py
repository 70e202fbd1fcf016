"""Runs blocking calls outside gevent's loop, which also runs the game clock's heartbeat."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor

# A thread that releases the GIL for each row would otherwise wait 5 ms for a busy loop each time.
_SWITCH_INTERVAL_S = 0.0005


class NativeThreadPool:
    """Operating-system threads, with or without gevent. Create it in the process that uses it, after any fork."""

    def __init__(self, thread_count: int) -> None:
        self._executor, self._free_threads = _create_executor(thread_count)

    def run[T](self, function: Callable[[], T], timeout_s: float) -> T:
        """Return `function()`, blocking only the calling greenlet. It must not use Redis, which belongs to the loop.

        Raises TimeoutError after `timeout_s`. A function that has started then runs on to its end.
        """
        deadline = time.monotonic() + timeout_s
        if not self._free_threads.acquire(timeout=timeout_s):
            raise TimeoutError
        future = self._executor.submit(_capture_outcome, function)
        future.add_done_callback(lambda _: self._free_threads.release())
        outcome = future.result(max(0, deadline - time.monotonic()))
        if isinstance(outcome, Exception):
            raise outcome
        return outcome[0]


def _capture_outcome[T](function: Callable[[], T]) -> tuple[T] | Exception:
    """gevent prints every exception that leaves a thread, so it is returned instead."""
    try:
        return (function(),)
    except Exception as error:
        return error


def _create_executor(thread_count: int) -> tuple[Executor, threading.Semaphore]:
    monkey = sys.modules.get("gevent.monkey")
    if monkey is None or not monkey.is_module_patched("threading"):
        return ThreadPoolExecutor(thread_count), threading.Semaphore(thread_count)
    from gevent import lock, threadpool

    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    # The loop itself runs a future's callbacks, so they need a semaphore whose release never blocks.
    return threadpool.ThreadPoolExecutor(thread_count), lock.Semaphore(thread_count)
