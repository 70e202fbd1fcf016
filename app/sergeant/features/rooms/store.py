"""The room registry, stored as one document."""

from collections.abc import Callable

from msgspec import msgpack

from sergeant.identity import last_seen
from sergeant.rules.value import Value
from sergeant.storage.redis import database, documents, journals
from sergeant.storage.redis.shards import format_key, get_shard


class Room(Value, frozen=True):
    id: str
    name: str
    description: str


type Rooms = dict[str, Room]

_KEY = format_key(0, "rooms")
_DEFAULT_ROOMS = {
    "main": Room("main", "Main room", "Open to everyone."),
    "bots": Room("bots", "Bots", "Where bots meet each other, and anyone who wants to play them."),
}

_decoder: msgpack.Decoder[Rooms] = msgpack.Decoder(Rooms)


def load_rooms() -> Rooms:
    """Return every room by id."""
    return documents.load_document(_KEY, _decoder) or _DEFAULT_ROOMS


def update_rooms(update_function: Callable[[Rooms], Rooms]) -> None:
    """Store the result of `update_function`, which may run more than once, or raise to change nothing."""
    documents.update_document(_KEY, _decoder, lambda rooms: (update_function(rooms or _DEFAULT_ROOMS), ()))


def delete_room_data(room_id: str) -> None:
    """Delete a removed room's journals and presence, and notify its subscribers."""
    shard, channel = get_shard(room_id), journals.get_room_journal(room_id).key
    keys = channel, journals.get_room_chat_journal(room_id).key, last_seen.get_room_presence_key(room_id)
    database.execute_replicated_commands([(shard, ("DEL", *keys)), (shard, ("SPUBLISH", channel, ""))])
