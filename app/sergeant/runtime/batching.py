"""Combines the concurrent calls of a web process, so that they share round trips to Redis and syncs to disk."""

from collections import deque
from collections.abc import Callable, Sequence

import gevent
import structlog
from gevent.event import Event
from gevent.hub import Waiter

from sergeant.errors import SergeantError

logger = structlog.get_logger()


class Batcher[T, R]:
    """Passes all waiting items, up to `max_size`, to one call of `process`, in order and with no added delay.

    `process` returns a result or an error for each item. It must be idempotent: if it raises anything other than a
    SergeantError, each item is processed again alone. A SergeantError that it raises fails every waiting item.
    """

    def __init__(self, process: Callable[[list[T]], Sequence[R | Exception]], max_size: int) -> None:
        self._process, self._max_size = process, max_size
        self._queue: deque[tuple[T, Callable[[R | Exception], object]]] = deque()
        self._has_items = Event()
        self._greenlet: gevent.Greenlet | None = None

    def submit(self, item: T, callback: Callable[[R | Exception], object]) -> None:
        """Queue `item`. `callback` later gets its result or its error, and must not block."""
        if not self._queue:
            self._has_items.set()
            if not self._greenlet:
                self._greenlet = gevent.spawn(self._process_forever)
        self._queue.append((item, callback))

    def call(self, item: T) -> R:
        """Return the result of `item`, or raise its error."""
        (result,) = self.call_many([item])
        if isinstance(result, Exception):
            raise result
        return result

    def call_many(self, items: Sequence[T]) -> list[R | Exception]:
        """Return the result or the error of each of `items`, of which there is at least one."""
        results: list[R | Exception] = []
        waiter = Waiter()

        def finish(result: R | Exception) -> None:
            results.append(result)
            waiter.hub.loop.run_callback(waiter.switch, None)

        for item in items[:-1]:
            self.submit(item, results.append)
        self.submit(items[-1], finish)
        waiter.get()
        return results

    def _process_forever(self) -> None:
        while self._has_items.wait():
            while self._queue:
                self._process_batch([self._queue.popleft() for _ in range(min(len(self._queue), self._max_size))])
            self._has_items.clear()

    def _process_batch(self, batch: list[tuple[T, Callable[[R | Exception], object]]]) -> None:
        try:
            results = self._process([item for item, _ in batch])
        except SergeantError as error:
            # Otherwise, during an outage, each batch would time out in turn.
            batch += self._queue
            self._queue.clear()
            results = [error] * len(batch)
        except Exception as error:
            if len(batch) > 1:
                for entry in batch:
                    self._process_batch([entry])
                return
            results = [error]
        for (_, callback), result in zip(batch, results, strict=True):
            try:
                callback(result)
            except Exception:
                logger.exception("batch callback failed")
