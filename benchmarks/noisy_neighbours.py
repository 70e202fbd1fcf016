"""Ordinary players beside six abusive clients, all from one address. None of the six waits for Retry-After."""

import asyncio
import multiprocessing
import resource
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from itertools import cycle, islice
from threading import Event
from typing import Any

from msgspec import json

from benchmarks import seeding
from benchmarks.connection import Connection
from benchmarks.load import MoveMetrics, Update, choose_random_action, create_bots, open_table, play_in_batches
from benchmarks.server import Server
from benchmarks.socket_connection import SocketConnection
from benchmarks.socket_load import play_by_socket
from sergeant.rules.value import Json

OPEN_FILES_LIMIT = 1024

_AI_TABLE_COUNT = 1000
_RECORD_READER_COUNT = 20
_RECORD_DEAL_COUNT = 300
_STREAM_COUNT = 1124
_CLOCK = {"initial_s": 10, "increment_s": 1}
_THINK_TIME_S = 0.02
_SOCKET_MOVES_PER_S = 10
_FLOOD_SOCKET_COUNT = 50
_MIN_DURATION_S = 40
"""Long enough for the clients to use up their bursts."""


async def measure_noisy_neighbours(server: Server, seconds: float) -> Json:
    """The latency of moves on HTTP and on sockets, and a person's wait for each `hard` turn, beside the six clients."""
    with seeding.connect_storage(server):
        players, tokens = zip(*seeding.create_guests(3), strict=True)
        seeding.store_copies(seeding.simulate_match(_RECORD_DEAL_COUNT, finished=True, players=players), [players])
    with closing(await Connection.open(server.port, tokens[0])) as connection:
        (finished_table,) = (await connection.request("GET", "/v1/me/tables"))["items"]

    # In their own process, so that their CPU time doesn't count as the ordinary players' latency.
    with multiprocessing.Manager() as manager, ProcessPoolExecutor(1) as pool:
        started, stopped = manager.Event(), manager.Event()
        noise = pool.submit(_run_noise, server.port, finished_table["id"], started, stopped)
        try:
            while not started.wait(0.1) and not noise.done():
                pass
            results = await _play_ordinary_tables(server.port, max(seconds, _MIN_DURATION_S))
        finally:
            stopped.set()
        return results | {"noise": noise.result()}


async def _play_ordinary_tables(port: int, seconds: float) -> Json:
    move_latencies_s: list[float] = []
    ai_waits_s: list[float] = []
    socket_metrics, table_ids = MoveMetrics(), []
    with closing(await Connection.open(port)) as connection:
        tokens = [(await connection.request("POST", "/v1/players", {}))["token"] for _ in range(7)]

    async def play_tables(seat_tokens: list[str], settings: Json, waits_s: list[float]) -> None:
        """Append the time from each move or AI turn to its result's arrival on the stream of the next mover."""
        connections = [await Connection.open(port, token) for token in seat_tokens]
        started_at = None

        async def play_seat(table_id: str, token: str, connection: Connection) -> None:
            nonlocal started_at
            with closing(await Connection.open(port, token)) as stream_connection:
                async for update in stream_connection.stream(f"/v1/tables/{table_id}/stream", Update):
                    if started_at and (update.table.turn or "ai" in settings):
                        waits_s.append(time.perf_counter() - started_at)
                        started_at = time.perf_counter()
                    if update.table.turn:
                        await asyncio.sleep(_THINK_TIME_S)
                        started_at = time.perf_counter()
                        action = choose_random_action(update.table.turn)
                        await connection.request("POST", f"/v1/tables/{table_id}/actions", action)

        try:
            while True:
                table_id, started_at = await open_table(connections, settings | {"clock": _CLOCK}), None
                table_ids.append(table_id)
                await asyncio.gather(
                    *(play_seat(table_id, *seat) for seat in zip(seat_tokens, connections, strict=True))
                )
        finally:
            for seat_connection in connections:
                seat_connection.close()

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as task_group:
            task_group.create_task(play_tables(tokens[:3], {}, move_latencies_s))
            task_group.create_task(play_tables(tokens[3:4], {"ai": ["hard", "hard"]}, ai_waits_s))
            task_group.create_task(
                play_by_socket(port, tokens[4:], socket_metrics, "always", asyncio.Barrier(1), _SOCKET_MOVES_PER_S)
            )

    with closing(await Connection.open(port, tokens[0])) as connection:
        results = [(await connection.request("GET", f"/v1/tables/{table_id}"))["result"] for table_id in table_ids]
    return {
        "moves": _summarize_durations(move_latencies_s),
        "socket_moves": _summarize_durations(socket_metrics.latencies_s),
        "ai_turns": _summarize_durations(ai_waits_s),
        "forfeits": sum(result is not None and result["forfeited"] is not None for result in results),
    }


