"""The documents that are yet to be archived: a sorted set per shard and type, scored by the time of finishing.

The commit that finishes a document enqueues it.
"""

from collections.abc import Iterable, Sequence
from itertools import batched
from typing import Any, Literal, get_args

from msgspec import Struct

from sergeant.storage.redis import database, game_time
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import SHARDS, format_key, get_shard

type Queue = Literal["tables", "analyses", "tournaments"]

QUEUES: tuple[Queue, ...] = get_args(Queue.__value__)


class Backlog(Struct, frozen=True):
    pending_count: int
    oldest_ms: int | None


def build_enqueue_command(queue: Queue, item_id: str, finished_at: int) -> Command:
    """Return the command, on the item's shard, that enqueues it."""
    return "ZADD", _get_queue_key(queue, get_shard(item_id)), finished_at, item_id


def build_dequeue_command(queue: Queue, item_id: str) -> Command:
    """Return the command, on the item's shard, that removes it from the queue."""
    return "ZREM", _get_queue_key(queue, get_shard(item_id)), item_id


def enqueue_items(queue: Queue, item_ids: Iterable[str], finished_at: int) -> None:
    """Enqueue the items outside any commit, or change their times."""
    database.execute_replicated_commands(
        [(get_shard(item_id), build_enqueue_command(queue, item_id, finished_at)) for item_id in item_ids]
    )


def select_unqueued_ids(queue: Queue, item_ids: Sequence[str]) -> list[str]:
    """Return those of `item_ids` that aren't in the queue."""
    shards = map(get_shard, item_ids)
    commands = [
        (shard, ("ZSCORE", _get_queue_key(queue, shard), item_id))
        for shard, item_id in zip(shards, item_ids, strict=True)
    ]
    return [
        item_id for item_id, score in zip(item_ids, database.execute_commands(commands), strict=True) if score is None
    ]


def list_due_ids(finished_before: int, max_count_per_shard: int) -> dict[Queue, list[str]]:
    """Return the oldest items of each queue that finished before the time given."""
    replies = _query_queues("ZRANGE", "-inf", finished_before, "BYSCORE", "LIMIT", 0, max_count_per_shard)
    return {queue: [item_id.decode() for ids in replies[queue] for item_id in ids] for queue in QUEUES}


def measure_backlog() -> Backlog:
    """Return the number of items in all the queues, and how long the oldest has been in one."""
    count = sum(map(sum, _query_queues("ZCARD").values()))
    times = [
        int(float(head[1])) for heads in _query_queues("ZRANGE", 0, 0, "WITHSCORES").values() for head in heads if head
    ]
    return Backlog(count, max(0, game_time.read_clock(0).wall - min(times)) if times else None)


def _query_queues(name: str, *arguments: str | int) -> dict[Queue, list[Any]]:
    commands = [(shard, (name, _get_queue_key(queue, shard), *arguments)) for queue in QUEUES for shard in SHARDS]
    return dict(
        zip(QUEUES, map(list, batched(database.execute_commands(commands), len(SHARDS), strict=True)), strict=True)
    )


def _get_queue_key(queue: Queue, shard: int) -> str:
    return format_key(shard, f"archive:{queue}")
