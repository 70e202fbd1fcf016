"""A minimal HTTP/1.1 client, so that generating load takes little CPU."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Self

from msgspec import json

HOST = "127.0.0.1"


class Connection:
    """One keep-alive loopback connection, authenticated as one player."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, token: str | None) -> None:
        self._reader, self._writer = reader, writer
        self._headers = f"Host: {HOST}\r\n" + (f"Authorization: Bearer {token}\r\n" if token else "")

    @classmethod
    async def open(cls, port: int, token: str | None = None) -> Self:
        return cls(*await asyncio.open_connection(HOST, port, limit=2**20), token)

    def close(self) -> None:
        self._writer.close()

    async def request(self, method: str, path: str, body: object = None, response_type: Any = Any) -> Any:
        """Return the JSON body decoded as `response_type`. Raises RuntimeError unless the status is 2xx."""
        status, data = await self.send(method, path, b"" if body is None else json.encode(body))
        if status >= 300:
            raise RuntimeError(f"{method} {path}: {data.decode()}")
        return json.decode(data, type=response_type)

    async def send(self, method: str, path: str, payload: bytes = b"") -> tuple[int, bytes]:
        """Return the status and the body, whatever they are. A response with no Content-Length is left unread."""
        return await self.send_raw(self._build_request(method, path, payload))

    async def send_raw(self, request: bytes) -> tuple[int, bytes]:
        """Like `send`, for the bytes of a whole request."""
        self._writer.write(request)
        headers = await self._reader.readuntil(b"\r\n\r\n")
        content_length = int(headers.partition(b"Content-Length: ")[2].partition(b"\r")[0] or 0)
        return int(headers[9:12]), await self._reader.readexactly(content_length)

    async def stream(self, path: str, message_type: Any) -> AsyncIterator[Any]:
        """Yield each server-sent event's data as `message_type`. Assumes one event per HTTP chunk."""
        self._writer.write(self._build_request("GET", path, b""))
        headers = await self._reader.readuntil(b"\r\n\r\n")
        if not headers.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"GET {path}: {headers.decode()}")
        while size := int(await self._reader.readline(), 16):
            chunk = await self._reader.readexactly(size + 2)
            if data := chunk.partition(b"data: ")[2]:
                yield json.decode(data, type=message_type)
        await self._reader.readline()

    def _build_request(self, method: str, path: str, payload: bytes) -> bytes:
        content_length = f"Content-Type: application/json\r\nContent-Length: {len(payload)}\r\n" if payload else ""
        return f"{method} {path} HTTP/1.1\r\n{self._headers}{content_length}\r\n".encode() + payload
