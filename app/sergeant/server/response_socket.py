"""A client's socket as gunicorn writes one response to it, with one system call for the head and the first chunk."""

import os
import socket
from typing import Any


class ResponseSocket:
    """Holds the first `sendall`, which is the response's head, until the next write or `flush`."""

    __slots__ = ("_head", "_socket")

    def __init__(self, client: socket.socket) -> None:
        self._socket = client
        self._head: bytes | None = None

    def __getattr__(self, name: str) -> Any:
        self.flush()
        return getattr(self._socket, name)

    def sendall(self, data: bytes) -> None:
        """Send `data`, waiting while the kernel's buffer is full. Raises OSError."""
        if self._head is None:
            self._head = data
            return
        data, self._head = self._head + data, b""
        try:
            # gevent's own `sendall` costs more than the write, and is needed only to wait.
            sent_count = os.write(self._socket.fileno(), data)
        except BlockingIOError:
            sent_count = 0
        if sent_count < len(data):
            self._socket.sendall(memoryview(data)[sent_count:])

    def flush(self) -> None:
        """Send the head if it is still held."""
        if self._head:
            self.sendall(b"")
