"""Streams and connections, in a web process that has few file descriptors."""

import socket
from collections import Counter
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support import Deployment, assert_status, parse_problem, play_to_end, wait_until
from tests.support.socket_client import get_channel, open_socket, parse_error
from tests.support.waiting import DEFAULT_TIMEOUT_S

OPEN_FILES_LIMIT = 256
CONNECTION_COUNT = OPEN_FILES_LIMIT + 100
MAX_STREAMS = 144
SOCKET_HANDSHAKE = (
    "GET /v1/socket HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


@pytest.fixture
def deployment(tmp_path):
    deployment = Deployment(tmp_path, workers=(), trusted_proxies=1)
    web = deployment["web"]
    web.command = ["sh", "-c", f'ulimit -n {OPEN_FILES_LIMIT}; exec "$@"', "sh", *web.command]
    with deployment:
        yield deployment


@pytest.fixture
def connect(deployment):
    """A function that opens a connection, sends some text, and leaves it open until the test ends."""
    with ExitStack() as stack:

        def connect(text=""):
            address = "127.0.0.1", urlsplit(deployment.url).port
            connection = stack.enter_context(socket.create_connection(address, DEFAULT_TIMEOUT_S))
            connection.sendall(text.encode())
            return connection

        yield connect


def open_stream(connect, address, token=None):
    """Return the status of a new stream from `address`."""
    headers = f"Host: localhost\r\nX-Forwarded-For: {address}\r\n"
    headers += f"Authorization: Bearer {token}\r\n" if token else ""
    return int(connect(f"GET /v1/rooms/main/stream HTTP/1.1\r\n{headers}\r\n").recv(12)[-3:])


def assert_a_match_is_playable(deployment):
    table, players = deployment.create_seated_table(max_deals=1)
    with players[0].open_stream(f"/v1/tables/{table['id']}/stream") as stream:
        assert play_to_end(table, *players)["result"]["reason"] != "timeout"
        assert list(stream)[-1].data["table"]["status"] == "finished"


def test_anonymous_streams_leave_streams_and_descriptors_for_players(deployment, connect):
    statuses = Counter(open_stream(connect, "192.0.2.1") for _ in range(CONNECTION_COUNT))
    assert statuses == {200: MAX_STREAMS // 4, 429: CONNECTION_COUNT - MAX_STREAMS // 4}

    statuses = Counter(open_stream(connect, f"198.51.100.{index}") for index in range(100))
    assert statuses == {200: MAX_STREAMS // 4, 503: 100 - MAX_STREAMS // 4}

    assert_a_match_is_playable(deployment)
    admin = deployment.create_admin_client()
    wait_until(lambda: admin.get("/v1/admin/stats").json()["open_streams"] == MAX_STREAMS // 2)


def test_with_every_stream_taken_a_long_poll_still_returns_an_open_turn(deployment, connect):
    table, players = deployment.create_seated_table()
    tokens = [deployment.create_guest().token for _ in range(4)]
    for index, token in enumerate(tokens):
        statuses = Counter(open_stream(connect, f"192.0.2.{index // 3}", token) for _ in range(MAX_STREAMS // 4 + 1))
        assert statuses == {200: MAX_STREAMS // 4, 429: 1}
        if index == 2:
            assert open_stream(connect, "192.0.2.0", tokens[3]) == 429

    mover, other = players[table["waiting_for"][0]], players[table["waiting_for"][0] - 1]

    assert len(assert_status(mover.post("/v1/turns", json={"wait": 5}))["tables"]) == 1
    assert parse_problem(other.post("/v1/turns", json={"wait": 5})) == (503, "unavailable")


def test_sockets_count_as_streams_once_they_authenticate_or_subscribe_and_are_evicted_until_then(deployment, connect):
    table, players = deployment.create_seated_table()
    anonymous = deployment.create_client()
    for _ in range(MAX_STREAMS // 4):
        assert open_stream(connect, "127.0.0.1") == 200

    with open_socket(anonymous) as refused, open_socket(players[0]) as socket:
        assert parse_error(refused.request("subscribe", channel="rooms/main")) == (429, "rate_limited")
        for _ in range(CONNECTION_COUNT):
            assert connect(SOCKET_HANDSHAKE).recv(12).endswith(b"101")

        assert socket.subscribe(get_channel(table))["table"]["you"] == 0
        with pytest.raises(ConnectionClosed):
            refused.receive()
    assert "Traceback" not in deployment.read_output()


@pytest.mark.parametrize(
    "text",
    ["", "POST /v1/players HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n{"],
    ids=["idle", "unfinished body"],
)
def test_stalled_connections_are_evicted_and_streams_are_not(deployment, connect, text):
    table, players = deployment.create_seated_table()
    with players[1].open_stream(f"/v1/tables/{table['id']}/stream") as stream:
        next(stream)
        for _ in range(CONNECTION_COUNT):
            connect(text)

        assert_a_match_is_playable(deployment)
        deployment.create_client(players[0].token).leave_table(table)
        assert next(stream).data["table"]["status"] == "finished"
    assert "Traceback" not in deployment.read_output()
