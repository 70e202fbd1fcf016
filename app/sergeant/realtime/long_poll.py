"""Waiting for changes on pub/sub channels, for as long as the caller's token stays valid."""

import time
from collections.abc import Callable, Iterable
from typing import Self

from sergeant.errors import RetryableError
from sergeant.identity import authentication
from sergeant.identity.principals import Principal
from sergeant.identity.store import get_account_key
from sergeant.realtime import stream_limits
from sergeant.runtime.request_limits import current_request
from sergeant.storage.redis import pubsub
from sergeant.storage.redis.pubsub import RESYNC, Message, Subscriber


def poll_until[T](
    principal: Principal,
    channels: Iterable[str],
    timeout_s: float,
    read: Callable[[list[Message]], T],
    is_ready: Callable[[T], bool],
) -> T:
    """Return the first result of `read` that `is_ready`, or the latest one after `timeout_s`.

    `read` gets `[RESYNC]` first, then each batch of messages from `channels`. Raises as `Subscription` does.
    """
    if not timeout_s:
        return read([RESYNC])
    deadline = time.monotonic() + timeout_s
    subscription = Subscription(principal, channels)
    try:
        subscription.__enter__()
    except RetryableError:
        # Without a subscription it can't wait, but no cap may keep a player from a turn that is already open.
        if is_ready(result := read([RESYNC])):
            return result
        raise
    try:
        result = read([RESYNC])
        while not is_ready(result) and (messages := subscription.wait_until(deadline)):
            result = read(messages)
        return result
    finally:
        subscription.__exit__()


class Subscription:
    """A caller's subscription to `channels`. Enter it, read, then wait: no change in between is missed.

    Entering raises as `stream_limits.acquire_stream` does, or StorageUnavailableError.
    """

    __slots__ = ("_account_channel", "_player", "_scope", "_subscriber")

    def __init__(self, principal: Principal, channels: Iterable[str]) -> None:
        self._player = principal if principal.role == "player" else None
        self._scope = current_request.get()
        self._account_channel = self._player and get_account_key(self._player.player_id)
        self._subscriber = Subscriber([*channels, self._account_channel] if self._account_channel else channels)

    def __enter__(self) -> Self:
        stream_limits.acquire_stream(*self._get_client())
        try:
            self._subscriber.__enter__()
        except BaseException:
            stream_limits.release_stream(*self._get_client())
            raise
        if self._scope:
            self._scope.subscription_count += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._subscriber.__exit__()
        if self._scope:
            self._scope.subscription_count -= 1
        stream_limits.release_stream(*self._get_client())

    def wait_until(self, deadline: float) -> list[Message]:
        """Return the next messages, or none once `time.monotonic()` reaches `deadline` or the process is stopping.

        `[RESYNC]` means that anything may have changed. Raises UnauthenticatedError or BannedError if the token is no
        longer valid, and StorageUnavailableError while Redis is unreachable.
        """
        if pubsub.is_closing():
            return []
        started_at = time.monotonic()
        if self._scope:
            self._scope.release()
        messages = self._subscriber.wait(deadline - started_at)
        if self._scope:
            self._scope.waited_s += time.monotonic() - started_at
        if pubsub.is_closing():
            return []
        if self._player:
            for channel, _ in messages:
                if not channel or channel == self._account_channel:
                    authentication.reauthenticate_player(self._player)
                    return [RESYNC]
        return messages

    def request_resync(self) -> None:
        """Make the next wait return `[RESYNC]` at once."""
        self._subscriber.deliver(RESYNC)

    def _get_client(self) -> tuple[str, str | None]:
        return (self._scope.address, self._scope.player_id) if self._scope else ("", None)
