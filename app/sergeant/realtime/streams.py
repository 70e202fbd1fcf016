"""Streams, and the loop that reads one: it yields updates and keep-alive messages, and survives Redis outages."""

import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

from sergeant.errors import SergeantError
from sergeant.identity import authentication, presence
from sergeant.identity.principals import Principal
from sergeant.realtime.long_poll import Subscription
from sergeant.storage.redis import pubsub
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.pubsub import RESYNC, Message

KEEP_ALIVE_INTERVAL_S = 15.0
RETRY_DELAY_S = 0.5

type StreamItem = tuple[int | str, Mapping[str, object]]
"""A message's id and its data."""
type KeepAliveCallback = Callable[[bool], float]
"""Called while the reader is connected, with whether there may be changes. Returns the maximum seconds until the next
call."""


class Feed:
    """One reader's position in a sequence of updates."""

    __slots__ = ()

    ended = False
    """Whether the last item has been returned."""

    def read_updates(self, messages: list[Message]) -> Iterator[StreamItem]:
        """Yield the new items. The first call yields one even if nothing is new.

        `messages` is `[RESYNC]` the first time, and whenever some may have been missed.
        """
        raise NotImplementedError

    def convert_message(self, message: Message) -> Mapping[str, object] | None:
        """Return the data of the item that `message` carries, with no I/O, or None if it needs `read_updates`."""
        return None


class Stream(NamedTuple):
    """A feed that `principal` follows, and the pub/sub channels that announce its changes. A transport sends it."""

    principal: Principal
    channels: Sequence[str]
    feed: Feed
    after: int | None
    """The id of the last item that the reader has."""
    keep_alive: KeepAliveCallback | None = None
    min_interval_s: float = 0
    """The time to wait after each read, so that frequent changes are coalesced."""


def iterate_stream(stream: Stream) -> Generator[StreamItem | None]:
    """Yield the items of `stream` until it ends or the process stops, or nothing if the reader has its last item.

    None requests a keep-alive message, since only a write detects a disconnect. A SergeantError before the first item
    is raised. A later one ends the stream, and the reconnect then reports it.
    """
    with Subscription(stream.principal, stream.channels) as subscription:
        if stream.principal.role == "player":
            # The token may have been revoked before the subscription began.
            authentication.reauthenticate_player(stream.principal)
        yield from filterfalse(
            lambda item: stream.feed.ended and item[0] == stream.after and not item[1].get("reset"),
            stream.feed.read_updates([RESYNC]),
        )
        try:
            yield from _stream_updates(subscription, stream)
        except SergeantError:
            return


def _stream_updates(subscription: Subscription, stream: Stream) -> Iterator[StreamItem | None]:
    principal, feed, keep_alive = stream.principal, stream.feed, stream.keep_alive or _get_default_interval
    keep_alive_at, has_changes = time.monotonic() + KEEP_ALIVE_INTERVAL_S, True
    while not (feed.ended or pubsub.is_closing()):
        try:
            if has_changes and stream.min_interval_s:
                time.sleep(stream.min_interval_s)
            keep_alive_at = min(keep_alive_at, time.monotonic() + keep_alive(has_changes))
            messages = subscription.wait_until(keep_alive_at)
            has_changes = bool(messages)
            if messages:
                yield from feed.read_updates(messages)
        except StorageUnavailableError:
            subscription.request_resync()
            time.sleep(RETRY_DELAY_S)
        if time.monotonic() >= keep_alive_at:
            yield None
            keep_alive_at = time.monotonic() + KEEP_ALIVE_INTERVAL_S
            if principal.role == "player":
                presence.mark_active(principal.player.id)


def _get_default_interval(has_changes: bool) -> float:
    return KEEP_ALIVE_INTERVAL_S
