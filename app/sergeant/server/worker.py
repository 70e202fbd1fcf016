"""gunicorn's gevent worker, with limits on what one client's connections can take from the others.

gunicorn's master imports this before gevent patches the standard library, so it imports little of the application.
"""

import errno
import socket
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication

import gevent
from gunicorn.http import wsgi
from gunicorn.http.body import ChunkedReader
from gunicorn.workers.ggevent import GeventWorker

from sergeant.server.response_socket import ResponseSocket

_SOCKET_PATH = "/v1/socket"
_MAX_CHUNKS = 500
_MAX_LINGER_BYTES = 2 * 1024 * 1024
_LINGER_TIMEOUT_S = 1
_EVICTION_THRESHOLD = 0.9
"""The fraction of the connection limit above which each new connection evicts another."""


class Worker(GeventWorker):  # type: ignore[misc]
    wsgi: WSGIApplication

    def run(self) -> None:
        from sergeant.api.inputs import MAX_BODY_BYTES
        from sergeant.runtime.descriptors import get_connection_limit
        from sergeant.server.connections import ConnectionTable
        from sergeant.server.pacing import wrap_with_pacing

        # gunicorn looks up two dozen settings for each request, through a slow `__getattr__`.
        self.cfg.__dict__.update({name: setting.get() for name, setting in self.cfg.settings.items()})
        self.worker_connections = get_connection_limit()
        self._connections = ConnectionTable(int(self.worker_connections * _EVICTION_THRESHOLD))
        self._max_body_bytes = MAX_BODY_BYTES
        self._loop = gevent.get_hub().loop
        self.wsgi = wrap_with_pacing(self.wsgi, lambda: self._loop.iteration)
        super().run()

    def handle(self, listener: socket.socket, client: socket.socket, address: Any) -> None:
        self._connections.add(client, address[0])
        try:
            super().handle(listener, client, address)
        finally:
            self._connections.remove(client)

    def handle_request(self, listener_name: Any, request: Any, client: socket.socket, address: Any) -> None:
        if request.path == _SOCKET_PATH and request.method != "OPTIONS":
            self._serve_socket(listener_name, request, client, address)
            raise StopIteration  # gunicorn's signal to close the connection.

        # gunicorn would read all of an unread body to reach the next request.
        reader, is_too_large = request.body.reader, False
        if isinstance(reader, ChunkedReader):
            reader.parser = _limit_chunks(reader.parser, 2 * self._max_body_bytes)
        elif is_too_large := reader.length > self._max_body_bytes:
            request.force_close()

        connection = self._connections[client]
        self._connections.mark_used(connection)
        if connection.loop_iteration == self._loop.iteration:
            # Pipelined requests that need no I/O would otherwise never return to the event loop.
            gevent.sleep(0.001)
        response_socket = ResponseSocket(client)
        try:
            super().handle_request(listener_name, request, response_socket, address)
        finally:
            response_socket.flush()
            connection.loop_iteration = self._loop.iteration
            self._connections.mark_used(connection)
            if is_too_large:
                _linger(client)

    def _serve_socket(self, listener_name: Any, request: Any, client: socket.socket, address: Any) -> None:
        from sergeant.server.websocket.session import Session
        from sergeant.server.websocket.transport import accept_handshake

        if accept_handshake(request, client):
            environ = wsgi.create(request, client, address, listener_name, self.cfg)[1]
            session = Session(client, self._connections[client], environ)
            authorization = environ.get("HTTP_AUTHORIZATION")
            del environ
            with suppress(gevent.GreenletExit):
                session.serve(request.unreader.take_buffered(), authorization)


def _limit_chunks(chunks: Iterator[bytes], max_bytes: int) -> Iterator[bytes]:
    for count, chunk in enumerate(chunks):
        if count >= _MAX_CHUNKS or max_bytes < 0:
            raise OSError(errno.ECONNRESET, "The chunked body exceeds its limits.")
        max_bytes -= len(chunk)
        yield chunk


def _linger(client: socket.socket) -> None:
    """Give the client time to read the response, since closing a socket that has unread data resets it."""
    with suppress(OSError), gevent.Timeout(_LINGER_TIMEOUT_S, False):
        client.shutdown(socket.SHUT_WR)
        remaining_bytes = _MAX_LINGER_BYTES
        while remaining_bytes > 0:
            if not (data := client.recv(remaining_bytes)):
                return
            remaining_bytes -= len(data)
        gevent.sleep(_LINGER_TIMEOUT_S)
