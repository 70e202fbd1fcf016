"""Moves documents from Redis to SQL. A kill at any point loses none, and a repeat duplicates none.

1. Take SQL's write lock, and only then read Redis. So a rename or a deletion, which changes Redis first and then SQL,
   can't be overwritten by an older copy.
2. Commit the copies, and record the batch in Redis, which from then on refuses an archive that lacks it.
3. Delete each document from Redis if it is still what was copied.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress

from msgspec import Struct
from sqlalchemy import Connection

from sergeant.features.archive.store import queues, recent_ids
from sergeant.features.archive.store.queues import Queue
from sergeant.storage.redis import database, documents, game_time
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.documents import ETAG_LENGTH, ConditionalWrite
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import get_shard
from sergeant.storage.sql import binding
from sergeant.storage.sql.engine import get_database

type KeyFunction = Callable[[str], tuple[str, str | None]]
"""Returns the key of an item's document, and that of the list that belongs to it or None."""
type CopyFunction = Callable[[Connection, list[Document]], Mapping[str, Sequence[Command]]]
"""Stores documents in SQL. Returns by id the further commands that evict each, omitting those that must stay."""

# Replies count towards Redis's memory cap.
_MAX_BYTES_PER_SHARD = 64 * 1024
_RETRY_DELAY_MS = 250

_load_script = Script("load_for_archive")


class Document(Struct, frozen=True, gc=False):
    id: str
    keys: tuple[str, str | None]
    blob: bytes
    """Empty if the document doesn't exist."""
    list_items: list[bytes]


def transfer_documents(queue: Queue, item_ids: Sequence[str], get_keys: KeyFunction, copy: CopyFunction) -> list[str]:
    """Archive as many of the items as fit in a batch, and return the ids that left the queue.

    It blocks its thread, so it isn't for web processes. Raises ArchiveMismatchError or StorageUnavailableError.
    """
    with get_database().begin(write=True) as connection:
        bound_version, version = binding.load_bound_version(), binding.read_version(connection)
        binding.require_version(version, bound_version or version)
        loaded = load_documents(item_ids, get_keys)
        commands_by_id = copy(connection, [document for document in loaded if document.blob])
        next_version = binding.increment_version(connection, version) if commands_by_id else None
    if next_version and not binding.bind_version(bound_version, next_version):
        return []  # Another process has bound a batch meanwhile.
    pinned_ids = {document.id for document in loaded if document.blob and document.id not in commands_by_id}
    evicted_ids = evict_documents(
        queue, [document for document in loaded if document.id not in pinned_ids], commands_by_id
    )
    queues.enqueue_items(queue, pinned_ids, game_time.read_clock(0).wall + _RETRY_DELAY_MS)
    return evicted_ids


def load_documents(item_ids: Iterable[str], get_keys: KeyFunction) -> list[Document]:
    """Return a prefix of each shard's items, each read atomically with its list, once the replicas hold them."""
    keys_by_shard: dict[int, dict[str, tuple[str, str | None]]] = {}
    for item_id in item_ids:
        keys_by_shard.setdefault(get_shard(item_id), {})[item_id] = get_keys(item_id)
    commands = [
        _load_script(
            shard,
            _MAX_BYTES_PER_SHARD,
            *(key or "" for keys in keys_by_id.values() for key in keys),
        )
        for shard, keys_by_id in keys_by_shard.items()
    ]
    return [
        Document(item_id, keys, blob, list_items)
        for keys_by_id, reply in zip(
            keys_by_shard.values(), database.execute_replicated_commands(commands), strict=True
        )
        for (item_id, keys), (blob, list_items) in zip(keys_by_id.items(), reply, strict=False)
    ]


def evict_documents(
    queue: Queue, evicted: Sequence[Document], commands_by_id: Mapping[str, Sequence[Command]]
) -> list[str]:
    """Delete each document that is unchanged, with its list and its queue entry, and return their ids."""
    now = game_time.read_clock(0).wall
    writes = [
        ConditionalWrite(
            document.keys[0],
            document.blob[:ETAG_LENGTH],
            b"",
            [
                ("DEL", *filter(None, document.keys)),
                queues.build_dequeue_command(queue, document.id),
                *recent_ids.build_add_commands(document.id, now),
                *commands_by_id.get(document.id, ()),
            ],
        )
        for document in evicted
    ]
    return [document.id for document in compress(evicted, documents.compare_and_swap(writes))]
