"""Room and table chat."""

from functools import partial

from sergeant import text as user_text
from sergeant.errors import NotFoundError, ValidationError
from sergeant.features.chat import store
from sergeant.features.chat.views import (
    MessageView,
    build_message_body,
    filter_blocked_events,
    is_from_blocked,
    serialize_messages,
)
from sergeant.features.rooms import service as rooms_service
from sergeant.features.rooms import store as rooms_store
from sergeant.features.tables.service import access, commits
from sergeant.features.tables.service.access import TableCredentials
from sergeant.identity import sanctions
from sergeant.identity.principals import PlayerPrincipal, Principal
from sergeant.pages import Page
from sergeant.realtime import feeds
from sergeant.realtime.feeds import JournalFeed
from sergeant.rules.table import Table
from sergeant.rules.value import Json
from sergeant.runtime import admission
from sergeant.runtime.rate_limits import RateLimit
from sergeant.storage.ids import derive_id
from sergeant.storage.redis import journals
from sergeant.storage.redis.journals import Journal, JournalEntry

_MESSAGE_LIMIT = RateLimit("chat messages", max_count=20, period_s=30)
_MAX_SEQ = 2**53


def post_room_message(principal: PlayerPrincipal, room_id: str, text: str, idempotency_key: str | None) -> MessageView:
    """Post `text` in the room and return the message. Raises RoomNotFoundError, or as `_post_message` does."""
    rooms_service.require_room(room_id)
    message = _post_message(principal, journals.get_room_chat_journal(room_id), text, False, idempotency_key)
    journals.append_entry(
        journals.get_room_journal(room_id), {"type": "chat", "message": message["id"]}, deduplicate=True
    )
    return message


def post_table_message(
    principal: PlayerPrincipal, table_id: str, invite: str | None, text: str, idempotency_key: str | None
) -> MessageView:
    """Post `text` at a table that the caller may watch, and return the message.

    Raises as `authorize_viewer` and `_post_message` do.
    """
    snapshot = commits.refresh_table(table_id)
    seat = access.authorize_viewer(snapshot.table, TableCredentials(principal, invite))
    message = _post_message(principal, journals.get_table_chat_journal(table_id), text, seat is None, idempotency_key)
    store.record_table_message(principal.player.id, table_id, snapshot.now.wall)
    return message


def list_room_messages(principal: Principal, room_id: str, cursor: int | None, limit: int) -> Page[MessageView]:
    """Return a page of the room's messages, newest first, without blocked players'. Raises RoomNotFoundError."""
    rooms_service.require_room(room_id)
    page = _list_messages(journals.get_room_chat_journal(room_id), cursor, limit)
    return page | {"items": [message for message in page["items"] if not is_from_blocked(principal, message)]}


def list_all_table_messages(table_id: str, cursor: int | None, limit: int) -> Page[MessageView]:
    """Return a page of the table's messages, spectators' included, with no authorization check."""
    return _list_messages(journals.get_table_chat_journal(table_id), cursor, limit)


def list_table_messages(
    credentials: TableCredentials, table_id: str, cursor: int | None, limit: int
) -> Page[MessageView]:
    """Return a page of the table's messages that the caller may read. Raises as `authorize_viewer` does."""
    page = list_all_table_messages(table_id, cursor, limit)
    messages = [message for message in page["items"] if not is_from_blocked(credentials.principal, message)]
    if _can_read_spectator_messages(commits.refresh_table(table_id).table, credentials):
        return page | {"items": messages}
    return page | {"items": [message for message in messages if not message["spectator"]]}


def create_table_chat_feed(credentials: TableCredentials, table_id: str, after: int | None) -> JournalFeed:
    """Return the feed of the table's chat events after seq `after` that the caller may read."""
    return JournalFeed(
        journals.get_table_chat_journal(table_id),
        after,
        _serialize_table_events,
        partial(_filter_visible_events, credentials, table_id),
    )


def remove_room_message(room_id: str, message_id: int) -> None:
    """Remove a message and publish its removal to the room. Raises NotFoundError."""
    _remove_message(journals.get_room_chat_journal(room_id), message_id, journals.get_room_journal(room_id))


