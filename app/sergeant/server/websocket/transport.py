"""One WebSocket connection: its handshake, frames, pings and send buffer."""

import logging
import os
import socket
from collections.abc import Callable, Iterator
from typing import Any

import gevent
from gevent.event import Event
from websockets.datastructures import Headers
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from sergeant.api.inputs import MAX_BODY_BYTES
from sergeant.realtime.streams import KEEP_ALIVE_INTERVAL_S
from sergeant.server import unparsed
from sergeant.server.connections import shut_down_socket

MAX_UNANSWERED_PINGS = 3

_MAX_BUFFERED_BYTES = 64 * 1024
_PARSE_BYTES = 256
"""Input is parsed in slices of this size, which bounds the frames that are parsed before any is charged."""
_CLOSE_TIMEOUT_S = 1

# The library's debug lines contain frames, and so tokens and hidden cards.
_library_logger = logging.getLogger("websockets.server")
_library_logger.setLevel(logging.WARNING)

_read_buffer = bytearray(16 * 1024)
_unflushed: list[Transport] = []


def accept_handshake(request: Any, client: socket.socket) -> bool:
    """Answer gunicorn's `request` with 101 and return True, or with a problem if it isn't a valid handshake."""
    if request.query:
        unparsed.write_error(client, 422, "", "This path takes no query parameters. Send a token in `authenticate`")
        return False
    protocol = ServerProtocol(logger=_library_logger)
    version = "HTTP/{}.{}".format(*request.version)
    # The library rejects some values that gunicorn accepts, so it gets only the headers that it reads.
    headers = Headers()
    for name, value in request.headers:
        if name.startswith(("SEC-WEBSOCKET-", "CONNECTION", "UPGRADE")) and value.isascii() and value.isprintable():
            headers[name] = value
    response = protocol.accept(Request(request.path, headers, request.method, version))
    if protocol.handshake_exc:
        status = response.status_code if response.status_code < 500 else 400
        unparsed.write_error(client, status, "", f"This path takes a WebSocket handshake: {protocol.handshake_exc}")
        return False
    client.sendall(response.serialize())
    return True


def build_text_frame(text: bytes) -> bytes:
    """Return the frame of a message of UTF-8 `text`, which is the same for every connection."""
    length = len(text)
    # The library's general serializer is slow, and nearly every message has one of two short headers.
    if length < 126:
        return b"\x81%c%b" % (length, text)
    if length < 2**16:
        return b"\x81\x7e%b%b" % (length.to_bytes(2), text)
    return Frame(Opcode.TEXT, text).serialize(mask=False)


