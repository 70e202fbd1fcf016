"""The socket's handshake, authentication and bad input."""

import json

from tests.support import assert_status, parse_problem
from tests.support.socket_client import assert_closed, open_socket, parse_error

INVALID = 422, "invalid_request"

BAD_MESSAGES = [
    ("", (400, "malformed_json")),
    ("{", (400, "malformed_json")),
    ('"\\ud800"', (400, "malformed_json")),
    ("[" * 2000, (400, "malformed_json")),
    (" " * 100_000 + "{}", (413, "too_large")),
    (b'{"type": "ping"}', (415, "unsupported_media_type")),
    *(
        (json.dumps(request), INVALID)
        for request in (
            [],
            {},
            {"type": ["ping"]},
            {"type": "shout"},
            {"type": "ping", "id": {}},
            {"type": "ping", "id": "x" * 101},
            {"type": "ping", "extra": 1},
            {"type": "authenticate"},
            {"type": "subscribe"},
            {"type": "subscribe", "channel": 1},
            {"type": "subscribe", "channel": "tables/"},
            {"type": "subscribe", "channel": "me\n"},
            {"type": "subscribe", "channel": "me", "view": "turn"},
            {"type": "subscribe", "channel": "tables/x", "view": "never"},
            {"type": "subscribe", "channel": "tables/x", "after": -1},
            {"type": "subscribe", "channel": "tables/x", "at": "yesterday"},
            {"type": "unsubscribe", "channel": None},
            {"type": "act"},
            {"type": "act", "table": 1, "action": {"turn": 1, "type": "claim"}},
            {"type": "act", "table": "x", "action": None},
            {"type": "act", "table": "x", "action": {"turn": 1, "type": "claim"}, "extra": 1},
        )
    ),
]


def test_a_bad_message_gets_a_problem_and_leaves_the_connection_open(server):
    with open_socket(server.create_guest()) as socket:
        for message, expected in BAD_MESSAGES:
            socket.connection.send(message)
            assert parse_error(socket.receive()) == expected, message[:100]
        assert socket.list_unread() == []


def test_fragments_pings_and_string_ids_are_understood(server):
    with open_socket(server.create_client()) as socket:
        socket.connection.send(['{"type": "pi', 'ng", "id"', ': "é"}'])
        assert socket.receive() == {"type": "ok", "id": "é"}
        socket.send("ping")
        assert socket.receive() == {"type": "ok"}
        assert socket.connection.ping().wait(30)


def test_a_null_option_counts_as_left_out(server):
    with open_socket(server.create_client()) as socket:
        socket.send("subscribe", channel="rooms/main", after=None, id=None)
        assert socket.receive()["type"] == "update"


def test_a_message_beyond_the_body_limit_closes_the_connection(server):
    with open_socket(server.create_client()) as socket:
        socket.connection.send(" " * 300_000)
        assert_closed(socket, 1009)


def test_a_request_that_is_no_handshake_gets_a_problem(server):
    client = server.create_client()
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}

    assert parse_problem(client.get("/v1/socket")) == (426, "invalid_request")
    assert parse_problem(client.get("/v1/socket", headers=upgrade)) == (400, "invalid_request")
    assert parse_problem(client.get("/v1/socket?token=x", headers=upgrade)) == INVALID
    assert parse_problem(client.post("/v1/socket")) == (405, "method_not_allowed")


def test_authentication_comes_first_and_once(server):
    ann = server.create_guest()
    table = ann.create_table()
    channel, action = f"tables/{table['id']}", {"turn": 1, "type": "claim"}

    with open_socket(server.create_client()) as socket:
        assert parse_error(socket.request("act", table=table["id"], action=action)) == (401, "unauthenticated")
        assert parse_error(socket.request("authenticate", token=ann.token + "x")) == (401, "unauthenticated")
        assert parse_error(socket.request("authenticate", token=server.admin_token)) == (403, "forbidden")
        assert socket.subscribe(channel)["table"]["you"] is None
        assert parse_error(socket.request("authenticate", token=ann.token)) == INVALID
        socket.request("unsubscribe", channel=channel)
        assert socket.request("authenticate", token=ann.token)["type"] == "ok"
        assert parse_error(socket.request("authenticate", token=ann.token)) == INVALID
        assert socket.subscribe(channel)["table"]["you"] == 0


def test_the_handshake_may_carry_the_token(server):
    ann = server.create_guest()
    channel = f"tables/{ann.create_table()['id']}"

    with open_socket(server.create_client(), additional_headers={"Authorization": f"Bearer {ann.token}"}) as socket:
        assert socket.subscribe(channel)["table"]["you"] == 0
        assert socket.list_unread() == []
    with open_socket(server.create_client(), additional_headers={"Authorization": "Bearer wrong"}) as socket:
        assert parse_error(socket.receive()) == (401, "unauthenticated")


def test_revoking_a_token_closes_only_its_sockets(server):
    ann = server.create_guest()
    issued = assert_status(ann.post("/v1/me/tokens", json={}), 201)

    with open_socket(ann) as kept, open_socket(server.create_client(issued["token"])) as revoked:
        revoked.subscribe("me")
        assert_status(ann.delete(f"/v1/me/tokens/{issued['id']}"), 204)
        assert parse_error(revoked.receive(type="error")) == (401, "unauthenticated")
        assert_closed(revoked, 1008)
        kept.subscribe("me")


def test_a_ban_closes_the_players_sockets(server):
    ann = server.create_guest()

    with open_socket(ann) as socket:
        assert_status(server.create_admin_client().put(f"/v1/admin/players/{ann.id}/ban", json={"reason": "Spam"}))
        error = socket.receive()
        assert (parse_error(error), error["problem"]["sanction"]["reason"]) == ((403, "banned"), "Spam")
        assert_closed(socket, 1008)
    with open_socket(server.create_client()) as socket:
        assert parse_error(socket.request("authenticate", token=ann.token)) == (403, "banned")
