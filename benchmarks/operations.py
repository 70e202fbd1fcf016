"""Times the operations that depend on the size of a match, a player's tables or a tournament, at two sizes each."""

import time
from collections.abc import Sequence
from contextlib import closing
from statistics import median_low

import redis

from benchmarks import seeding
from benchmarks.connection import Connection
from benchmarks.server import Server
from sergeant.rules.value import Json

SETTINGS = {"requests_per_second": 1_000_000, "max_tables_per_player": 2000}

_SAMPLE_COUNT = 21
_MATCH_DEAL_COUNTS = 3, 300
_TABLE_COUNTS = 10, 1000
_ENTRANT_COUNTS = 100, 1000
_TOURNAMENT = {"name": "Cup", "rounds": 1, "deals_per_round": 1}


async def measure_operations(server: Server, seconds: float) -> Json:
    """For each operation, its median milliseconds at the small and the large size."""
    results: dict[str, list[float]] = {}
    with seeding.connect_storage(server):
        for measure, sizes in (
            (_measure_match, _MATCH_DEAL_COUNTS),
            (_measure_player, _TABLE_COUNTS),
            (_measure_tournament, _ENTRANT_COUNTS),
        ):
            for size in sizes:
                for name, value in (await measure(server, size)).items():
                    results.setdefault(name, []).append(value)
    return results


async def _measure_match(server: Server, deal_count: int) -> dict[str, float]:
    players, tokens = zip(*seeding.create_guests(3), strict=True)
    seeding.store_copies(seeding.simulate_match(deal_count, finished=True, players=players), [players])
    with closing(await Connection.open(server.port, tokens[0])) as connection:
        (table,) = (await connection.request("GET", "/v1/me/tables"))["items"]
        paths = {name: f"/v1/tables/{table['id']}/{name}" for name in ("deals", "record")}
        paths |= {
            "table": f"/v1/tables/{table['id']}",
            "last events": f"/v1/tables/{table['id']}/events?after={table['version'] - 10}",
        }
        return {f"match: {name}": await _time_request(connection, "GET", path) for name, path in paths.items()}


async def _measure_player(server: Server, table_count: int) -> dict[str, float]:
    players, tokens = zip(*seeding.create_guests(3), strict=True)
    seeding.store_copies(seeding.simulate_match(1, finished=False, players=players), [players] * table_count)
    server.wait_until_idle()
    requests = {
        "tables": ("GET", "/v1/me/tables?status=playing&limit=10"),
        "profile": ("GET", f"/v1/players/{players[0].id}"),
        "new table": ("POST", "/v1/tables"),
        "rooms": ("GET", "/v1/rooms"),
    }
    with closing(await Connection.open(server.port, tokens[0])) as connection:
        return {f"player: {name}": await _time_request(connection, *request) for name, request in requests.items()}


async def _measure_tournament(server: Server, entrant_count: int) -> dict[str, float]:
    organiser_token, *tokens = (token for _, token in seeding.create_guests(entrant_count + 1))
    with (
        closing(await Connection.open(server.port, organiser_token)) as organiser,
        redis.Redis.from_url(server.redis_url) as redis_client,
    ):
        path = f"/v1/tournaments/{(await organiser.request('POST', '/v1/tournaments', _TOURNAMENT))['id']}"
        initial_bytes, durations_ms = redis_client.info("persistence")["aof_current_size"], []
        for token in tokens:
            with closing(await Connection.open(server.port, token)) as entrant:
                durations_ms.append(await _time_request(entrant, "POST", f"{path}/entries", sample_count=1))
        written_bytes = redis_client.info("persistence")["aof_current_size"] - initial_bytes
        await organiser.request("POST", f"{path}/start")
        started_at = time.perf_counter()
        while not (await organiser.request("GET", f"{path}/tables"))["items"]:
            time.sleep(0.02)
        results = {"open round": round(1000 * (time.perf_counter() - started_at))}
        results |= {"KB written by all entries": round(written_bytes / 1000)}
        paths = {"standings": path, "entries": f"{path}/entries", "tables": f"{path}/tables", "list": "/v1/tournaments"}
        timings = {name: await _time_request(organiser, "GET", path) for name, path in paths.items()}
        timings["enter"] = _get_median(durations_ms[-_SAMPLE_COUNT:])
        await organiser.request("POST", f"{path}/cancel")
    return {f"tournament: {name}": value for name, value in (results | timings).items()}


async def _time_request(connection: Connection, method: str, path: str, sample_count: int = _SAMPLE_COUNT) -> float:
    durations_ms = []
    for _ in range(sample_count):
        started_at = time.perf_counter()
        status, body = await connection.send(method, path)
        durations_ms.append(1000 * (time.perf_counter() - started_at))
        if status >= 300:
            raise RuntimeError(f"{method} {path}: {body.decode()}")
    return _get_median(durations_ms)


def _get_median(durations_ms: Sequence[float]) -> float:
    return round(median_low(durations_ms), 1)