class Transport:
    """An open connection. One greenlet reads it, and any may send without blocking.

    Senders must call `wait_until_writable` before they produce more, which bounds the memory of a slow reader.
    `on_ping` is called in the event loop at each ping, and must not block.
    """

    __slots__ = (
        "_buffer",
        "_descriptor",
        "_drained",
        "_loop",
        "_on_ping",
        "_protocol",
        "_socket",
        "_timer",
        "_unanswered_ping_count",
        "_write_watcher",
        "is_open",
        "is_pong_expected",
        "is_writable",
    )

    def __init__(self, client: socket.socket, on_ping: Callable[[], None]) -> None:
        self._socket, self._descriptor, self._on_ping = client, client.fileno(), on_ping
        self._protocol = ServerProtocol(state=State.OPEN, max_size=MAX_BODY_BYTES, logger=_library_logger)
        self._loop = gevent.get_hub().loop
        self._buffer = b""
        self._write_watcher = self._loop.io(self._descriptor, 2)
        self._drained: Event | None = None
        """Set only while the buffer is full."""
        self._unanswered_ping_count = 0
        self.is_open = self.is_writable = True
        self.is_pong_expected = False
        self._timer = self._loop.timer(KEEP_ALIVE_INTERVAL_S, KEEP_ALIVE_INTERVAL_S)
        self._timer.start(self._send_ping)

    def iterate_frames(self, data: bytes | bytearray) -> Iterator[Frame]:
        """Yield the frames in `data` and those that arrive, until the connection ends."""
        protocol, hub = self._protocol, gevent.get_hub()
        with self._loop.io(self._descriptor, 1) as watcher:
            while True:
                for offset in range(0, len(data), _PARSE_BYTES):
                    protocol.receive_data(data[offset : offset + _PARSE_BYTES])
                    for frame in protocol.events_received():
                        if self._drained:
                            self.wait_until_writable()
                        if self.is_open and isinstance(frame, Frame):
                            yield frame
                    if protocol.writes:
                        self._send_protocol_data()
                hub.wait(watcher)
                try:
                    if not (data := _read_buffer[: os.readinto(self._descriptor, _read_buffer)]):
                        return
                except BlockingIOError:
                    data = b""
                except OSError:
                    return
                self._unanswered_ping_count = 0

    def send_text(self, text: bytes) -> None:
        """Queue a message of UTF-8 `text`. It is dropped if the connection is closing."""
        self.send_frame(build_text_frame(text))

    def send_frame(self, frame: bytes) -> None:
        """Like `send_text`, for the result of `build_text_frame`."""
        if not self.is_open:
            return
        if not self._buffer:
            # Flushing later in this iteration of the event loop lets a connection's messages share a system call.
            if not _unflushed:
                self._loop.run_callback(_flush_transports)
            _unflushed.append(self)
        self._buffer += frame
        if len(self._buffer) > _MAX_BUFFERED_BYTES and self.is_writable:
            self.is_writable, self._drained = False, Event()

    def wait_until_writable(self) -> None:
        """Wait until the send buffer has room, or the connection ends."""
        while self._drained:
            self._drained.wait()

    def close(self, code: CloseCode, reason: str) -> None:
        """Start the closing handshake, after the queued messages. The reader ends within `_CLOSE_TIMEOUT_S`."""
        if self.is_open and self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
        self._send_protocol_data()

    def abort(self) -> None:
        """Drop the connection and what is queued, and make the reader end."""
        self.is_open = False
        self._timer.stop()
        self._buffer = b""
        self._finish_flush()
        shut_down_socket(self._socket)

    def flush(self) -> None:
        """Write as much as the kernel accepts, and the rest when it has room."""
        if not self._buffer:
            return
        try:
            self._buffer = self._buffer[os.write(self._descriptor, self._buffer) :]
        except BlockingIOError:
            pass
        except OSError:
            self.abort()
            return
        if self._buffer:
            if not self._write_watcher.active:
                self._write_watcher.start(self.flush)
        elif self._write_watcher.active or self._drained or not self.is_open:
            self._finish_flush()

    def _finish_flush(self) -> None:
        self._write_watcher.stop()
        if drained := self._drained:
            self.is_writable, self._drained = True, None
            drained.set()
        if self._protocol.eof_sent:
            shut_down_socket(self._socket, socket.SHUT_WR)

    def _send_protocol_data(self) -> None:
        if data := b"".join(self._protocol.data_to_send()):
            self.send_frame(data)
        elif not self._buffer:
            self._finish_flush()
        if self.is_open and self._protocol.state is not State.OPEN:
            self.is_open = False
            self._timer.stop()
            self._timer = self._loop.timer(_CLOSE_TIMEOUT_S)
            self._timer.start(self.abort)

    def _send_ping(self) -> None:
        if self._unanswered_ping_count >= MAX_UNANSWERED_PINGS:
            self.abort()
            return
        self._unanswered_ping_count += 1
        self.is_pong_expected = True
        self._protocol.send_ping(b"")
        self._send_protocol_data()
        self._on_ping()


def _flush_transports() -> None:
    transports = _unflushed.copy()
    _unflushed.clear()
    for transport in transports:
        transport.flush()
