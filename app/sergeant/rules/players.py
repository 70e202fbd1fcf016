"""The players that can take a seat: humans, bots and the AI levels."""

from sergeant.rules.value import Value
from sergeant.rules.view_types import PlayerKind as PlayerKind
from sergeant.rules.view_types import PlayerView


class Player(Value, frozen=True):
    id: str
    name: str
    kind: PlayerKind


DELETED_NAME = "Deleted player"

LEVELS = ("beginner", "easy", "medium", "hard", "expert")
"""The AI levels, weakest first."""
AI_PLAYERS = {level: Player(f"ai-{level}", f"{level.title()} AI", "ai") for level in LEVELS}
AI_LEVELS = {player.id: level for level, player in AI_PLAYERS.items()}


def serialize_player(player: Player) -> PlayerView:
    """Return the public fields of `player`."""
    return {"id": player.id, "name": player.name, "kind": player.kind}
