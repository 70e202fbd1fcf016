"""Rooms: their counts, presence and feeds."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import batched

from sergeant import text as user_text
from sergeant.errors import ConflictError, RateLimitedError
from sergeant.features.archive.models import is_listed
from sergeant.features.chat.views import MessageView, filter_blocked_events, serialize_messages
from sergeant.features.lobby.views import RoomView, serialize_room
from sergeant.features.rooms import store as rooms_store
from sergeant.features.rooms.service import (
    MAIN_ROOM,
    RoomNotFoundError,
    mark_active_in_room,
    publish_presence,
    require_room,
)
from sergeant.features.rooms.store import Room, Rooms
from sergeant.features.tables.store import table_index, table_store
from sergeant.identity import last_seen
from sergeant.identity.principals import Principal
from sergeant.realtime import feeds
from sergeant.realtime.feeds import FeedUpdate, JournalFeed
from sergeant.realtime.streams import KEEP_ALIVE_INTERVAL_S, Stream
from sergeant.rules.table import Table
from sergeant.rules.value import Json
from sergeant.rules.views import serialize_table
from sergeant.runtime.rate_limits import RateLimit
from sergeant.runtime.time_slices import iterate_in_slices
from sergeant.storage.redis import indexes, journals
from sergeant.storage.redis.journals import JournalEntry

ID_PATTERN = "^[a-z0-9][a-z0-9-]{0,31}$"
MAX_ROOMS = 100

_NEW_DEAL_LIMIT = RateLimit("new deals shown in rooms", max_count=10, period_s=60)


def list_rooms() -> list[RoomView]:
    """Return every room with its counts."""
    return _serialize_rooms(list(rooms_store.load_rooms().values()))


def get_room(room_id: str) -> RoomView:
    """Return the room with its counts. Raises RoomNotFoundError."""
    room = rooms_store.load_rooms().get(room_id)
    if room is None:
        raise RoomNotFoundError
    return _serialize_rooms([room])[0]


def save_room(room_id: str, name: str, description: str) -> RoomView:
    """Create or update a room. Raises ValidationError, or ConflictError if there are `MAX_ROOMS`."""
    normalized_description = description and user_text.normalize_text(
        "description", description, user_text.MAX_MESSAGE_LENGTH
    )
    room = Room(room_id, user_text.normalize_text("name", name, user_text.MAX_TITLE_LENGTH), normalized_description)

    def put_room(rooms: Rooms) -> Rooms:
        if room_id not in rooms and len(rooms) >= MAX_ROOMS:
            raise ConflictError(f"There are {MAX_ROOMS} rooms. Remove one first.")
        return rooms | {room_id: room}

    rooms_store.update_rooms(put_room)
    return _serialize_rooms([room])[0]


def remove_room(room_id: str) -> None:
    """Delete a room and its chat. Its tables continue. Raises RoomNotFoundError, or ConflictError for the main room."""
    if room_id == MAIN_ROOM:
        raise ConflictError("The main room can't be removed, since tables go there by default.")
    require_room(room_id)
    rooms_store.update_rooms(lambda rooms: {other_id: room for other_id, room in rooms.items() if other_id != room_id})
    rooms_store.delete_room_data(room_id)


def list_present_player_ids(room_id: str) -> list[str]:
    """Return the ids of the players in the room, sorted so that pages are stable. Raises RoomNotFoundError."""
    require_room(room_id)
    return sorted(last_seen.list_room_player_ids(room_id))


def publish_table_changes(tables: Iterable[Table]) -> None:
    """Publish a `table_changed` event to the room of each public table."""
    rooms = rooms_store.load_rooms()
    public_tables = [table for table in tables if is_listed(table) and table.settings.room in rooms]
    journals.append_entries(
        [
            (journals.get_room_journal(table.settings.room), {"type": "table_changed", "id": table.id})
            for table in public_tables
        ]
    )


def publish_new_deals(tables: Iterable[Table]) -> None:
    """Publish each table whose first human is within `_NEW_DEAL_LIMIT`, since moves have no rate limit."""
    permitted_tables = []
    for table in tables:
        human_id = next((player.id for player in table.seats if player and player.kind == "human"), table.id)
        with suppress(RateLimitedError):
            _NEW_DEAL_LIMIT.consume_permit(human_id)
            permitted_tables.append(table)
    publish_table_changes(permitted_tables)


def publish_rename(player_id: str) -> None:
    """Repeat `player_entered`, which shows the current name, in each room where the player is present."""
    for room_id in last_seen.filter_present_room_ids(player_id, list(rooms_store.load_rooms())):
        publish_presence(room_id, [player_id])


def poll_room(principal: Principal, room_id: str, after: int | None, wait_s: float) -> FeedUpdate:
    """Return the room's events after seq `after`, waiting up to `wait_s`, and mark the caller present."""
    require_room(room_id)
    mark_active_in_room(room_id, principal.player_id)
    return _create_feed(principal, room_id, after).poll(principal, wait_s)


def stream_room(principal: Principal, room_id: str, after: int | None) -> Stream:
    """Stream the room's events after seq `after`. The caller is present while the stream is open."""

    def renew_presence(has_messages: bool) -> float:
        mark_active_in_room(room_id, principal.player_id)
        return KEEP_ALIVE_INTERVAL_S

    return _create_feed(principal, room_id, after).stream(principal, renew_presence)


def _create_feed(principal: Principal, room_id: str, after: int | None) -> JournalFeed:
    return JournalFeed(
        journals.get_room_journal(room_id),
        after,
        partial(_serialize_events, room_id),
        partial(filter_blocked_events, principal),
    )


def _serialize_events(room_id: str, entries: list[JournalEntry]) -> list[Json]:
    """The journal stores only ids, so events reflect later removals and renames."""
    require_room(room_id)
    events = feeds.serialize_entries(entries)
    tables = table_store.load_reachable_tables({event["id"] for event in events if event["type"] == "table_changed"})
    table_views = {
        table_id: serialize_table(versioned.stored.table, None, versioned.now, for_json=True)
        for table_id, versioned in iterate_in_slices(tables.items())
        if versioned.stored and not versioned.stored.table.dissolved
    }
    messages = _load_messages(room_id, [event["message"] for event in events if event["type"] == "chat"])
    for event in events:
        if event["type"] == "table_changed":
            event["table"] = table_views.get(event["id"])
        elif event["type"] == "chat":
            event["message"] = messages.get(event["message"])
    return [event for event in events if event.get("message", True)]


def _load_messages(room_id: str, message_ids: list[int]) -> dict[int, MessageView]:
    if not message_ids:
        return {}
    page = journals.read_entries_before(
        journals.get_room_chat_journal(room_id), max(message_ids) + 1, max(message_ids) + 1 - min(message_ids)
    )
    return {message["id"]: message for message in serialize_messages(page.entries)}


def _serialize_rooms(rooms: list[Room]) -> list[RoomView]:
    waiting_indexes = [table_index.list_public_indexes(room.id, "waiting") for room in rooms]
    playing_indexes = [table_index.list_public_indexes(room.id, "playing") for room in rooms]
    sizes = indexes.count_members_by_index(name for names in waiting_indexes + playing_indexes for name in names)
    counts = [sum(index_sizes) for index_sizes in batched(sizes, len(waiting_indexes[0]), strict=True)]
    present_counts = last_seen.count_room_players([room.id for room in rooms])
    return [
        serialize_room(room, present_counts[index], counts[index], counts[len(rooms) + index])
        for index, room in enumerate(rooms)
    ]
