"""Example values that several features use in the spec."""

from sergeant.rules.players import Player, serialize_player
from sergeant.rules.table import ClockReading
from sergeant.rules.value import Json

NOW = ClockReading(1_799_173_800_000, 1_799_173_800_000)

PLAYER_VALUE = Player("p7dq2mxw4kfa", "Guest p7dq", "human")

PLAYER = serialize_player(PLAYER_VALUE)


def build_page(*items: object) -> Json:
    """Return an example page of `items`, with no next page."""
    return {"items": list(items), "next": None}
