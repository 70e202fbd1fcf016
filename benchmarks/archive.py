"""The archive at scale: Redis's memory, the cost of reading history, and a match's size on disk."""

import asyncio
import random
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import batched
from statistics import median

from msgspec.structs import replace

from benchmarks import seeding
from benchmarks.connection import Connection
from benchmarks.load import MoveMetrics, create_bots, play_in_batches
from benchmarks.server import Server, start_server
from sergeant.features.archive.store import matches, queues
from sergeant.features.archive.store.matches import ArchivedMatch, NewMatch
from sergeant.features.tables.store import log, packed_logs
from sergeant.rules.players import Player
from sergeant.rules.value import Json
from sergeant.runtime import admission
from sergeant.storage.ids import generate_id
from sergeant.storage.redis import servers
from sergeant.storage.redis.indexes import format_member
from sergeant.storage.sql.engine import Database

SMALL_REDIS_MATCH_COUNT = 100_000
SMALL_REDIS_MATCHES_PER_S = 400
ARCHIVE_SIZES = (1000, 1_000_000)
UNLIMITED_READS = {"requests_per_second": 10**6}

_PLAYER_COUNT = 1000
_TEMPLATE_COUNT = 50
_SEED_BATCH_SIZE = 20_000
_MEMORY_SAMPLE_COUNT = 5
_PAGE_SIZE = 50

type PathFactory = Callable[[], str]


