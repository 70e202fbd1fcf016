"""The current announcements, stored as one document."""

from collections.abc import Callable

from msgspec import msgpack

from sergeant.features.announcements.jobs import ANNOUNCEMENT_JOB
from sergeant.rules.value import Value
from sergeant.runtime import jobs
from sergeant.storage.redis import database, documents, game_time
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key


class Announcement(Value, frozen=True):
    id: str
    text: str
    created_at: int
    expires_at: int | None


_SHARD = 0
_KEY = format_key(_SHARD, "announcements")
_decoder = msgpack.Decoder(list[Announcement])


def load_announcements() -> list[Announcement]:
    """Return the announcements that haven't expired, newest first."""
    _, now, (blob,) = database.execute_command(game_time.load_with_time(_SHARD, _KEY))
    return _drop_expired(documents.decode_document(blob, _decoder) if blob else [], now)


def update_announcements(
    announcement_id: str, update_function: Callable[[list[Announcement], int], list[Announcement]]
) -> list[Announcement]:
    """Store and return `update_function(announcements, now)`, and enqueue the broadcast of `announcement_id`."""
    now = game_time.read_clock(_SHARD).wall

    def update_and_enqueue(stored: list[Announcement] | None) -> tuple[list[Announcement], list[Command]]:
        command = jobs.build_enqueue_command(ANNOUNCEMENT_JOB, _SHARD, announcement_id, now)
        return update_function(_drop_expired(stored or [], now), now), [command]

    return documents.update_document(_KEY, _decoder, update_and_enqueue)


def _drop_expired(announcements: list[Announcement], now: int) -> list[Announcement]:
    return [item for item in announcements if item.expires_at is None or item.expires_at > now]