def remove_table_message(table_id: str, message_id: int) -> None:
    """Remove a message and publish its removal to the table's chat. Raises NotFoundError."""
    _remove_message(journals.get_table_chat_journal(table_id), message_id, journals.get_table_chat_journal(table_id))


def remove_player_messages(player_id: str) -> int:
    """Hide all the player's messages, and return how many were also erased and announced as removed.

    Those are the ones in rooms and at the player's latest tables. The rest expire with their tables' chat.
    """
    store.set_cutoff(player_id)
    journal_pairs = [
        (journals.get_room_chat_journal(room_id), journals.get_room_journal(room_id))
        for room_id in rooms_store.load_rooms()
    ]
    for table_id in store.list_recent_table_ids(player_id):
        journal_pairs.append((journals.get_table_chat_journal(table_id), journals.get_table_chat_journal(table_id)))
    removed_count = 0
    for journal, event_journal in journal_pairs:
        entries = journals.read_entries_before(journal, _MAX_SEQ, journal.max_count).entries
        message_ids = [entry.seq for entry in entries if entry.body.get("by") == player_id]
        for message_id in message_ids:
            journals.clear_entry(journal, message_id)
        journals.append_entries([(event_journal, {"type": "chat_removed", "id": seq}) for seq in message_ids])
        removed_count += len(message_ids)
    return removed_count


def get_message(journal: Journal, message_id: int) -> MessageView:
    """Return one message, with no authorization check. Raises NotFoundError."""
    for message in serialize_messages(journals.read_entries_before(journal, message_id + 1, 1).entries):
        if message["id"] == message_id:
            return message
    raise NotFoundError("There is no such message.")


def _post_message(
    principal: PlayerPrincipal, journal: Journal, text: str, spectator: bool, idempotency_key: str | None
) -> MessageView:
    """Raises ValidationError, MutedError, RateLimitedError or UnavailableError."""
    text = user_text.normalize_text("text", text, user_text.MAX_MESSAGE_LENGTH)
    sanctions.require_not_muted(principal.player.id)
    _MESSAGE_LIMIT.consume_permit(principal.player.id)
    if error := admission.check_storage_capacity():
        raise error
    request_id = idempotency_key and derive_id(principal.player.id, idempotency_key)
    body = build_message_body(principal.player.id, text, spectator)
    messages = serialize_messages([journals.append_entry(journal, body, request_id=request_id)])
    if not messages or messages[0]["text"] != text:
        raise ValidationError.from_field("Idempotency-Key", "This key has already sent another message. Use a new key.")
    return messages[0]


def _list_messages(journal: Journal, cursor: int | None, limit: int) -> Page[MessageView]:
    page = journals.read_entries_before(journal, cursor or _MAX_SEQ, limit)
    has_older = page.entries and page.entries[0].seq > page.first_seq
    return {"items": serialize_messages(page.entries)[::-1], "next": str(page.entries[0].seq) if has_older else None}


def _remove_message(journal: Journal, message_id: int, event_journal: Journal) -> None:
    if not journals.clear_entry(journal, message_id):
        raise NotFoundError("There is no such message.")
    journals.append_entry(event_journal, {"type": "chat_removed", "id": message_id}, deduplicate=True)


def _serialize_table_events(entries: list[JournalEntry]) -> list[Json]:
    messages = {message["id"]: message for message in serialize_messages(entries)}
    return [
        {"seq": event["seq"], "at": event["at"], "type": "chat", "message": messages[event["seq"]]}
        if event["type"] == "chat"
        else event
        for event in feeds.serialize_entries(entries)
        if event["type"] != "chat" or event["seq"] in messages
    ]


def _filter_visible_events(credentials: TableCredentials, table_id: str, events: list[Json]) -> list[Json]:
    events = filter_blocked_events(credentials.principal, events)
    if _can_read_spectator_messages(commits.refresh_table(table_id).table, credentials):
        return events
    return [event for event in events if event["type"] != "chat" or not event["message"]["spectator"]]


def _can_read_spectator_messages(table: Table, credentials: TableCredentials) -> bool:
    """Raises as `authorize_viewer` does. An anonymous caller could be a seated player, so is treated as one."""
    seat = access.authorize_viewer(table, credentials)
    return table.status != "playing" or (seat is None and credentials.principal.role == "player")
