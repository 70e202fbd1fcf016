"""An API client for one player. Each `table` parameter takes a Table or its id, unless it needs the turn."""

import json
import random
import time
from contextlib import contextmanager
from typing import NamedTuple

import httpx

from tests.support.waiting import DEFAULT_TIMEOUT_S


class ServerSentEvent(NamedTuple):
    """One server-sent event."""

    id: str | None
    event: str | None
    data: dict


def assert_status(response, status=200):
    """Assert that `response` has `status`, and return its JSON body."""
    assert response.status_code == status, f"{response.request.method} {response.url}: {response.text}"
    return response.json() if response.content else None


def parse_problem(response):
    """Return the status and code of a problem response, such as `(409, "stale_turn")`."""
    assert response.headers.get("Content-Type") == "application/problem+json", response.text
    return response.status_code, response.json()["code"]


def choose_random_action(turn, rng):
    """Return a legal action for `turn`. It never claims, and rejects claims."""
    match turn["type"]:
        case "give" | "discard":
            choice = {"cards": rng.sample(turn["cards"], turn["count"])}
        case "trump":
            choice = {"suit": rng.choice(turn.get("suits", "CDHS"))}
        case "play":
            choice = {"card": rng.choice(turn["cards"])}
        case _:
            choice = {"accept": False}
    return {"turn": turn["id"], "type": turn["type"], **choice}


class Client(httpx.Client):
    """`get`, `post`, `delete` and `submit_action` return responses. Other methods assert success and return JSON."""

    def __init__(self, url, token=None):
        # Plain HTTP only, and loading certificates is most of the cost of making a client.
        super().__init__(base_url=url, timeout=DEFAULT_TIMEOUT_S, trust_env=False, verify=False)
        self.player = None
        self.rng = random.Random(358)
        if token:
            self.token = token

    @property
    def id(self):
        return self.player["id"]

    @property
    def token(self):
        return self.headers["Authorization"].removeprefix("Bearer ")

    @token.setter
    def token(self, token):
        self.headers["Authorization"] = f"Bearer {token}"

    def create_table(self, **settings):
        return assert_status(self.post("/v1/tables", json=settings), 201)

    def join_table(self, table, **body):
        return assert_status(self.post(_format_table_path(table, "/seats"), json=body))

    def leave_table(self, table):
        return assert_status(self.delete(_format_table_path(table, "/seats/me")))

    def get_table(self, table, **params):
        return assert_status(self.get(_format_table_path(table), params=params))

    def get_events(self, table, **params):
        """Return one Update."""
        return assert_status(self.get(_format_table_path(table, "/events"), params=params))

    def submit_action(self, table, action):
        """Post `action`, and return the response without checking its status."""
        return self.post(_format_table_path(table, "/actions"), json=action)

    def answer_turn(self, table, **action):
        """Answer the turn in `table`: `ann.answer_turn(table, type="claim")`."""
        return assert_status(self.submit_action(table, {"turn": table["turn"]["id"], **action}))

    def make_random_move(self, table):
        """Answer the turn in `table` with a random legal action."""
        return assert_status(self.submit_action(table, choose_random_action(table["turn"], self.rng)))

    def wait_for_table(self, table, condition):
        """Long-poll until `condition(table)` is true, and return that Table."""
        deadline = time.monotonic() + DEFAULT_TIMEOUT_S
        table = self.get_table(table)
        while not condition(table):
            assert time.monotonic() < deadline, f"Timed out at {table}"
            table = self.get_events(table, after=table["version"], wait=5)["table"]
        return table

    def wait_for_turn(self, table):
        """Return the Table once it has a turn for this player or is finished."""
        return self.wait_for_table(table, lambda table: table["turn"] or table["result"])

    @contextmanager
    def open_stream(self, path, **options):
        """Open the stream at `path`, and yield an iterator of `ServerSentEvent`."""
        with self.stream("GET", path, **options) as response:
            assert response.status_code == 200, response.read()
            yield _parse_messages(response.iter_lines())


def play_until(table, players, condition):
    """Make random legal moves for `players` until `condition(table)` is true, or the match ends.

    `condition` gets each Table that has a turn, as the acting player sees it. Returns that Table, or the final one.
    """
    by_seat = {player.get_table(table)["you"]: player for player in players}
    player = players[0]
    table = player.get_table(table)
    while not table["result"]:
        if table["turn"]:
            if condition(table):
                break
            table = player.make_random_move(table)
        elif actors := [by_seat[seat] for seat in table["waiting_for"] if seat in by_seat]:
            player = actors[0]
            table = player.get_table(table)
        else:
            table = player.wait_for_table(table, lambda table: table["result"] or by_seat.keys() & table["waiting_for"])
    return table


def play_to_end(table, *players):
    """Make random legal moves for `players` until the match ends, and return the final Table."""
    return play_until(table, players, lambda _: False)


def _format_table_path(table, suffix=""):
    return f"/v1/tables/{table if isinstance(table, str) else table['id']}{suffix}"


def _parse_messages(lines):
    fields = {}
    deadline = time.monotonic() + DEFAULT_TIMEOUT_S
    for line in lines:
        if line:
            name, _, value = line.partition(":")
            fields[name] = value.removeprefix(" ")
            continue
        if "data" in fields:
            yield ServerSentEvent(fields.get("id"), fields.get("event"), json.loads(fields["data"]))
            deadline = time.monotonic() + DEFAULT_TIMEOUT_S
        assert time.monotonic() < deadline, "The stream sends only keep-alives"
        fields = {}
