"""The view of a room."""

from typing import TypedDict

from sergeant.features.rooms.store import Room


class RoomView(TypedDict):
    id: str
    name: str
    description: str
    present: int
    waiting: int
    playing: int


def serialize_room(room: Room, player_count: int, waiting_count: int, playing_count: int) -> RoomView:
    """Return the view of `room`, with its counts of present players and of public tables."""
    return {
        "id": room.id,
        "name": room.name,
        "description": room.description,
        "present": player_count,
        "waiting": waiting_count,
        "playing": playing_count,
    }