async def measure_small_redis(server: Server, seconds: float) -> Json:
    """Redis's memory while 100,000 one-deal matches are stored at a fixed rate, and bots play others over HTTP.

    The bots raise on any refusal. `refusals` counts the times that a new table would have had a 503.
    """

    def store_matches() -> tuple[list[int], int]:
        used_bytes, refusal_count, batch_size = [], 0, SMALL_REDIS_MATCHES_PER_S // 10
        started_at = time.monotonic()
        for stored_count in range(0, SMALL_REDIS_MATCH_COUNT, batch_size):
            time.sleep(max(0, started_at + stored_count / SMALL_REDIS_MATCHES_PER_S - time.monotonic()))
            refusal_count += admission.check_storage_capacity() is not None
            seeding.store_copies(template, [random.sample(players, 3) for _ in range(batch_size)])
            used_bytes.append(servers.read_memory_usage()[0].used_bytes)
        return used_bytes, refusal_count

    with seeding.connect_storage(server):
        players = [player for player, _ in seeding.create_guests(300)]
        template = seeding.simulate_match(1, finished=True, players=players[:3])
        metrics, tokens = MoveMetrics(), await create_bots(server.port, 3)
        async with asyncio.TaskGroup() as task_group:
            bots = task_group.create_task(play_in_batches(server.port, tokens, metrics, 5, {"max_deals": 1}))
            used_bytes, refusal_count = await asyncio.to_thread(store_matches)
            bots.cancel()
        _wait_until_archived()
        periods = batched(used_bytes, len(used_bytes) // _MEMORY_SAMPLE_COUNT, strict=False)
        return {
            "archived_matches": _query_archive(server, "SELECT count(*) FROM matches"),
            "moves_over_http": metrics.moves,
            "refusals": refusal_count,
            "median_mb_by_fifth": [round(median(period) / 2**20, 2) for period in periods],
            "peak_mb": round(max(used_bytes) / 2**20, 2),
            "final_mb": round(servers.read_memory_usage()[0].used_bytes / 2**20, 2),
        }


async def measure_match_size(server: Server, seconds: float) -> Json:
    """The growth of the SQLite file per ten-deal match, with human delays and guests who have no other match."""
    match_count = 3000
    with seeding.connect_storage(server):
        players = [player for player, _ in seeding.create_guests(3 * match_count)]
        initial_bytes = _read_archive_bytes(server)
        for groups in batched(batched(players, 3, strict=True), match_count // _TEMPLATE_COUNT, strict=True):
            seeding.store_copies(_simulate_ten_deals(groups[0]), groups)
        _wait_until_archived()
    return {"bytes_per_match": round((_read_archive_bytes(server) - initial_bytes) / match_count)}


async def measure_large_archive(server: Server, seconds: float) -> Json:
    """The median latency of each read with a million ten-deal matches archived, and its ratio to that with 1,000."""
    with start_server(None, **UNLIMITED_READS) as small_server:
        targets = small_server, server
        path_factories = [_seed_archive(target, size) for target, size in zip(targets, ARCHIVE_SIZES, strict=True)]
        connections = [await Connection.open(target.port) for target in targets]
        results: Json = {"bytes_per_match": round(_read_archive_bytes(server) / ARCHIVE_SIZES[1])}
        for name in path_factories[0]:
            latencies_s: tuple[list[float], list[float]] = [], []
            deadline = time.monotonic() + seconds / 5
            while time.monotonic() < deadline:
                for connection, factories, samples in zip(connections, path_factories, latencies_s, strict=True):
                    path, started_at = factories[name](), time.perf_counter()
                    status, body = await connection.send("GET", path)
                    samples.append(time.perf_counter() - started_at)
                    if status != 200:
                        raise RuntimeError(f"GET {path}: {body.decode()}")
            small_s, large_s = map(median, latencies_s)
            results[name] = {"ms": round(large_s * 1000, 2), "ratio": round(large_s / small_s, 2)}
        for connection in connections:
            connection.close()
    return results


def _seed_archive(server: Server, match_count: int) -> dict[str, PathFactory]:
    """Insert the matches into SQL. One bot plays a third of them, a fifth of those against one rival."""
    with seeding.connect_storage(server):
        bot, rival, stranger, *others = (player for player, _ in seeding.create_guests(_PLAYER_COUNT))
        templates = [_build_template(others[:3]) for _ in range(_TEMPLATE_COUNT)]
    first_time, positions = int(time.time() * 1000) - 1000 * match_count, []
    with closing(Database(f"sqlite:///{server.archive_file}")) as database:
        for indexes in batched(range(match_count), _SEED_BATCH_SIZE, strict=False):
            new_matches = []
            for index in indexes:
                seats = [
                    *([bot, rival] if index % 15 == 0 else [bot] if index % 3 == 0 else []),
                    *random.sample(others, 3),
                ][:3]
                template = templates[index % _TEMPLATE_COUNT]
                table = replace(
                    template.table, id=generate_id(), created_at=first_time + 1000 * index, seats=tuple(seats)
                )
                new_matches.append(NewMatch(replace(template, table=table), {player.id: index for player in seats}))
                positions.append(format_member(table.created_at, table.id))
            with database.begin(write=True) as connection:
                matches.insert_matches(connection, new_matches)

    def choose_cursor() -> str:
        """Any page that is full at both sizes."""
        return positions[random.randrange(15 * _PAGE_SIZE + 15, match_count)]

    history = f"/v1/players/{bot.id}/matches"
    return {
        "record": lambda: f"/v1/tables/{random.choice(positions)[11:]}/record",
        "profile": lambda: f"/v1/players/{bot.id}",
        "first_page": lambda: history,
        "any_page": lambda: f"{history}?cursor={choose_cursor()}",
        "any_page_by_opponent": lambda: f"{history}?opponent={rival.id}&cursor={choose_cursor()}",
        "any_page_of_a_room": lambda: f"/v1/tables?status=finished&room=main&cursor={choose_cursor()}",
        "page_with_no_result": lambda: f"{history}?rated=true",
        "opponent_never_met": lambda: f"{history}?opponent={stranger.id}",
        "ai_never_met": lambda: f"{history}?opponent=ai-hard",
    }


def _build_template(players: Sequence[Player]) -> ArchivedMatch:
    table, open_segment, sealed_segments = _simulate_ten_deals(players)
    packed_log = packed_logs.pack_log([log.encode_segment(segment) for segment in (*sealed_segments, open_segment)])
    return ArchivedMatch(table, open_segment.started_at, packed_log)


def _simulate_ten_deals(players: Sequence[Player]) -> seeding.MatchTemplate:
    """The match is listed in a room and stores its rules, as an ordinary one does."""
    table, open_segment, sealed_segments = seeding.simulate_match(10, finished=True, players=players)
    config = replace(table.match.config, duplicate=False, stored_rules=table.match.config.rules)
    return replace(table, match=replace(table.match, config=config)), open_segment, sealed_segments


def _wait_until_archived() -> None:
    while queues.measure_backlog().pending_count:
        time.sleep(0.2)


def _read_archive_bytes(server: Server) -> int:
    return _query_archive(server, "PRAGMA page_count") * _query_archive(server, "PRAGMA page_size")


def _query_archive(server: Server, statement: str) -> int:
    with closing(sqlite3.connect(server.archive_file)) as connection:
        return int(connection.execute(statement).fetchone()[0])
