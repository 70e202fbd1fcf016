"""A client of `/v1/socket` that validates every message it receives against the AsyncAPI document."""

import json
from contextlib import contextmanager
from functools import cache
from itertools import count

import jsonschema_rs
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.contract.validator import forbid_extra_fields
from tests.support.processes import ROOT
from tests.support.waiting import DEFAULT_TIMEOUT_S


@cache
def load_validator(operation):
    """Return the validator of the messages of an AsyncAPI `operation`. It forbids undocumented fields."""
    document = json.loads((ROOT / "openapi" / "asyncapi.json").read_text().replace("openapi.json#", "#"))
    names = [message["$ref"].rpartition("/")[2] for message in document["operations"][operation]["messages"]]
    schema = {
        "oneOf": [document["components"]["messages"][name]["payload"] for name in names],
        "components": json.loads((ROOT / "openapi" / "openapi.json").read_text())["components"],
    }
    return jsonschema_rs.Draft202012Validator(forbid_extra_fields(schema), validate_formats=True)


class SocketClient:
    def __init__(self, connection):
        self.connection = connection
        self._ids = count(1)
        self._skipped = []

    def send(self, request_type, **fields):
        self.connection.send(json.dumps({"type": request_type, **fields}))

    def receive(self, **fields):
        """Return the oldest unread message that has these `fields`, waiting for one if necessary."""
        for index in count():
            if index == len(self._skipped):
                self._skipped.append(json.loads(self.connection.recv(DEFAULT_TIMEOUT_S)))
                load_validator("sendMessage").validate(self._skipped[index])
            if fields.items() <= self._skipped[index].items():
                return self._skipped.pop(index)
        raise AssertionError

    def request(self, request_type, **fields):
        """Send a request with an id, and return its reply. A request that succeeds must match the document."""
        fields["id"] = next(self._ids)
        self.send(request_type, **fields)
        reply = self.receive(id=fields["id"])
        if reply["type"] != "error":
            load_validator("receiveRequest").validate({"type": request_type, **fields})
        return reply

    def subscribe(self, channel, **fields):
        """Return the first update of `channel`."""
        reply = self.request("subscribe", channel=channel, **fields)
        assert (reply["type"], reply["channel"]) == ("update", channel), reply
        return reply

    def list_unread(self):
        """Return the messages that the server sent before it answered a new ping, and that are still unread."""
        assert self.request("ping")["type"] == "ok"
        unread, self._skipped = self._skipped, []
        return unread


def parse_error(message):
    """Return the status and code of an `error` message."""
    assert message["type"] == "error", message
    return message["problem"]["status"], message["problem"]["code"]


def get_channel(table):
    return f"tables/{table['id']}"


def read_to_end(socket, table, first):
    """Return `first` and the later updates of `table`, up to its last."""
    updates = [first]
    while not updates[-1].get("ended"):
        updates.append(socket.receive(channel=get_channel(table)))
    return updates


def list_events(updates):
    return [event for update in updates for event in update["events"]]


def assert_closed(socket, code):
    """Skip messages until the server closes the connection, and assert its close `code`."""
    with pytest.raises(ConnectionClosed) as closed:
        socket.receive(type="no such type")
    assert closed.value.rcvd.code == code


@contextmanager
def open_socket(client, **options):
    """Yield a socket to the server of `client`, authenticated with its token if it has one."""
    with connect(f"ws://{client.base_url.netloc.decode()}/v1/socket", proxy=None, **options) as connection:
        socket = SocketClient(connection)
        if "Authorization" in client.headers:
            assert (reply := socket.request("authenticate", token=client.token))["type"] == "ok", reply
        yield socket
