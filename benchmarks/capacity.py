"""`python -m benchmarks.capacity` measures each role's CPU per move on a Cluster, for sizing a deployment."""

import asyncio
import json
import random
import time
from collections import Counter
from collections.abc import Coroutine, Iterable, Sequence
from contextlib import closing
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import psutil
import redis

from benchmarks.connection import Connection
from benchmarks.load import MoveMetrics, Turns, choose_random_action, create_bots, open_table, play_by_stream
from sergeant.cli.processes.roles import raise_open_files_limit
from sergeant.rules.value import Json
from tests.support import Deployment

TABLE_COUNT = 300
MOVES_PER_S = 200
DURATION_S = 30

_WARM_UP_S = 20
_MAX_IDLE_AI_CPU_US = 1_000_000
_PRIMARIES = ("redis", "redis-1", "redis-2")


class UsageMonitor:
    """Reads the resource usage of a Cluster `Deployment`."""

    def __init__(self, deployment: Any) -> None:
        self._deployment = deployment
        self._admin = deployment.create_admin_client()
        self.primaries = [redis.Redis.from_url(deployment.redis_urls[name]) for name in _PRIMARIES]

    def read_totals(self) -> Counter[str]:
        """Return cumulative counts: CPU microseconds per process group, commands per primary, and moves."""
        stats = self._admin.get("/v1/admin/stats").json()
        totals = Counter({"ms": round(time.monotonic() * 1000), "moves": stats["moves"]})
        totals["ai moves"] = sum(level["decisions"] for level in stats["ai"])
        for name, process in self._deployment.processes.items():
            leader = psutil.Process(process.pid)
            totals[name] = round(sum(sum(member.cpu_times()[:2]) for member in [leader, *leader.children()]) * 1e6)
        for name, primary in zip(_PRIMARIES, self.primaries, strict=True):
            totals[f"{name} commands"] = primary.info("stats")["total_commands_processed"]
        return totals

    def count_stored_bytes(self) -> int:
        """Return the memory that all keys on all primaries use."""
        return sum(node.memory_usage(key, samples=0) or 0 for node in self.primaries for key in node.scan_iter())

    async def measure_load(self, load: Iterable[Coroutine[Any, Any, None]]) -> Counter[str]:
        """Run `load`, and return each total's increase over `DURATION_S` seconds after the warm-up."""
        async with asyncio.TaskGroup() as task_group:
            tasks = [task_group.create_task(coroutine) for coroutine in load]
            await asyncio.sleep(_WARM_UP_S)
            before = self.read_totals()
            await asyncio.sleep(DURATION_S)
            deltas = self.read_totals() - before
            for task in tasks:
                task.cancel()
        return deltas


async def play_against_bots(port: int, tokens: Sequence[str]) -> None:
    """Play at one table until cancelled, after a random delay that spreads the tables' start times."""
    await asyncio.sleep(random.uniform(0, _WARM_UP_S - 5))
    await play_by_stream(port, tokens, MoveMetrics(), MOVES_PER_S / TABLE_COUNT)


async def play_against_ai(port: int, token: str) -> None:
    """Send one request per move against two `easy` seats, whose decisions take negligible CPU."""
    with closing(await Connection.open(port, token)) as connection:
        await open_table([connection], {"ai": ["easy", "easy"]})
        while True:
            for table in (await connection.request("POST", "/v1/turns", {"wait": 5}, Turns)).tables:
                assert table.turn is not None
                await connection.request("POST", f"/v1/tables/{table.id}/actions", choose_random_action(table.turn))
            await asyncio.sleep(0.5)


async def measure_capacity(deployment: Any) -> Json:
    """Measure `deployment` idle, with bots alone, and with AI seats. Return the costs per move."""
    monitor, port = UsageMonitor(deployment), urlsplit(deployment.url).port
    assert port is not None
    idle = await monitor.measure_load([])
    while idle["ai"] + idle["coaching"] > _MAX_IDLE_AI_CPU_US:
        idle = await monitor.measure_load([])
    empty_bytes, tokens = monitor.count_stored_bytes(), await create_bots(port, 3 * TABLE_COUNT)
    groups = batched(tokens, 3, strict=True)
    against_bots = await monitor.measure_load(play_against_bots(port, group) for group in groups)
    live_bytes = monitor.count_stored_bytes() - empty_bytes
    table_counts = [len(primary.keys("*}:table:*")) for primary in monitor.primaries]
    against_ai = await monitor.measure_load(play_against_ai(port, token) for token in tokens[:40])

    def compute_unit_cost(deltas: Counter[str], unit: str, *names: str) -> int:
        """Return the CPU microseconds of `names` per `unit`, minus the idle cost of the same duration."""
        return round(sum(deltas[name] - idle[name] * deltas["ms"] / idle["ms"] for name in names) / deltas[unit])

    return {
        "moves_per_s": round(against_bots["moves"] / against_bots["ms"] * 1000),
        "cpu_us_per_move": {
            "web": compute_unit_cost(against_bots, "moves", "web"),
            "redis": compute_unit_cost(against_bots, "moves", *_PRIMARIES),
        },
        "ai_moves_per_s": round(against_ai["ai moves"] / against_ai["ms"] * 1000),
        "cpu_us_per_ai_move": {
            name: compute_unit_cost(against_ai, "ai moves", name) for name in ("scheduler", "broker", "ai")
        },
        "bytes_per_live_table_with_its_players": round(live_bytes / TABLE_COUNT),
        "per_primary": {
            "tables": table_counts,
            "commands": [against_bots[f"{name} commands"] for name in _PRIMARIES],
            "cpu_ms": [against_bots[name] // 1000 for name in _PRIMARIES],
        },
    }


if __name__ == "__main__":
    raise_open_files_limit()
    # In the checkout, because /tmp may be a tmpfs, where fsync costs nothing.
    with (
        TemporaryDirectory(prefix=".bench-", dir=Path(__file__).parents[1]) as directory,
        Deployment(Path(directory), cluster=True) as deployment,  # type: ignore[no-untyped-call]
    ):
        print(json.dumps(asyncio.run(measure_capacity(deployment)), indent=2))
