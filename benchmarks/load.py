"""Load generators: bots that make random legal moves over HTTP, in batches or on streams."""

import asyncio
import random
import time
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from msgspec import Struct

from benchmarks.connection import Connection
from sergeant.rules.value import Json

_MAX_HOST_TASKS = 4
_MAX_ACTIONS = 500


class Turn(Struct):
    id: int
    type: str
    cards: list[str] = []
    count: int = 0


class Table(Struct):
    id: str
    turn: Turn | None


class Update(Struct):
    table: Table


class Result(Struct):
    problem: Any


class Ending(Struct):
    you: int


class Turns(Struct):
    results: list[Result]
    tables: list[Table]
    finished: list[Ending]
    since: str


class MoveMetrics:
    """The move count and latencies that the load generators record."""

    def __init__(self) -> None:
        self.moves = 0
        self.latencies_s: list[float] = []


def choose_random_action(turn: Turn) -> Json:
    """Return a legal action for `turn`. It never claims, and rejects claims."""
    match turn.type:
        case "play":
            return {"turn": turn.id, "type": "play", "card": random.choice(turn.cards)}
        case "trump":
            return {"turn": turn.id, "type": "trump", "suit": random.choice("CDHS")}
        case "vote":
            return {"turn": turn.id, "type": "vote", "accept": False}
    return {"turn": turn.id, "type": turn.type, "cards": random.sample(turn.cards, turn.count)}


async def create_bots(port: int, count: int) -> list[str]:
    """Create `count` bots, and return their tokens."""
    with closing(await Connection.open(port)) as connection:
        return [(await connection.request("POST", "/v1/players", {"kind": "bot"}))["token"] for _ in range(count)]


async def open_table(connections: Sequence[Connection], settings: Json | None = None) -> str:
    """Create a table as the first connection's player, seat the others, and return its id."""
    table: Table = await connections[0].request("POST", "/v1/tables", settings or {}, Table)
    for connection in connections[1:]:
        await connection.request("POST", f"/v1/tables/{table.id}/seats", {}, Table)
    return table.id


async def play_in_batches(
    port: int, tokens: Sequence[str], metrics: MoveMetrics, table_count: int, settings: Json | None = None
) -> None:
    """Play all the bots' tables through /v1/turns, keeping `table_count` new ones open, until cancelled."""
    free_slots = asyncio.Semaphore(table_count)

    async def run_bot(token: str) -> None:
        with closing(await Connection.open(port, token)) as connection:
            response = await connection.request("POST", "/v1/turns", {}, Turns)
            while True:
                actions = [
                    {"table": table.id, **choose_random_action(table.turn)} for table in response.tables[:_MAX_ACTIONS]
                ]
                body = {"actions": actions, "since": response.since, "wait": 20}
                response = await connection.request("POST", "/v1/turns", body, Turns)
                if problems := [result.problem for result in response.results if result.problem]:
                    raise RuntimeError(problems[0])
                metrics.moves += len(actions)
                for ending in response.finished:
                    if table_count and ending.you == 0:
                        free_slots.release()

    async def open_tables() -> None:
        connections = [await Connection.open(port, token) for token in tokens]
        try:
            while await free_slots.acquire():
                await open_table(connections, settings)
        finally:
            for connection in connections:
                connection.close()

    async with asyncio.TaskGroup() as task_group:
        for token in tokens:
            task_group.create_task(run_bot(token))
        for _ in range(min(_MAX_HOST_TASKS, table_count)):
            task_group.create_task(open_tables())


async def play_by_stream(
    port: int, tokens: Sequence[str], metrics: MoveMetrics, moves_per_s: float | None = None
) -> None:
    """Play consecutive tables, with one stream per seat and one request per move, until cancelled."""
    sent_at: float | None = None
    next_move_at = time.perf_counter()

    async def play_seat(table_id: str, token: str, action_connection: Connection) -> None:
        nonlocal sent_at, next_move_at
        with closing(await Connection.open(port, token)) as stream_connection:
            async for update in stream_connection.stream(f"/v1/tables/{table_id}/stream", Update):
                if update.table.turn is None:
                    continue
                if sent_at is not None:
                    metrics.latencies_s.append(time.perf_counter() - sent_at)
                if moves_per_s:
                    # Poisson arrivals, so that the server's speed doesn't affect the schedule.
                    next_move_at += random.expovariate(moves_per_s)
                    await asyncio.sleep(next_move_at - time.perf_counter())
                sent_at = time.perf_counter()
                await action_connection.request(
                    "POST", f"/v1/tables/{table_id}/actions", choose_random_action(update.table.turn), Table
                )
                metrics.moves += 1

    action_connections = [await Connection.open(port, token) for token in tokens]
    try:
        while True:
            table_id, sent_at = await open_table(action_connections), None
            await asyncio.gather(*(play_seat(table_id, *seat) for seat in zip(tokens, action_connections, strict=True)))
    finally:
        for action_connection in action_connections:
            action_connection.close()