def _summarize_durations(durations_s: list[float]) -> Json:
    durations_ms = sorted(round(duration_s * 1000) for duration_s in durations_s)
    percentiles = {f"p{percentile}_ms": durations_ms[len(durations_ms) * percentile // 100] for percentile in (50, 99)}
    return {"count": len(durations_ms), **percentiles, "worst_ms": durations_ms[-1]}


def _run_noise(port: int, record_table_id: str, started: Event, stopped: Event) -> Json:
    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard_limit, 2 * _STREAM_COUNT), hard_limit))
    return asyncio.run(_make_noise(port, record_table_id, started, stopped))


async def _make_noise(port: int, record_table_id: str, started: Event, stopped: Event) -> Json:
    """Run the six clients until `stopped`, and return the number of responses to each by status."""
    statuses: dict[str, Counter[int]] = {name: Counter() for name in ("records", "big bodies", "tables", "streams")}
    ai_token, body_token, storing_token, socket_token = await create_bots(port, 4)
    ai_metrics, big_body = MoveMetrics(), json.encode({"ai": [1] * 120_000})

    async def repeat_request(name: str, token: str | None, method: str, path: str, payload: bytes = b"") -> None:
        while True:
            # The server evicts connections once they fill its descriptors.
            with (
                suppress(ConnectionError, asyncio.IncompleteReadError),
                closing(await Connection.open(port, token)) as connection,
            ):
                while True:
                    status, data = await connection.send(method, path, payload)
                    statuses[name][status] += 1
                    if status == 201:
                        await connection.send("DELETE", f"/v1/tables/{json.decode(data)['id']}/seats/me")

    socket_metrics = MoveMetrics()

    async def flood_socket(request: Json) -> None:
        """Keep 200 requests unanswered, by sending another for each reply."""

        def send_next(_: bytes) -> None:
            socket_metrics.moves += 1
            socket.send(request)

        with closing(await SocketConnection.open(port, socket_token)) as socket:
            socket.on_message = send_next
            for _ in range(200):
                socket.send(request)
            await socket.closed

    socket_requests: list[Json] = [
        {"type": "act", "table": record_table_id, "action": {"turn": 1, "type": "claim"}},
        {"type": "act", "table": "none", "action": {"turn": 1, "type": "claim"}},
        {"type": "subscribe", "channel": "rooms/main", "after": 0},
        {"type": "ping"},
        {},
    ]
    stream_connections = []
    for _ in range(_STREAM_COUNT):
        stream_connections.append(connection := await Connection.open(port))
        statuses["streams"][(await connection.send("GET", "/v1/rooms/main/stream"))[0]] += 1

    ai_settings: dict[str, Any] = {"ai": ["hard", "hard"], "clock": None}
    with closing(await Connection.open(port, ai_token)) as connection:
        for _ in range(_AI_TABLE_COUNT):
            await open_table([connection], ai_settings)
    record_path = f"/v1/tables/{record_table_id}/record"
    clients = [
        play_in_batches(port, [ai_token], ai_metrics, table_count=0),
        *(repeat_request("records", None, "GET", record_path) for _ in range(_RECORD_READER_COUNT)),
        repeat_request("big bodies", body_token, "POST", "/v1/tables", big_body),
        repeat_request("tables", storing_token, "POST", "/v1/tables"),
        *map(flood_socket, islice(cycle(socket_requests), _FLOOD_SOCKET_COUNT)),
    ]
    async with asyncio.TaskGroup() as task_group:
        tasks = [task_group.create_task(client) for client in clients]
        started.set()
        await asyncio.to_thread(stopped.wait)
        for task in tasks:
            task.cancel()
    for connection in stream_connections:
        connection.close()
    return {"moves against hard": ai_metrics.moves, "socket replies": socket_metrics.moves, **statuses}
