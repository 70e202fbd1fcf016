"""Each scenario runs on a fresh server, and returns its results."""

import asyncio
import random
import time
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, closing
from datetime import datetime
from functools import partial
from itertools import batched
from statistics import median
from typing import Any

from benchmarks import archive, noisy_neighbours, operations, refusals, seeding
from benchmarks.connection import Connection
from benchmarks.load import MoveMetrics, Update, create_bots, open_table, play_by_stream, play_in_batches
from benchmarks.measurement import measure_load
from benchmarks.server import Server, start_server
from benchmarks.socket_connection import SocketConnection
from benchmarks.socket_load import decode_message, play_by_socket
from sergeant.rules.value import Json

BATCH_TABLE_COUNT = 300
STREAM_TABLE_COUNT = 50
PACED_MOVES_PER_S = 200
IDLE_STREAM_COUNT = 10_000
STORED_MATCH_COUNT = 100_000

_ROUND_COUNT = 5


async def measure_batch(server: Server, seconds: float) -> Json:
    """Three bots on 300 tables, through /v1/turns."""
    metrics, tokens = MoveMetrics(), await create_bots(server.port, 3)
    return await measure_load(
        server, metrics, [play_in_batches(server.port, tokens, metrics, BATCH_TABLE_COUNT)], seconds, 5
    )


async def measure_small_bots(server: Server, seconds: float) -> Json:
    """150 bots with one table each, through /v1/turns."""
    metrics, tokens = MoveMetrics(), await create_bots(server.port, 3 * STREAM_TABLE_COUNT)
    load = [play_in_batches(server.port, group, metrics, table_count=1) for group in batched(tokens, 3, strict=True)]
    return await measure_load(server, metrics, load, seconds)


async def measure_against_ai(server: Server, seconds: float) -> Json:
    """One bot on 300 tables, each against two `medium` seats. Only the bot's moves are counted."""
    metrics, tokens = MoveMetrics(), await create_bots(server.port, 1)
    load = [play_in_batches(server.port, tokens, metrics, BATCH_TABLE_COUNT, {"ai": ["medium", "medium"]})]
    return await measure_load(server, metrics, load, seconds, 5)


async def measure_streams(server: Server, seconds: float, moves_per_s: float | None = None) -> Json:
    """50 tables, one request a move, and every seat on its own stream."""
    metrics, tokens = MoveMetrics(), await create_bots(server.port, 3 * STREAM_TABLE_COUNT)
    table_moves_per_s = moves_per_s and moves_per_s / STREAM_TABLE_COUNT
    load = [play_by_stream(server.port, group, metrics, table_moves_per_s) for group in batched(tokens, 3, strict=True)]
    return await measure_load(server, metrics, load, seconds)


async def measure_latency(server: Server, seconds: float) -> Json:
    """`streams` at 200 moves a second: the time from sending a move to its arrival on the next player's stream."""
    return await measure_streams(server, seconds, PACED_MOVES_PER_S)


async def measure_sockets(
    server: Server, seconds: float, view: str, table_count: int = BATCH_TABLE_COUNT, moves_per_s: float | None = None
) -> Json:
    """300 tables, and every seat on its own socket."""
    with seeding.connect_storage(server):
        metrics, tokens = MoveMetrics(), [token for _, token in seeding.create_guests(3 * table_count)]
    table_moves_per_s = moves_per_s and moves_per_s / table_count
    groups, barrier = batched(tokens, 3, strict=True), asyncio.Barrier(table_count)
    load = [play_by_socket(server.port, group, metrics, view, barrier, table_moves_per_s) for group in groups]
    return await measure_load(server, metrics, load, seconds)


async def measure_socket_latency(server: Server, seconds: float) -> Json:
    """`latency` with every seat on its own socket."""
    return await measure_sockets(server, seconds, "always", STREAM_TABLE_COUNT, PACED_MOVES_PER_S)


async def measure_idle_connections(server: Server, seconds: float, uses_sockets: bool) -> Json:
    """`latency` with 10,000 idle streams or subscribed sockets open, one per player and three per table."""
    with seeding.connect_storage(server):
        tokens = [token for _, token in seeding.create_guests(IDLE_STREAM_COUNT + -IDLE_STREAM_COUNT % 3)]
    seats = []
    for group in batched(tokens, 3, strict=True):
        connections = [await Connection.open(server.port, token) for token in group]
        table_id = await open_table(connections, {"clock": {"initial_s": 3600}})
        seats += [(table_id, token) for token in group]
        for connection in connections:
            connection.close()
    server.wait_until_idle()

    initial_bytes = server.read_resident_bytes()
    with ExitStack() as stack:
        for table_id, token in seats[:IDLE_STREAM_COUNT]:
            if uses_sockets:
                socket = stack.enter_context(closing(await SocketConnection.open(server.port, token)))
                reply = await socket.request({"type": "subscribe", "channel": f"tables/{table_id}"})
                if decode_message(reply).problem:
                    raise RuntimeError(reply.decode())
            else:
                connection = stack.enter_context(closing(await Connection.open(server.port, token)))
                await anext(connection.stream(f"/v1/tables/{table_id}/stream", Update))
        opened_bytes = server.read_resident_bytes()
        measure = measure_socket_latency if uses_sockets else measure_latency
        results = await measure(server, max(seconds, 20))  # Long enough for every connection's keep-alive.
        added_bytes = max(opened_bytes, server.read_resident_bytes()) - initial_bytes
    return {"kb_per_connection": round(added_bytes / IDLE_STREAM_COUNT / 1000, 1), **results}


