"""The stored form and the view of a chat message."""

from typing import TypedDict

from sergeant.features.chat import store
from sergeant.identity import players
from sergeant.identity.principals import Principal
from sergeant.rules.times import format_timestamp
from sergeant.rules.value import Json
from sergeant.rules.view_types import PlayerView
from sergeant.storage.redis.journals import JournalEntry


class MessageView(TypedDict):
    id: int
    at: str
    player: PlayerView
    text: str
    spectator: bool


def build_message_body(player_id: str, text: str, spectator: bool) -> Json:
    """Return the journal entry body of a message."""
    return {"type": "chat", "by": player_id, "text": text, "spectator": spectator}


def serialize_messages(entries: list[JournalEntry]) -> list[MessageView]:
    """Return the messages among `entries` that haven't been removed, with their authors' current names."""
    message_entries = [entry for entry in entries if entry.body.get("type") == "chat"]
    authors = players.serialize_players_by_id(entry.body["by"] for entry in message_entries)
    cutoffs = store.load_cutoffs(authors)
    return [
        {
            "id": entry.seq,
            "at": format_timestamp(entry.at),
            "player": authors[entry.body["by"]],
            "text": entry.body["text"],
            "spectator": entry.body["spectator"],
        }
        for entry in message_entries
        if entry.at >= cutoffs[entry.body["by"]]
    ]


def filter_blocked_events(principal: Principal, events: list[Json]) -> list[Json]:
    """Return `events` without the messages of the players whom the caller has blocked."""
    return [event for event in events if event["type"] != "chat" or not is_from_blocked(principal, event["message"])]


def is_from_blocked(principal: Principal, message: MessageView) -> bool:
    """Return whether the caller has blocked the message's author."""
    return principal.role == "player" and message["player"]["id"] in principal.blocked_ids
