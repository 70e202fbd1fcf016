"""Writes players and matches directly to a server's Redis, because playing that many would take hours."""

import os
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import batched

from msgspec import convert
from msgspec.structs import replace

from benchmarks.load import Turn, choose_random_action
from benchmarks.server import Server
from sergeant.features.accounts.service import guests
from sergeant.features.tables.service.tables import generate_secret
from sergeant.features.tables.store import log, table_store
from sergeant.features.tables.store.log import LogSegment
from sergeant.features.tables.store.table_store import StoredTable, VersionedTable
from sergeant.rules.match import Match
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import Player
from sergeant.rules.simulator import TableSimulator
from sergeant.rules.steps import StartMatch, TakeSeat
from sergeant.rules.table import ClockReading, Table, TableSettings, apply_steps
from sergeant.settings import get_settings, get_variable_name
from sergeant.storage.ids import generate_id
from sergeant.storage.redis import database, documents, game_time

type MatchTemplate = tuple[Table, LogSegment, list[LogSegment]]

_MOVE_DELAY_RANGE_MS = (1000, 10_000)


@contextmanager
def connect_storage(server: Server) -> Iterator[None]:
    """Point this process's `sergeant.storage` at the Redis of `server`."""
    os.environ[get_variable_name("redis_url")] = server.redis_url
    get_settings.cache_clear()
    database.get_topology.cache_clear()
    try:
        yield
    finally:
        del os.environ[get_variable_name("redis_url")]


def create_guests(count: int) -> list[tuple[Player, str]]:
    """Store `count` bots, and return each with its token."""
    views = [guests.create_guest(None, "bot", "127.0.0.1") for _ in range(count)]
    return [(Player(**guest["player"]), guest["token"]) for guest in views]


def simulate_match(deal_count: int, *, finished: bool, players: Sequence[Player]) -> MatchTemplate:
    """Simulate `deal_count` deals of random moves with human delays. Twelve tricks don't end the match."""
    config = create_match_config("3-5-8", generate_secret(), deal_count if finished else None, duplicate=True)
    simulator = TableSimulator(config, players)
    empty_table = replace(simulator.table, match=Match(config), version=0)
    _, entries = apply_steps(
        empty_table, *(TakeSeat(seat, player) for seat, player in enumerate(players)), StartMatch()
    )
    while (deal := simulator.table.match.deal) and deal.number <= deal_count:
        entries += simulator.apply_action(
            deal.actor, choose_random_action(convert(simulator.get_view(deal.actor)["turn"], Turn))
        )

    timestamp, seq = game_time.read_clock(0).wall - len(entries) * _MOVE_DELAY_RANGE_MS[1], 0
    segment, sealed_segments = LogSegment(1, timestamp), []
    for entry in entries:
        previous_timestamp, timestamp = timestamp, timestamp + random.randint(*_MOVE_DELAY_RANGE_MS)
        segment, completed_segments = log.append_entries(segment, [entry], seq, previous_timestamp, timestamp)
        sealed_segments += completed_segments
        seq += len(entry.events)
    return replace(simulator.table, settings=TableSettings(), time_left_ms=(600_000,) * 3), segment, sealed_segments


def store_copies(template: MatchTemplate, seatings: Sequence[Sequence[Player]], *, enqueue_jobs: bool = True) -> None:
    """Store `template` once per item of `seatings`, with its log, its indexes and, if `enqueue_jobs`, its jobs."""
    table, segment, sealed_segments = template
    encoded_segments = [log.encode_segment(sealed_segment) for sealed_segment in sealed_segments]
    for batch in batched(seatings, 500, strict=False):
        now = game_time.read_clock(0)
        writes = [_build_copy_write(table, segment, encoded_segments, group, now) for group in batch]
        for write in writes:
            write.commands = [command for command in write.commands if enqueue_jobs or ":jobs:" not in str(command[1])]
        documents.compare_and_swap(writes)


def _build_copy_write(
    table: Table, segment: LogSegment, sealed_segments: list[bytes], group: Sequence[Player], now: ClockReading
) -> documents.ConditionalWrite:
    table = replace(table, id=generate_id(), created_at=now.wall, turn_started_at=now.game, seats=tuple(group))
    write = table_store.build_table_write(VersionedTable(documents.ABSENT, None, now), table, [])
    commands = [*write.commands, ("RPUSH", table_store.get_log_key(table.id), *sealed_segments)]
    return replace(
        write, value=documents.encode_document(StoredTable(table, segment, now.wall)), commands=commands, message=b""
    )
