"""A bot that plays on a WebSocket, and reconnects to the next web server after any failure."""

import json
import time
from contextlib import contextmanager, suppress

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

_SILENCE_TIMEOUT_S = 5
_LIST_INTERVAL_S = 0.5


@contextmanager
def connect_socket(client):
    """Yield a connection to the current server of a FailoverClient."""
    url = f"ws://{client.http_client.base_url.netloc.decode()}/v1/socket"
    with connect(url, proxy=None, open_timeout=_SILENCE_TIMEOUT_S, close_timeout=0, ping_interval=None) as connection:
        yield connection


def suppress_disconnection():
    return suppress(OSError, WebSocketException)


class SocketBot:
    """Plays the tables of the player of `client`, and records in `load` each action that gets `ok`."""

    def __init__(self, load, client, choose_action):
        self._load, self._client, self._choose_action = load, client, choose_action
        self._unanswered = {}
        """By table id, the (seat, action) to send again after a reconnection or a 503."""

    def play(self, move_delay_s):
        while True:
            with suppress_disconnection(), connect_socket(self._client) as self._connection:
                self._send("authenticate", token=self._client.http_client.token)
                if (reply := self._receive(_SILENCE_TIMEOUT_S))["type"] == "ok":
                    self._load.counts["socket connections"] += 1
                    self._play_on_connection(move_delay_s)
                else:
                    assert reply["problem"]["status"] == 503, reply
            self._client.switch_server()

    def _play_on_connection(self, move_delay_s):
        self._subscribed_ids, self._sent_ids, self._views = set(), set(), {}
        list_at = 0
        while not self._load.stop_event.is_set():
            if time.monotonic() >= list_at:
                self._subscribe_to_tables()
                list_at = time.monotonic() + _LIST_INTERVAL_S
            self._send_actions()
            time.sleep(move_delay_s)
            self._send("ping", id=0)
            while (message := self._receive(_SILENCE_TIMEOUT_S)).get("id") != 0:
                self._handle_message(message)

    def _subscribe_to_tables(self):
        for table in self._client.request_json("GET", "/v1/me/tables", status="playing", limit=200)["items"]:
            self._load.start_watching(table["id"])
            if table["id"] not in self._subscribed_ids:
                self._subscribed_ids.add(table["id"])
                self._send("subscribe", channel=f"tables/{table['id']}", view="turn")

    def _send_actions(self):
        # Only a seat's latest action is safe to repeat, so the next waits for its answer.
        for table_id in self._views.keys() - self._unanswered.keys():
            if (view := self._views.pop(table_id))["turn"]:
                self._unanswered[table_id] = view["you"], self._choose_action(view["turn"])
        for table_id in self._unanswered.keys() - self._sent_ids:
            self._sent_ids.add(table_id)
            self._send("act", id=table_id, table=table_id, action=self._unanswered[table_id][1])

    def _handle_message(self, message):
        problem = message.get("problem")
        assert not problem or problem["status"] < 500 or problem["status"] == 503, message
        if "channel" in message:
            table_id = message["channel"].removeprefix("tables/")
            if problem:
                self._subscribed_ids.discard(table_id)
            elif message["table"]:
                self._views[table_id] = message["table"]
            return
        assert message["id"], message
        self._sent_ids.remove(table_id := message["id"])
        if not problem:
            seat, action = self._unanswered.pop(table_id)
            self._load.acknowledged_actions[table_id].append((seat, action))
            self._load.counts["actions on sockets"] += 1
            if (turn := self._views.get(table_id, {}).get("turn")) and turn["id"] == action["turn"]:
                del self._views[table_id]
        elif problem["status"] != 503:
            self._load.counts[f"rejected: {problem['code']}"] += 1
            del self._unanswered[table_id]
            self._subscribed_ids.discard(table_id)

    def _send(self, request_type, **fields):
        self._connection.send(json.dumps({"type": request_type, **fields}))

    def _receive(self, timeout_s):
        return json.loads(self._connection.recv(timeout_s))
