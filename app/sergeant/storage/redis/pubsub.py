"""Delivers published messages to subscribers, over one connection per server and process.

Delivery isn't guaranteed. When messages may have been lost, the subscriber gets `RESYNC` and must read the state again.
"""

import threading
import time
from collections.abc import Iterable, Sequence
from queue import Empty, SimpleQueue
from typing import Self

from redis.exceptions import MovedError, RedisError
from redis.exceptions import TimeoutError as RedisTimeoutError

from sergeant.storage.redis.database import StorageUnavailableError, convert_error, get_topology
from sergeant.storage.redis.node import TIMEOUT_S, Command, Node, send_commands
from sergeant.storage.redis.shards import SHARDS, get_key_shard

type Message = tuple[str, bytes]
"""A channel and what was published on it."""

RESYNC: Message = ("", b"")
"""Replaces any number of missed messages on any of a subscriber's channels."""

_MAX_QUEUED_MESSAGES = 32
# Long polls resubscribe to the same channels, so a channel without subscribers isn't unsubscribed at once.
_IDLE_CHANNEL_TTL_S = 20.0
_MAX_REDIRECTIONS = 10
_REDIRECTION_DELAY_S = 0.02
# A delivery may serialize an update, so a long run of them must let the event loop serve requests.
_DELIVERIES_PER_SLICE = 500
_PAUSE_S = 0.0001

_listeners: dict[Node, _Listener] = {}
_connect_lock = threading.Lock()
_subscribers: set[Subscriber] = set()
_closing = False


class Subscriber:
    """A subscription to `channels`. Enter it, read, then `wait`: no change in between is missed."""

    __slots__ = ("_channel_listeners", "_overflowed", "_queue", "channels")

    def __init__(self, channels: Iterable[str]) -> None:
        self.channels = tuple(channels)
        self._queue: SimpleQueue[Message] = SimpleQueue()
        self._channel_listeners: dict[str, _Listener] = {}
        self._overflowed = False

    def __enter__(self) -> Self:
        try:
            self._subscribe()
        except BaseException:
            self.__exit__()
            raise
        _subscribers.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        for channel, listener in self._channel_listeners.items():
            listener.remove(channel, self)
        self._channel_listeners.clear()
        _subscribers.discard(self)

    def wait(self, timeout_s: float) -> list[Message]:
        """Return the queued messages, waiting up to `timeout_s` for the first.

        Raises StorageUnavailableError if resubscribing fails, and may then be called again.
        """
        try:
            messages = [self._queue.get(block=timeout_s > 0, timeout=max(0.0, timeout_s))]
        except Empty:
            return []
        while not self._queue.empty():
            messages.append(self._queue.get())
        if self._overflowed or RESYNC in messages:
            self._overflowed = False
            try:
                self._subscribe()
            except StorageUnavailableError:
                self.deliver(RESYNC)
                raise
            return [RESYNC]
        return messages

    def deliver(self, message: Message) -> None:
        """Queue `message`. When the queue is full, the next `wait` returns `[RESYNC]` instead."""
        # A slow reader falls behind in the log, not in this process's memory.
        if self._queue.qsize() < _MAX_QUEUED_MESSAGES:
            self._queue.put(message)
        else:
            self._overflowed = True

    def _subscribe(self, attempt: int = 1) -> None:
        try:
            owners, pending = get_topology().get_owners(), []
            for channel in self.channels:
                if channel not in self._channel_listeners or self._channel_listeners[channel].closed:
                    listener = self._channel_listeners[channel] = _get_listener(owners[get_key_shard(channel)])
                    pending.append((listener, listener.add(channel, self)))
            for listener, subscription in pending:
                listener.wait_for_confirmation(subscription)
        except RedisError as error:
            if not isinstance(error, _SlotMovedError) or attempt == _MAX_REDIRECTIONS:
                raise convert_error(error) from error
            time.sleep(_REDIRECTION_DELAY_S * attempt)
            get_topology().invalidate_layout()
            self._subscribe(attempt + 1)


def count_subscribers() -> int:
    """Return the number of streams and long polls that this process has open."""
    return len(_subscribers)


def list_notified_shards(messages: list[Message]) -> Sequence[int]:
    """Return the shards on which `messages` may indicate a change."""
    return SHARDS if RESYNC in messages else list({get_key_shard(channel) for channel, _ in messages})


def is_closing() -> bool:
    """Return whether this process is shutting down, so that streams and long polls should end."""
    return _closing


def close_subscribers() -> None:
    """Make `is_closing` true, and interrupt every subscriber's wait."""
    global _closing
    _closing = True
    for subscriber in list(_subscribers):
        subscriber.deliver(RESYNC)


class _SlotMovedError(RedisError):
    """A channel's slot has moved to another server of the Cluster."""


