"""Simulated bots and spectators, on HTTP and sockets, which record every acknowledgement and event."""

import json
import random
import threading
import time
import traceback
from collections import Counter, defaultdict
from contextlib import closing, suppress

import httpx

from tests.chaos.failover_client import FailoverClient, RunStoppedError
from tests.chaos.socket_bot import SocketBot, connect_socket, suppress_disconnection
from tests.support.client import choose_random_action

BOT_COUNT = 9
TOURNAMENT_ROUNDS = 2
CLOCK = {"initial_s": 20, "increment_s": 1}
_RATED_CLOCK = {"initial_s": 60, "increment_s": 1}
_MATCHMAKING_BOT_COUNT = 5
_MOVE_DELAY_S = 0.15
_CLAIM_PROBABILITY = 0.02
_IDLE_TABLE_INTERVAL = 20
_RULESETS = ("3-5-8", "sergeant-major", "9-5-2")


class LoadGenerator:
    """Keeps `table_count` matches in progress. At some, `idle_player` never moves and must forfeit on time."""

    def __init__(self, service, table_count, seed):
        self.urls, self.table_count, self.rng = service.urls, table_count, random.Random(seed)
        self.bots = [service.create_guest(kind="bot") for _ in range(BOT_COUNT)]
        self.idle_player = service.create_guest("Absent")
        self.acknowledged_actions = defaultdict(list)
        """By table id, the (seat, action) of every action that the server acknowledged."""
        self._acknowledged_table_ids = set()
        self.streamed_events = {}
        self.finished_ids = set()
        self.tournament_ids = []
        self.counts = Counter()
        self.errors = []
        self.stop_event = threading.Event()
        self.draining = threading.Event()
        self._threads = []
        self._watch_lock = threading.Lock()

    def start(self):
        for index, bot in enumerate(self.bots):
            play = self._play_on_socket if index % 3 == 0 else self._play_turns
            self._start_thread(play, bot.token, index, random.Random(self.rng.random()))
        self._opener_threads = [
            self._start_thread(self._open_tables, None, 0),
            self._start_thread(self._run_tournaments, self.bots[0].token, 0),
        ]
        self._opener_threads += [
            self._start_thread(self._request_quick_matches, bot.token, index)
            for index, bot in enumerate(self.bots[:_MATCHMAKING_BOT_COUNT])
        ]

    @property
    def unfinished_ids(self):
        return set(self.streamed_events.copy()) - self.finished_ids

    def stop_opening_tables(self, timeout_s):
        self.draining.set()
        _join_threads(self._opener_threads, timeout_s)

    def close(self):
        self.stop_event.set()
        _join_threads(self._threads, 20)

    def _start_thread(self, target, token, first_index, *arguments):
        def run():
            try:
                with (
                    closing(FailoverClient(self.urls, self.stop_event, token, first_index)) as client,
                    suppress(RunStoppedError),
                ):
                    target(client, *arguments)
            except Exception:
                self.errors.append(traceback.format_exc())

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        self._threads.append(thread)
        return thread

    def _open_tables(self, _client):
        clients = {
            player: FailoverClient(self.urls, self.stop_event, player.token)
            for player in [*self.bots, self.idle_player]
        }
        opened_count = 0
        while not self.draining.is_set():
            if len(self.unfinished_ids) >= self.table_count:
                time.sleep(0.05)
                continue
            opened_count += 1
            host, *guests = players = self.rng.sample(self.bots, self.rng.choice((1, 2, 2, 3)))
            settings = {
                "ruleset": self.rng.choice(_RULESETS),
                "ai": self.rng.choices(("easy", "medium", "hard"), (10, 10, 1), k=3 - len(players)),
                "clock": CLOCK,
                "max_deals": 2,
            }
            if opened_count % _IDLE_TABLE_INTERVAL == 1:
                host, guests = self.idle_player, []
                settings |= {"ai": ["easy", "easy"], "clock": {"initial_s": 3, "increment_s": 0}}
            table_id = clients[host].request_json("POST", "/v1/tables", settings)["id"]
            self._acknowledged_table_ids.add(table_id)
            for guest in guests:
                response = clients[guest].request("POST", f"/v1/tables/{table_id}/seats", {})
                assert response.is_success or response.json()["code"] == "already_seated", response.line
            self.start_watching(table_id)
        for client in clients.values():
            client.close()

    def _request_quick_matches(self, client):
        """Keep a few rated quick matches in progress."""
        own_table_ids = set()
        while not self.draining.wait(0.2):
            if len(own_table_ids - self.finished_ids) > self.table_count // 25:
                continue
            ticket = client.request_json("POST", "/v1/matchmaking", {"clock": _RATED_CLOCK, "ai_after_s": 3})
            while ticket["status"] == "waiting":
                ticket = client.request_json("GET", "/v1/matchmaking", wait=1)
            if ticket["table"]:
                own_table_ids.add(ticket["table"])
                self.start_watching(ticket["table"])

    def _run_tournaments(self, organiser):
        config = {"name": "Chaos cup", "rounds": TOURNAMENT_ROUNDS, "deals_per_round": 1, "clock": CLOCK}
        while not self.draining.is_set():
            tournament_id = organiser.request_json("POST", "/v1/tournaments", config)["id"]
            self.tournament_ids.append(tournament_id)
            path = f"/v1/tournaments/{tournament_id}"
            for bot in self.bots:
                with closing(FailoverClient(self.urls, self.stop_event, bot.token)) as entrant:
                    entrant.request_json("POST", f"{path}/entries")
            organiser.request_json("POST", f"{path}/start")
            while organiser.request_json("GET", path)["status"] != "finished":
                if self.stop_event.wait(0.5):
                    return

    def start_watching(self, table_id):
        with self._watch_lock:
            if table_id not in self.streamed_events:
                self.streamed_events[table_id] = []
                self._start_thread(self._watch_table, None, len(self.streamed_events), table_id)

    def _play_turns(self, client, rng):
        moves = []
        while not self.stop_event.is_set():
            response = client.request_json("POST", "/v1/turns", {"actions": [action for _, action in moves], "wait": 1})
            for (seat, action), result in zip(moves, response["results"], strict=True):
                if result["problem"] is None:
                    self.acknowledged_actions[action["table"]].append((seat, action))
                else:
                    self.counts[f"rejected: {result['problem']['code']}"] += 1
            moves = [
                (table["you"], {"table": table["id"], **_choose_action(table["turn"], rng)})
                for table in response["tables"]
            ]
            for table in response["tables"]:
                self.start_watching(table["id"])
            self.draining.wait(_MOVE_DELAY_S)

    def _play_on_socket(self, client, rng):
        SocketBot(self, client, lambda turn: _choose_action(turn, rng)).play(_MOVE_DELAY_S)

    def _watch_table(self, client, table_id):
        """Read the table's events to the end of the match, resuming after each disconnection."""
        events = self.streamed_events[table_id]
        read_updates = self._read_socket if table_id < "m" else self._read_stream
        while True:
            cursor = {"after": events[-1]["seq"], "at": events[-1]["at"]} if events else {}
            # A bot may see a table before its creation is acknowledged. A failover can then undo it until the retry.
            expected_statuses = (200, 503) if table_id in self._acknowledged_table_ids else (200, 404, 503)
            with suppress(httpx.TransportError), suppress_disconnection():
                for update in read_updates(client, table_id, cursor, expected_statuses):
                    if self.stop_event.is_set():
                        raise RunStoppedError
                    if update:
                        self._record_update(events, update)
            if events and events[-1]["type"] == "match_finished":
                break
            client.switch_server()
        self.finished_ids.add(table_id)

    def _read_stream(self, client, table_id, cursor, expected_statuses):
        with client.http_client.stream("GET", f"/v1/tables/{table_id}/stream", params=cursor, timeout=20) as response:
            assert response.status_code in expected_statuses, f"{table_id}: {response.read()}"
            self.counts["stream connections"] += response.status_code == 200
            for line in response.iter_lines():
                yield json.loads(line.removeprefix("data: ")) if line.startswith("data: ") else None

    def _read_socket(self, client, table_id, cursor, expected_statuses):
        with connect_socket(client) as connection:
            connection.send(json.dumps({"type": "subscribe", "channel": f"tables/{table_id}", **cursor}))
            self.counts["socket connections"] += 1
            while (message := json.loads(connection.recv(20)))["type"] == "update":
                yield message
                if message.get("ended"):
                    return
            assert message["problem"]["status"] in expected_statuses, f"{table_id}: {message}"

    def _record_update(self, events, update):
        if update["reset"]:
            self.counts["stream resets"] += 1
            events.clear()
        events += update["events"]


def _join_threads(threads, timeout_s):
    deadline = time.monotonic() + timeout_s
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))


def _choose_action(turn, rng):
    if turn.get("can_claim") and rng.random() < _CLAIM_PROBABILITY:
        return {"turn": turn["id"], "type": "claim"}
    action = choose_random_action(turn, rng)
    return action | {"accept": rng.random() < 0.5} if turn["type"] == "vote" else action
