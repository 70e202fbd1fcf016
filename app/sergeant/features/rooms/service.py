"""Which rooms exist, and who is present in them."""

from collections.abc import Sequence

from sergeant.errors import NotFoundError
from sergeant.features.rooms import store
from sergeant.identity import last_seen
from sergeant.identity import store as account_store
from sergeant.storage.redis import journals

MAIN_ROOM = "main"
BOT_ROOM = "bots"

_pending_ids_by_room: dict[str, set[str]] = {}


def room_exists(room_id: str) -> bool:
    """Return whether a room has this id."""
    return room_id == MAIN_ROOM or room_id in store.load_rooms()


def require_room(room_id: str) -> None:
    """Raise RoomNotFoundError unless a room has this id."""
    if not room_exists(room_id):
        raise RoomNotFoundError


def mark_active_in_room(room_id: str, player_id: str | None) -> None:
    """Buffer the player's presence in the room. With no `player_id`, the next flush only expires idle players."""
    _pending_ids_by_room.setdefault(room_id, set()).update([player_id] if player_id else [])
    # Every room's feed reports the bots that expire.
    _pending_ids_by_room.setdefault(BOT_ROOM, set())


def flush_room_presence() -> None:
    """Write the buffered presence, and publish who entered or left each room. It runs every second."""
    for room_id in list(_pending_ids_by_room):
        publish_presence(room_id, *last_seen.record_room_activity(room_id, _pending_ids_by_room.pop(room_id)))


def publish_presence(room_id: str, entered_ids: Sequence[str], left_ids: Sequence[str] = ()) -> None:
    """Publish who entered and left the room. The bots that enter or leave `BOT_ROOM` are published to every room."""
    changes = [("entered", player_id) for player_id in entered_ids] + [("left", player_id) for player_id in left_ids]
    events = [(room_id, f"player_{change}", player_id) for change, player_id in changes]
    if room_id == BOT_ROOM and changes:
        # A deleted player has no account, and may have been a bot.
        accounts = account_store.load_accounts([*entered_ids, *left_ids])
        events += [
            (other_room_id, f"bot_{change}", player_id)
            for other_room_id in store.load_rooms()
            for change, player_id in changes
            if player_id not in accounts or accounts[player_id].player.kind == "bot"
        ]
    journals.append_entries(
        [
            (journals.get_room_journal(event_room_id), {"type": event_type, "player": player_id})
            for event_room_id, event_type, player_id in events
        ]
    )


class RoomNotFoundError(NotFoundError):
    """No room has the requested id."""

    def __init__(self) -> None:
        super().__init__("There is no such room. See GET /v1/rooms.")
