"""Measures throughput, CPU and latency under a steady load."""

import asyncio
import time
from collections.abc import Coroutine, Iterable
from typing import Any

from benchmarks.load import MoveMetrics
from benchmarks.server import Server
from sergeant.rules.value import Json


async def measure_load(
    server: Server,
    metrics: MoveMetrics,
    load: Iterable[Coroutine[Any, Any, None]],
    seconds: float,
    warm_up_s: float = 3,
) -> Json:
    """Run the coroutines in `load`, measure for `seconds` from `warm_up_s` after the first move, then cancel them."""
    async with asyncio.TaskGroup() as task_group:
        tasks = [task_group.create_task(coroutine) for coroutine in load]
        while not metrics.moves:
            await asyncio.sleep(0.1)
        await asyncio.sleep(warm_up_s)
        before, moves, started_at = server.read_cpu_times(), metrics.moves, time.perf_counter()
        # Reading the CPU times blocks the event loop, so discard the latencies of the moves then in flight.
        await asyncio.sleep(0.1)
        metrics.latencies_s.clear()
        await asyncio.sleep(seconds)
        latencies = sorted(metrics.latencies_s)
        after, moves, elapsed_s = server.read_cpu_times(), metrics.moves - moves, time.perf_counter() - started_at
        for task in tasks:
            task.cancel()

    cpu_times = {role: after[role] - before[role] for role in after}
    results = {
        "moves_per_s": round(moves / elapsed_s),
        "moves_per_server_cpu_s": round(moves / sum(cpu_times.values())),
        "cpu_us_per_move": {role: round(cpu_s / moves * 1e6, 1) for role, cpu_s in cpu_times.items()},
    }
    if latencies:
        results |= {
            f"p{percentile}_ms": round(latencies[len(latencies) * percentile // 100] * 1000, 1)
            for percentile in (50, 99)
        }
    return results