async def measure_long_match(server: Server, seconds: float) -> Json:
    """The ratio of CPU per move from deal 200 to that from deal 2."""
    ratios = []
    with seeding.connect_storage(server):
        for _ in range(_ROUND_COUNT):
            early_rate, late_rate = [
                await _measure_seeded_rate(server, deal_count, seconds / _ROUND_COUNT) for deal_count in (1, 199)
            ]
            ratios.append(early_rate / late_rate)
    return _summarize_ratios(ratios)


async def measure_many_matches(server: Server, seconds: float) -> Json:
    """The ratio of CPU per move with 100,000 stored matches to that with none."""
    with seeding.connect_storage(server):
        players = [player for player, _ in seeding.create_guests(3000)]
        template = seeding.simulate_match(10, finished=True, players=players[:3])
        seeding.store_copies(
            template, [random.sample(players, 3) for _ in range(STORED_MATCH_COUNT)], enqueue_jobs=False
        )
        server.wait_until_idle()

    ratios = []
    with start_server() as empty_server:
        for _ in range(_ROUND_COUNT):
            rates = []
            for target in empty_server, server:
                with seeding.connect_storage(target):
                    rates.append(await _measure_seeded_rate(target, 1, seconds / _ROUND_COUNT))
            ratios.append(rates[0] / rates[1])
    return _summarize_ratios(ratios)


async def measure_forfeit(server: Server, seconds: float) -> Json:
    """The time from a deadline to the forfeit's arrival on a stream, while `hard` AI turns are queued."""
    tokens = await create_bots(server.port, 3)
    seats = [await Connection.open(server.port, token) for token in tokens]

    async def measure_delay(table_id: str) -> float:
        with closing(await Connection.open(server.port)) as listener:
            views = [update["table"] async for update in listener.stream(f"/v1/tables/{table_id}/stream", Any)]
        return time.time() - datetime.fromisoformat(views[0]["deadline"]).timestamp()

    tasks = []
    for _ in range(50):
        for _ in range(10):
            await open_table(seats[:1], {"ai": ["hard", "hard"]})
        tasks.append(asyncio.create_task(measure_delay(await open_table(seats, {"clock": {"initial_s": 1}}))))
        await asyncio.sleep(0.05)
    delays_s = await asyncio.gather(*tasks)
    for seat in seats:
        seat.close()
    return {"p50_ms": round(median(delays_s) * 1000), "worst_ms": round(max(delays_s) * 1000)}


SCENARIOS: dict[str, Callable[[Server, float], Coroutine[Any, Any, Json]]] = {
    "batch": measure_batch,
    "socket-turn": partial(measure_sockets, view="turn"),
    "socket-always": partial(measure_sockets, view="always"),
    "small-bots": measure_small_bots,
    "against-ai": measure_against_ai,
    "streams": measure_streams,
    "latency": measure_latency,
    "socket-latency": measure_socket_latency,
    "idle": partial(measure_idle_connections, uses_sockets=False),
    "socket-idle": partial(measure_idle_connections, uses_sockets=True),
    "long-match": measure_long_match,
    "many-matches": measure_many_matches,
    "match-size": archive.measure_match_size,
    "small-redis": archive.measure_small_redis,
    "large-archive": archive.measure_large_archive,
    "operations": operations.measure_operations,
    "forfeit": measure_forfeit,
    "noisy-neighbour": noisy_neighbours.measure_noisy_neighbours,
    "refusals": refusals.measure_refusals,
}
SERVER_SETTINGS: dict[str, Json] = {
    # So that each match that ends during the measurement is also archived during it.
    "batch": {"archive_delay_s": 0},
    "socket-turn": {"archive_delay_s": 0},
    "socket-always": {"archive_delay_s": 0},
    "match-size": {"archive_delay_s": 0},
    "small-redis": {"redis_max_memory": "16mb"},
    "operations": operations.SETTINGS,
    "large-archive": archive.UNLIMITED_READS,
}
OPEN_FILES_LIMITS = {"noisy-neighbour": noisy_neighbours.OPEN_FILES_LIMIT}


async def _measure_seeded_rate(server: Server, deal_count: int, seconds: float) -> float:
    """Moves per CPU-second of three new bots at 300 tables that have each played `deal_count` deals."""
    guests = seeding.create_guests(3)
    group, metrics = [player for player, _ in guests], MoveMetrics()
    seeding.store_copies(seeding.simulate_match(deal_count, finished=False, players=group), [group] * BATCH_TABLE_COUNT)
    load = [play_in_batches(server.port, [token for _, token in guests], metrics, table_count=0)]
    return float((await measure_load(server, metrics, load, seconds, warm_up_s=1))["moves_per_server_cpu_s"])


def _summarize_ratios(ratios: list[float]) -> Json:
    return {"cost_ratio": round(median(ratios), 3), "rounds": [round(ratio, 2) for ratio in ratios]}
