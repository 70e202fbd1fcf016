import hashlib
import json
import re
import socket
from urllib.parse import urlsplit

import pytest
import redis

from tests.support import ROOT, assert_status, parse_problem, play_until
from tests.support.waiting import DEFAULT_TIMEOUT_S

JSON_HEADERS = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def open_turn(server):
    """A Table with a card to play, and the client that must play it."""
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda table: table["turn"]["type"] == "play")
    return table, players[table["you"]]


@pytest.mark.parametrize(
    ("body", "expected", "field"),
    [
        (b'{"turn": TURN, "type": "play", "card": "CARD"', (400, "malformed_json"), None),
        (b'{"turn": TURN, "type": "play", "card": "\xff"}', (400, "malformed_json"), None),
        (b'{"turn": TURN, "type": "play", "card": "\\ud800"}', (400, "malformed_json"), None),
        (b'{"turn": NaN, "type": "claim"}', (400, "malformed_json"), None),
        (b"[" * 200_000, (400, "malformed_json"), None),
        (b'{"card": "' + b"x" * 5_000_000 + b'"}', (413, "too_large"), None),
        (b"[]", (422, "invalid_request"), "body"),
        (b"null", (422, "invalid_request"), "body"),
        (b"", (422, "invalid_request"), "type"),
        (b'{"turn": TURN, "type": ["play"], "card": "CARD"}', (422, "invalid_request"), "type"),
        (b'{"turn": "TURN", "type": "play", "card": "CARD"}', (422, "invalid_request"), "turn"),
        (b'{"turn": true, "type": "play", "card": "CARD"}', (422, "invalid_request"), "turn"),
        (b'{"type": "play", "card": "CARD"}', (422, "invalid_request"), "turn"),
        (b'{"turn": TURN, "type": "play", "card": 7}', (422, "invalid_request"), "card"),
        (b'{"turn": TURN, "type": "play"}', (422, "invalid_request"), "card"),
        (b'{"turn": TURN, "type": "play", "card": "CARD", "cheat": 1}', (422, "invalid_request"), "cheat"),
        (b'{"turn": TURN, "type": "vote", "accept": "yes"}', (422, "invalid_request"), "accept"),
        (b'{"turn": TURN, "type": "trump", "suit": ""}', (422, "invalid_request"), "suit"),
        (b'{"turn": TURN, "type": "give", "cards": "AS"}', (422, "invalid_request"), "cards"),
    ],
    ids=lambda value: repr(value)[:60],
)
def test_a_bad_action_gets_a_clear_4xx_and_leaves_the_table_untouched(open_turn, body, expected, field):
    table, client = open_turn
    body = body.replace(b"TURN", b"%d" % table["turn"]["id"]).replace(b"CARD", table["turn"]["cards"][0].encode())

    response = client.post(f"/v1/tables/{table['id']}/actions", content=body, headers=JSON_HEADERS)

    assert parse_problem(response) == expected
    assert list(response.json().get("fields", [None])) == [field]
    assert client.get_table(table)["version"] == table["version"]


def test_a_huge_body_of_unstated_length_is_refused(server):
    chunks = (b" " * 65_536 for _ in range(8))

    assert parse_problem(server.create_client().post("/v1/players", content=chunks, headers=JSON_HEADERS)) == (
        413,
        "too_large",
    )


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"ruleset": "bridge"}, "ruleset"),
        ({"ai": ["easy"] * 3}, "ai"),
        ({"ai": ["easy", "genius"]}, "ai.1"),
        ({"ai": "easy"}, "ai"),
        ({"clock": None}, "clock"),
        ({"clock": 5}, "clock"),
        ({"clock": {"initial_s": 0}}, "clock.initial_s"),
        ({"clock": {"increment_s": 86_401}}, "clock.increment_s"),
        ({"max_deals": 301}, "max_deals"),
        ({"max_deals": "3"}, "max_deals"),
        ({"private": 1}, "private"),
        ({"room": "attic"}, "room"),
        ({"secret": "0" * 64}, "secret"),
        ({"secret": "0" * 64 + "\n", "ai": ["easy", "easy"]}, "secret"),
        ({"colour": "green"}, "colour"),
    ],
    ids=str,
)
def test_a_bad_setting_is_named(open_turn, settings, field):
    response = open_turn[1].post("/v1/tables", json=settings)

    assert parse_problem(response) == (422, "invalid_request")
    assert list(response.json()["fields"]) == [field]


def test_json_as_editors_save_it_is_read(server):
    body = '\ufeff{\r\n\t"name": "Zoë"\r\n}\r\n'.encode()

    response = server.create_client().post(
        "/v1/players", content=body, headers={"Content-Type": "Application/JSON; charset=UTF-8"}
    )

    assert assert_status(response, 201)["player"]["name"] == "Zoë"


