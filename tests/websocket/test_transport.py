"""The transport's frames and timers, within one process."""

import socket

import gevent
import pytest
from websockets.frames import Frame, Opcode

from sergeant.server.websocket import transport

PING_FRAME = b"\x89\x00"


@pytest.mark.parametrize("length", [0, 125, 126, 2**16 - 1, 2**16])
def test_a_text_frame_is_what_the_library_builds(length):
    text = b"x" * length

    assert transport.build_text_frame(text) == Frame(Opcode.TEXT, text).serialize(mask=False)


def test_a_connection_that_answers_no_ping_is_dropped(monkeypatch):
    monkeypatch.setattr(transport, "KEEP_ALIVE_INTERVAL_S", 0.01)
    server_end, client_end = socket.socketpair()

    with server_end, client_end, gevent.Timeout(30):
        server_end.setblocking(False)
        assert list(transport.Transport(server_end, lambda: None).iterate_frames(b"")) == []
        assert client_end.recv(100) == PING_FRAME * transport.MAX_UNANSWERED_PINGS
