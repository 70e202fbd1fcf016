"""Posting, listing and broadcasting announcements."""

from itertools import batched

from sergeant import text as user_text
from sergeant.errors import ConflictError, NotFoundError
from sergeant.features.announcements import store
from sergeant.features.announcements.store import Announcement
from sergeant.features.announcements.views import AnnouncementView, serialize_announcement
from sergeant.features.rooms import store as rooms_store
from sergeant.identity import last_seen, presence
from sergeant.realtime import notices
from sergeant.rules.value import Json
from sergeant.storage.ids import derive_id, generate_id
from sergeant.storage.redis import journals

MAX_ANNOUNCEMENTS = 10

_NOTICE_BATCH_SIZE = 500


def list_announcements() -> list[AnnouncementView]:
    """Return the current announcements, newest first."""
    return list(map(serialize_announcement, store.load_announcements()))


def post_announcement(text: str, duration_s: int | None, idempotency_key: str | None) -> AnnouncementView:
    """Add an announcement, once for each `idempotency_key`. Raises ValidationError, or ConflictError if too many."""
    text = user_text.normalize_text("text", text, user_text.MAX_MESSAGE_LENGTH)
    announcement_id = generate_id() if idempotency_key is None else derive_id("announcement", idempotency_key)

    def add_announcement(current: list[Announcement], now: int) -> list[Announcement]:
        if any(item.id == announcement_id for item in current):
            return current
        if len(current) >= MAX_ANNOUNCEMENTS:
            raise ConflictError(f"There are {MAX_ANNOUNCEMENTS} announcements. Remove one first.")
        return [Announcement(announcement_id, text, now, duration_s and now + 1000 * duration_s), *current]

    updated = store.update_announcements(announcement_id, add_announcement)
    return next(serialize_announcement(item) for item in updated if item.id == announcement_id)


def remove_announcement(announcement_id: str) -> None:
    """Remove an announcement. Raises NotFoundError."""

    def drop_announcement(current: list[Announcement], now: int) -> list[Announcement]:
        remaining = [item for item in current if item.id != announcement_id]
        if remaining == current:
            raise NotFoundError("There is no such announcement. See GET /v1/announcements.")
        return remaining

    store.update_announcements(announcement_id, drop_announcement)


def broadcast_announcement(announcement_id: str) -> None:
    """Send the announcement, or else its removal, to every room and every online player."""
    event: Json = next(
        (
            {"type": "announcement", "announcement": view}
            for view in list_announcements()
            if view["id"] == announcement_id
        ),
        {"type": "announcement_removed", "id": announcement_id},
    )
    journals.append_entries(
        [(journals.get_room_journal(room_id), event) for room_id in rooms_store.load_rooms()], deduplicate=True
    )
    player_ids = last_seen.list_active_player_ids(presence.ONLINE_TIMEOUT_MS)
    for batch in batched(player_ids, _NOTICE_BATCH_SIZE, strict=False):
        notices.send_notices((player_id, event) for player_id in batch)
