"""Times lists, leaderboards and pairing on a server that holds many rated players and open tables."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import batched
from statistics import median

import redis

from benchmarks import seeding
from benchmarks.connection import Connection
from benchmarks.server import Server
from sergeant.features.ratings.models import FIRM_MATCH_COUNT, Estimate, Rating
from sergeant.features.ratings.store import ratings as ratings_store
from sergeant.features.tables.service import commits
from sergeant.features.tables.service.tables import generate_secret
from sergeant.features.tournaments.models import pairing
from sergeant.features.tournaments.models.tournament import MAX_ENTRIES, MAX_ROUNDS, RoundTable
from sergeant.rules import seating
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import Player
from sergeant.rules.rulesets import DEFAULT_RULESET
from sergeant.rules.table import Origin, TableSettings
from sergeant.rules.value import Json
from sergeant.storage.ids import generate_id

_SAMPLE_COUNT = 200
_PAIRING_SAMPLE_COUNT = 30
_BURST_SIZE = 900
_MAX_CONCURRENT_TICKETS = 150
# Concurrent writes share one fsync.
_WRITER_COUNT = 16


async def run_scenario(server: Server, *, player_count: int, table_count: int) -> Json:
    """Seed `player_count` rated players and `table_count` waiting tables, and return the response times."""
    guests = _seed_storage(server, player_count, table_count)
    server.wait_until_idle()
    # These players have equal ratings, so pairing never waits for a rating window to widen.
    tokens = [token for _, token in guests[: 3 * (_BURST_SIZE + 3 * _PAIRING_SAMPLE_COUNT) : 3]]
    paths = {
        "open_tables": "/v1/tables?room=main&status=waiting",
        "all_tables": "/v1/tables",
        "rooms": "/v1/rooms",
        "name_search": "/v1/players?name=bot+k",
        "leaderboard_first_page": "/v1/leaderboards?kind=bot",
        "leaderboard_last_page": f"/v1/leaderboards?kind=bot&cursor={player_count - 52}",
        "profile": f"/v1/players/{guests[0][0].id}",
    }
    results: Json = {"players": player_count, "tables": table_count}
    with closing(await Connection.open(server.port)) as connection:
        for name, path in paths.items():
            results[f"{name}_ms"] = await _measure_median_ms(partial(connection.request, "GET", path), _SAMPLE_COUNT)

    groups = iter(batched(tokens, 3, strict=False))
    results["pairing_three_ms"] = await _measure_median_ms(
        lambda: _match_players(server.port, next(groups)), _PAIRING_SAMPLE_COUNT
    )
    cpu_s = sum(server.read_cpu_times().values())
    results[f"pairing_{_BURST_SIZE}_ms"] = await _measure_median_ms(
        partial(_match_players, server.port, tokens[-_BURST_SIZE:]), 1
    )
    results["server_cpu_ms_per_player_paired"] = round(
        1000 * (sum(server.read_cpu_times().values()) - cpu_s) / _BURST_SIZE, 1
    )
    results[f"slowest_swiss_round_of_{MAX_ENTRIES}_ms"] = _measure_slowest_pairing_ms()
    with redis.Redis.from_url(server.redis_url) as redis_client:
        command_stats = redis_client.info("commandstats")
    return results | {
        "key_scans": sum(command_stats.get(f"cmdstat_{name}", {"calls": 0})["calls"] for name in ("scan", "keys"))
    }


def _seed_storage(server: Server, player_count: int, table_count: int) -> list[tuple[Player, str]]:
    """Create players with a firm rating each, of whom the first `table_count` host a waiting table."""

    def rate_group(group: Sequence[Player]) -> None:
        players_by_id = {player.id: player for player in group}
        before = ratings_store.load_versioned_ratings([DEFAULT_RULESET], players_by_id)[DEFAULT_RULESET]
        estimates = {player.id: Estimate(28 - 3 * index, 3) for index, player in enumerate(group)}
        after = {
            player_id: Rating(estimate.mu, estimate.sigma, FIRM_MATCH_COUNT, estimate, FIRM_MATCH_COUNT)
            for player_id, estimate in estimates.items()
        }
        ratings_store.commit_ratings(DEFAULT_RULESET, before, after, players_by_id)

    def create_table(player: Player) -> None:
        table_id, config = generate_id(), create_match_config(DEFAULT_RULESET, generate_secret())
        commits.create_table_once(
            table_id, lambda now: seating.open_table(table_id, now, config, TableSettings(), [player], Origin())
        )

    with seeding.connect_storage(server), ThreadPoolExecutor(_WRITER_COUNT) as pool:
        guests = [guest for batch in pool.map(seeding.create_guests, [100] * (player_count // 100)) for guest in batch]
        players = [player for player, _ in guests]
        list(pool.map(rate_group, batched(players[: player_count - player_count % 3], 3, strict=True)))
        list(pool.map(create_table, players[:table_count]))
    return guests


async def _measure_median_ms(action: Callable[[], Awaitable[object]], sample_count: int) -> float:
    durations_s = []
    for _ in range(sample_count):
        started_at = time.perf_counter()
        await action()
        durations_s.append(time.perf_counter() - started_at)
    return round(1000 * median(durations_s), 1)


async def _match_players(port: int, tokens: Sequence[str]) -> None:
    semaphore = asyncio.Semaphore(_MAX_CONCURRENT_TICKETS)

    async def wait_for_match(token: str) -> None:
        async with semaphore:
            with closing(await Connection.open(port, token)) as connection:
                ticket = await connection.request("POST", "/v1/matchmaking", {})
                while ticket["status"] == "waiting":
                    ticket = await connection.request("GET", "/v1/matchmaking?wait=3")
        if ticket["status"] != "matched":
            raise RuntimeError(f"A ticket ended as {ticket}")

    async with asyncio.timeout(120):
        await asyncio.gather(*map(wait_for_match, tokens))


def _measure_slowest_pairing_ms() -> float:
    """Pair `MAX_ENTRIES` players for `MAX_ROUNDS` with a fixed ranking, the worst case for avoiding repeats."""
    ranked_ids, durations_s = [str(number) for number in range(MAX_ENTRIES)], []
    previous_tables: list[RoundTable] = []
    for _ in range(MAX_ROUNDS):
        started_at = time.perf_counter()
        previous_tables += pairing.pair_round(ranked_ids, previous_tables, "ai")
        durations_s.append(time.perf_counter() - started_at)
    return round(1000 * max(durations_s), 1)