def test_every_error_is_a_problem_that_any_origin_may_read(server, open_turn):
    table, client = open_turn
    path = f"/v1/tables/{table['id']}"
    for response, expected in [
        (client.get("/v1/nothing"), (404, "not_found")),
        (client.get("/v1/tables/{t3}:clock"), (404, "not_found")),
        (client.get("/v1/tables/aaaaaaaaaaaa/events"), (404, "not_found")),
        (client.put(path), (405, "method_not_allowed")),
        (client.post("/v1/tables", data={"ai": "easy"}), (415, "unsupported_media_type")),
        (client.get(f"{path}/events?wait=31"), (422, "invalid_request")),
        (client.get(f"{path}/events?after=-1"), (422, "invalid_request")),
        (client.get(f"{path}/stream", headers={"Last-Event-ID": "x"}), (422, "invalid_request")),
        (server.create_client().get("/v1/me"), (401, "unauthenticated")),
        (server.create_client("wrong").get("/v1/rulesets"), (401, "unauthenticated")),
        (server.create_client(client.token[:-2]).get(path), (401, "unauthenticated")),
    ]:
        assert parse_problem(response) == expected
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        assert "Retry-After" in response.headers["Access-Control-Expose-Headers"]


def test_a_preflight_allows_the_headers_that_clients_send(server):
    response = server.create_client().options("/v1/tables", headers={"Access-Control-Request-Method": "POST"})

    assert response.status_code == 204
    assert {"Authorization", "Idempotency-Key"} <= set(response.headers["Access-Control-Allow-Headers"].split(", "))


def test_a_token_is_stored_only_as_its_hash(deployment):
    token = deployment.create_guest().token

    with redis.Redis.from_url(deployment.redis_url) as database:
        stored = b"".join(name + database.get(name) for name in database.scan_iter(_type="string"))

    assert hashlib.sha256(token.encode()).digest() in stored
    assert token.partition(".")[2].encode() not in stored


def list_operations():
    """Return the method, a concrete path and the description of every operation but the probes."""
    paths = json.loads((ROOT / "openapi/openapi.json").read_text())["paths"]
    return [
        (method, re.sub(r"{\w+}", "1", path), operation)
        for path, methods in paths.items()
        for method, operation in methods.items()
        if method != "parameters" and operation["security"]
    ]


def test_every_operation_rejects_an_unknown_query_parameter(server):
    player, admin = server.create_guest(), server.create_admin_client()
    for method, path, operation in list_operations():
        client = admin if {"admin": []} in operation["security"] else player

        response = client.request(method, path, params={"banned": "true"})

        assert parse_problem(response) == (422, "invalid_request"), path
        assert list(response.json()["fields"]) == ["banned"]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("status=waiting&status=playing", "status"),
        ("status", "status"),
        ("stauts", "stauts"),
        ("limit=ten", "limit"),
        ("cursor=banana", "cursor"),
        ("&".join(["a"] * 2000), "query"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_query_parameter_is_named(server, query, field):
    response = server.create_client().get(f"/v1/tables?{query}")

    assert parse_problem(response) == (422, "invalid_request")
    assert list(response.json()["fields"]) == [field]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"ai": [1] * 120_000}, "ai"),
        ({"ai": [[]] * 80_000}, "ai"),
        ({"clock": dict.fromkeys(map(str, range(3000)), 1)}, "clock"),
        (dict.fromkeys(map(str, range(20_000)), 1), "body"),
    ],
    ids=["items", "arrays", "nested members", "members"],
)
def test_every_operation_rejects_a_body_with_too_many_values_before_validating_them(server, body, field):
    player, admin = server.create_guest(), server.create_admin_client()
    content = json.dumps(body, separators=(",", ":"))
    for method, path, operation in list_operations():
        if "requestBody" in operation and (path != "/v1/turns" or field != "clock"):
            client = admin if {"admin": []} in operation["security"] else player

            response = client.request(method, path, content=content, headers=JSON_HEADERS)

            assert parse_problem(response) == (422, "invalid_request"), path
            assert "too many values" in response.json()["fields"][field][0]


def test_delimiters_in_text_are_not_counted_as_values(server):
    text = ",[{:" * 125

    assert assert_status(server.create_guest().post("/v1/rooms/main/chat", json={"text": text}), 201)["text"] == text


@pytest.mark.parametrize(
    ("path", "header", "block", "status"),
    [
        ("/v1/players", "Content-Length: 100000000", b" " * 100_000, b"413"),
        ("/v1/nothing", "Content-Length: 100000000", b" " * 100_000, b"404"),
        ("/v1/players", "Transfer-Encoding: chunked", b"186a0\r\n" + b" " * 100_000 + b"\r\n", b"413"),
        ("/v1/players", "Transfer-Encoding: chunked", b"1\r\n \r\n" * 17_000, b"400"),
    ],
    ids=["length", "unread", "large chunks", "small chunks"],
)
def test_a_100_mb_body_is_answered_and_not_drained(server, path, header, block, status):
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), DEFAULT_TIMEOUT_S) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n".encode() + block * 3)
        assert connection.recv(12) == b"HTTP/1.1 " + status

        with pytest.raises(ConnectionError):
            for _ in range(500):
                connection.sendall(block)
