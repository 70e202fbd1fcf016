"""Sends one stream on a socket. It has a greenlet only while it has to read storage or wait."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import gevent

from sergeant.realtime import stream_limits
from sergeant.realtime.streams import RETRY_DELAY_S, Stream, StreamItem
from sergeant.runtime.client_queues import ClientQueues
from sergeant.runtime.request_limits import BYTES_PER_COST_UNIT, RequestScope, current_request
from sergeant.server.websocket import messages
from sergeant.server.websocket.messages import RequestId
from sergeant.server.websocket.transport import build_text_frame
from sergeant.storage.redis import pubsub
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.pubsub import RESYNC, Message, Subscriber

if TYPE_CHECKING:
    from sergeant.server.websocket.session import Session

_page_reads = ClientQueues(1)
_latest_frame: tuple[bytes, object, bytes] = b"", None, b""


class Subscription(Subscriber):
    """The subscription of `session` to the channel `name`. Its reads are charged to `scope`."""

    __slots__ = (
        "_is_closed",
        "_is_reading",
        "_keep_alive_timer",
        "_name",
        "_prefix",
        "_scope",
        "_session",
        "_stream",
    )

    def __init__(self, session: Session, name: str, stream: Stream, scope: RequestScope) -> None:
        super().__init__(stream.channels)
        self._session, self._name, self._stream, self._scope = session, name, stream, scope
        self._prefix = messages.encode_json({"type": "update", "channel": name})[:-1] + b","
        self._is_reading, self._is_closed = True, False
        self._keep_alive_timer = None

    def open(self, request_id: RequestId) -> None:
        """Send the first update, and the rest as they come. Raises as the feed and `acquire_subscription` do."""
        stream_limits.acquire_subscription(self._scope.address, self._scope.player_id)
        self._session.subscriptions[self._name] = self
        try:
            self.__enter__()
            items = iter(self._stream.feed.read_updates([RESYNC]))
            self._send_read_update(next(items)[1], request_id)
        except BaseException:
            self.close()
            raise
        if not self._is_closed:
            gevent.spawn(self._send_updates, self._iterate_in_turn(items))

    def close(self) -> None:
        """Send nothing more. It may be called again."""
        if self._is_closed:
            return
        self._is_closed = True
        del self._session.subscriptions[self._name]
        stream_limits.release_subscription(self._scope.address, self._scope.player_id)
        self.__exit__()
        if self._keep_alive_timer:
            self._keep_alive_timer.stop()

    def deliver(self, message: Message) -> None:
        session = self._session
        if not self._is_reading and session.transport.is_writable and session.caller.is_verified:
            try:
                if update := self._stream.feed.convert_message(message):
                    self._send_update(update)
                    return
            except Exception:
                message = RESYNC  # The same error then ends this subscription, rather than the process's listener.
        super().deliver(message)
        self._start_reading()

    def _iterate_in_turn(self, items: Iterator[StreamItem]) -> Iterator[StreamItem]:
        """Yield the rest of the first read, which may be many pages. A client reads one such page at a time."""
        client_id = self._scope.player_id or self._scope.address
        while True:
            _page_reads.acquire(client_id, 1)
            try:
                item = None if self._is_closed else next(items, None)
            finally:
                _page_reads.release(client_id, 1)
            if item is None:
                return
            yield item

    def _start_reading(self) -> None:
        if not self._is_reading:
            self._is_reading = True
            gevent.spawn(self._send_updates, iter(()))

    def _send_updates(self, items: Iterator[StreamItem]) -> None:
        """Send the rest of `items`, and then the updates for the queued messages until there are none."""
        current_request.set(self._scope)
        has_changes = self._keep_alive_timer is None
        while not (self._is_closed or pubsub.is_closing()):
            try:
                self._send_items(items)
                self._schedule_keep_alive(has_changes)
                if self._is_closed or not (queued_messages := self.wait(0)):
                    break
                self._session.caller.verify_token()
                items, has_changes = iter(self._stream.feed.read_updates(queued_messages)), True
            except StorageUnavailableError:
                items = iter(())
                self.deliver(RESYNC)
                gevent.sleep(RETRY_DELAY_S)
            except Exception as error:
                if not self._is_closed:
                    self.close()
                    self._session.send_error(error, None, channel=self._name)
        self._is_reading = False
        if self._is_closed:
            self.__exit__()  # A wait that was in progress may have subscribed again.

    def _send_items(self, items: Iterator[StreamItem]) -> None:
        while True:
            with self._session.read_permits:
                self._session.transport.wait_until_writable()
                if self._is_closed or not (item := next(items, None)):
                    break
                self._send_read_update(item[1])
        if self._stream.min_interval_s:
            gevent.sleep(self._stream.min_interval_s)

    def _schedule_keep_alive(self, has_changes: bool) -> None:
        if self._stream.keep_alive and not self._is_closed:
            delay_s = self._stream.keep_alive(has_changes)
            if self._keep_alive_timer:
                self._keep_alive_timer.stop()
            self._keep_alive_timer = timer = gevent.get_hub().loop.timer(delay_s)
            timer.start(self._start_reading)

    def _send_read_update(self, update: Mapping[str, object], request_id: RequestId = None) -> None:
        """Send an update that was read from storage, and charge its size as that of a response."""
        self._scope.charge(self._send_update(update, request_id) // BYTES_PER_COST_UNIT)

    def _send_update(self, update: Mapping[str, object], request_id: RequestId = None) -> int:
        """Send `update` unless the subscription is closed, and return the number of bytes."""
        global _latest_frame
        if self._is_closed:
            return 0
        if "id" in update:
            # In a message, `id` is always a request's. The channel names the resource.
            update = {name: value for name, value in update.items() if name != "id"}
        if request_id is not None:
            update = {"id": request_id, **update}
        if self._stream.feed.ended:
            update = {**update, "ended": True}
            self.close()
        # A change usually gives several of a channel's subscribers the same update.
        if self._prefix != _latest_frame[0] or update != _latest_frame[1]:
            _latest_frame = self._prefix, update, build_text_frame(self._prefix + messages.encode_json(update)[1:])
        self._session.transport.send_frame(_latest_frame[2])
        return len(_latest_frame[2])
