"""The limit on a player's unfinished tables."""

from sergeant.errors import SergeantError, TooManyTablesError
from sergeant.features.tables.store import table_index
from sergeant.rules.players import Player
from sergeant.runtime.admission import check_can_start_match
from sergeant.settings import get_settings
from sergeant.storage.redis import indexes


def check_table_quota(player: Player) -> SergeantError | None:
    """Return the error that forbids `player` another seat, or None. Concurrent requests may exceed the limit."""
    max_count = get_settings().max_tables_per_player
    if (
        indexes.count_members(
            [table_index.get_player_index(player.id, "waiting"), table_index.get_player_index(player.id, "playing")]
        )
        >= max_count
    ):
        return TooManyTablesError(max_count)
    return check_can_start_match()
