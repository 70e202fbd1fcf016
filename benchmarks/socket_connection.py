"""A minimal WebSocket client, so that generating load takes little CPU."""

import asyncio
import struct
from collections.abc import Callable
from typing import Any, Self, cast

from msgspec import json

from benchmarks.connection import HOST

_HANDSHAKE = (
    f"GET /v1/socket HTTP/1.1\r\nHost: {HOST}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
).encode()
_TEXT, _PING, _PONG = 0x81, 0x89, 0x8A


class SocketConnection(asyncio.Protocol):
    """One loopback socket. `on_message` gets each message, and what it raises fails `closed`."""

    def __init__(self) -> None:
        self.on_message: Callable[[bytes], object] = lambda _: None
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._buffer, self._is_upgraded = b"", False

    @classmethod
    async def open(cls, port: int, token: str | None = None) -> Self:
        """Return a connection, authenticated if there is a `token`. Raises RuntimeError if that is refused."""
        _, connection = await asyncio.get_running_loop().create_connection(cls, HOST, port)
        reply = await connection.request({"type": "authenticate", "token": token} if token else {"type": "ping"})
        if json.decode(reply)["type"] != "ok":
            raise RuntimeError(reply.decode())
        return connection

    async def request(self, message: object) -> bytes:
        """Send `message`, and return the next message that arrives. Raises ConnectionError if none does."""
        reply: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self.on_message = lambda data: None if reply.done() else reply.set_result(data)
        self.send(message)
        futures: list[asyncio.Future[Any]] = [reply, self.closed]
        await asyncio.wait(futures, return_when=asyncio.FIRST_COMPLETED)
        if not reply.done():
            raise ConnectionError("The socket closed.")
        return reply.result()

    def send(self, message: object) -> None:
        self._send_frame(_TEXT, json.encode(message))

    def close(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._transport.write(_HANDSHAKE)

    def connection_lost(self, error: Exception | None) -> None:
        if not self.closed.done():
            self.closed.set_result(None)

    def data_received(self, data: bytes) -> None:
        buffer, offset = self._buffer + data, 0
        if not self._is_upgraded:
            self._is_upgraded, offset = True, buffer.index(b"\r\n\r\n") + 4
        while offset + 2 <= len(buffer):
            length, start = buffer[offset + 1], offset + 2
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(buffer[offset + 2 : start])
            if start + length > len(buffer):
                break
            if buffer[offset] == _PING:
                self._send_frame(_PONG, b"")
            elif buffer[offset] == _TEXT and not self.closed.done():
                try:
                    self.on_message(buffer[start : start + length])
                except Exception as error:
                    self.closed.set_exception(error)
            offset = start + length
        self._buffer = buffer[offset:]

    def _send_frame(self, first_byte: int, payload: bytes) -> None:
        # The masking key is zero, which leaves the payload as it is. The server still applies it.
        if len(payload) < 126:
            header = struct.pack("!BB4x", first_byte, 0x80 | len(payload))
        else:
            header = struct.pack("!BBH4x", first_byte, 0x80 | 126, len(payload))
        self._transport.write(header + payload)
