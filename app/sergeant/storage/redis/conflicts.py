"""The retry loop of every compare-and-swap."""

from collections.abc import Callable
from functools import wraps

from sergeant.storage.redis.database import StorageUnavailableError

_MAX_ATTEMPTS = 50


class WriteConflictError(Exception):
    """A document changed between its read and the conditional write, so nothing was written."""


def retry_on_conflict[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Call `function` again whenever it raises WriteConflictError, then give up with StorageUnavailableError."""

    @wraps(function)
    def call_with_retries(*args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(_MAX_ATTEMPTS):
            try:
                return function(*args, **kwargs)
            except WriteConflictError:
                continue
        raise StorageUnavailableError

    return call_with_retries
