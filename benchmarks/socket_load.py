"""A load generator: bots that make random legal moves on WebSockets."""

import asyncio
import random
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from msgspec import Struct, json

from benchmarks.connection import Connection
from benchmarks.load import MoveMetrics, Table, choose_random_action, open_table
from benchmarks.socket_connection import SocketConnection


class Message(Struct):
    table: Table | str | None = None
    ended: bool = False
    problem: Any = None


decode_message = json.Decoder(Message).decode


async def play_by_socket(
    port: int,
    tokens: Sequence[str],
    metrics: MoveMetrics,
    view: str,
    start_barrier: asyncio.Barrier,
    moves_per_s: float | None = None,
) -> None:
    """Play consecutive tables, with one socket per seat, until cancelled. Raises RuntimeError at any refusal."""
    loop, next_move_at = asyncio.get_running_loop(), time.perf_counter()
    sent_at: float | None = None
    endings: asyncio.Queue[None] = asyncio.Queue()

    def send_move(socket: SocketConnection, table_id: str, action: object) -> None:
        nonlocal sent_at
        sent_at = time.perf_counter()
        socket.send({"type": "act", "table": table_id, "action": action})
        metrics.moves += 1

    def handle_message(socket: SocketConnection, data: bytes) -> None:
        nonlocal next_move_at
        message = decode_message(data)
        if message.problem:
            raise RuntimeError(message.problem)
        if message.ended:
            endings.put_nowait(None)
        elif isinstance(table := message.table, Table) and table.turn:
            if sent_at is not None:
                metrics.latencies_s.append(time.perf_counter() - sent_at)
            if moves_per_s:
                # Poisson arrivals, so that the server's speed doesn't affect the schedule.
                next_move_at += random.expovariate(moves_per_s)
                delay_s = next_move_at - time.perf_counter()
                loop.call_later(delay_s, send_move, socket, table.id, choose_random_action(table.turn))
            else:
                send_move(socket, table.id, choose_random_action(table.turn))

    async def require_open(socket: SocketConnection) -> None:
        await socket.closed
        raise ConnectionError("The server closed a socket.")

    with ExitStack() as stack:
        sockets = [stack.enter_context(closing(await SocketConnection.open(port, token))) for token in tokens]
        connections = [stack.enter_context(closing(await Connection.open(port, token))) for token in tokens]
        async with asyncio.TaskGroup() as task_group:
            for socket in sockets:
                socket.on_message = partial(handle_message, socket)
                task_group.create_task(require_open(socket))
            table_id = await open_table(connections)
            await start_barrier.wait()
            next_move_at = time.perf_counter()
            while True:
                for socket in sockets:
                    socket.send({"type": "subscribe", "channel": f"tables/{table_id}", "view": view})
                for _ in sockets:
                    await endings.get()
                table_id, sent_at = await open_table(connections), None