class _Subscription:
    __slots__ = ("confirmed", "idle_since", "subscribers")

    def __init__(self) -> None:
        self.subscribers: set[Subscriber] = set()
        self.idle_since = 0.0
        self.confirmed: threading.Event | None = threading.Event()


class _Listener:
    """One subscribing connection. Any error closes it, and its subscribers then open another."""

    def __init__(self, node: Node) -> None:
        self.closed = False
        self._slot_moved = False
        self._delivery_count = 0
        self._suffix = get_topology().channel_suffix
        self._subscriptions: dict[str, _Subscription] = {}
        self._send_lock = threading.RLock()
        self._connection = node.new_connection()
        self._connection.connect()
        threading.Thread(target=self._listen, daemon=True).start()

    def add(self, channel: str, subscriber: Subscriber) -> _Subscription:
        with self._send_lock:
            subscription = self._subscriptions.get(channel)
            if subscription is None:
                subscription = self._subscriptions[channel] = _Subscription()
                self._send(("SSUBSCRIBE", channel + self._suffix))
            subscription.subscribers.add(subscriber)
        return subscription

    def wait_for_confirmation(self, subscription: _Subscription) -> None:
        confirmed = subscription.confirmed
        if not self.closed and confirmed is not None and not confirmed.wait(TIMEOUT_S):
            self._close()
        if self.closed:
            raise self._build_closed_error()

    def remove(self, channel: str, subscriber: Subscriber) -> None:
        if subscription := self._subscriptions.get(channel):
            subscription.subscribers.discard(subscriber)
            subscription.idle_since = time.monotonic()

    def _listen(self) -> None:
        ping_pending, cleanup_at = False, time.monotonic() + _IDLE_CHANNEL_TTL_S
        try:
            while not self.closed:
                try:
                    self._handle_reply(self._connection.read_response(disconnect_on_error=False))
                    ping_pending = False
                except RedisTimeoutError:
                    if ping_pending:
                        raise
                    self._send(("PING",))
                    ping_pending = True
                if time.monotonic() > cleanup_at:
                    self._unsubscribe_idle_channels()
                    cleanup_at = time.monotonic() + _IDLE_CHANNEL_TTL_S
        except RedisError as error:
            self._slot_moved = isinstance(error, MovedError | _SlotMovedError)
            get_topology().invalidate_layout()
        finally:
            self._close()
            self._connection.disconnect()

    def _handle_reply(self, reply: list[bytes]) -> None:
        reply_type = reply[0]
        if reply_type not in (b"smessage", b"ssubscribe", b"sunsubscribe"):
            return
        channel = reply[1].decode().removesuffix(self._suffix)
        subscription = self._subscriptions.get(channel)
        if subscription is None:
            return
        if reply_type == b"smessage":
            message = channel, reply[2]
            for subscriber in tuple(subscription.subscribers):
                subscriber.deliver(message)
                self._delivery_count += 1
                if not self._delivery_count % _DELIVERIES_PER_SLICE:
                    time.sleep(_PAUSE_S)
        elif reply_type == b"ssubscribe" and subscription.confirmed:
            subscription.confirmed.set()
            subscription.confirmed = None
        elif reply_type == b"sunsubscribe" and not subscription.confirmed:
            raise _SlotMovedError

    def _unsubscribe_idle_channels(self) -> None:
        stale_before = time.monotonic() - _IDLE_CHANNEL_TTL_S
        with self._send_lock:
            stale = [
                channel
                for channel, subscription in self._subscriptions.items()
                if not subscription.subscribers and subscription.idle_since < stale_before
            ]
            for channel in stale:
                del self._subscriptions[channel]
            self._send(*(("SUNSUBSCRIBE", channel + self._suffix) for channel in stale))

    def _send(self, *commands: Command) -> None:
        with self._send_lock:
            try:
                if self.closed:
                    raise self._build_closed_error()
                send_commands(self._connection, commands)
            except RedisError:
                self._close()
                raise

    def _build_closed_error(self) -> RedisError:
        return _SlotMovedError() if self._slot_moved else RedisError("The subscribing connection failed or timed out.")

    def _close(self) -> None:
        if self.closed:
            return
        self.closed = True
        for subscription in list(self._subscriptions.values()):
            if confirmed := subscription.confirmed:
                confirmed.set()
            for subscriber in list(subscription.subscribers):
                subscriber.deliver(RESYNC)


def _get_listener(node: Node) -> _Listener:
    listener = _listeners.get(node)
    if listener is None or listener.closed:
        # Don't queue for long behind another's attempt: while Redis is away, each takes a full timeout.
        if not _connect_lock.acquire(timeout=TIMEOUT_S):
            raise RedisTimeoutError("Redis isn't accepting connections.")
        try:
            listener = _listeners.get(node)
            if listener is None or listener.closed:
                listener = _listeners[node] = _Listener(node)
        finally:
            _connect_lock.release()
    return listener
