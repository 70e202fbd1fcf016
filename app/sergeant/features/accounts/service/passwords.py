"""Hashes and verifies passwords with Argon2id, on a native thread so that the event loop keeps running."""

import secrets
from collections.abc import Callable
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from sergeant.errors import UnavailableError
from sergeant.features.accounts.models import normalize_password
from sergeant.storage.native_threads import NativeThreadPool

_TIMEOUT_S = 10.0
# OWASP's recommended minimum. The library's default takes 64 MiB and four cores from the matches in progress.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def hash_password(password: str) -> str:
    """Return a salted hash of `password`. Raises UnavailableError if too many hashes are queued."""
    return _run_in_thread(lambda: _HASHER.hash(normalize_password(password)))


def verify_password(password_hash: str | None, password: str) -> bool:
    """Return whether `password` has `password_hash`. With no hash it is False, and takes as long."""
    expected_hash = password_hash or _get_decoy_hash()
    try:
        return _run_in_thread(lambda: _HASHER.verify(expected_hash, normalize_password(password)))
    except VerifyMismatchError:
        return False


def _run_in_thread[T](function: Callable[[], T]) -> T:
    try:
        return _get_thread_pool().run(function, _TIMEOUT_S)
    except TimeoutError:
        raise UnavailableError("Too many people are signing in. Try again shortly.", retry_after_s=5) from None


@cache
def _get_decoy_hash() -> str:
    return hash_password(secrets.token_hex())


@cache
def _get_thread_pool() -> NativeThreadPool:
    return NativeThreadPool(1)
