"""Tables that the server opens with all three seats taken."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from sergeant.features.rooms import service as rooms_service
from sergeant.features.tables.service import commits
from sergeant.identity import offers
from sergeant.identity.players import get_active_players
from sergeant.rules import seating
from sergeant.rules.match import MatchConfig
from sergeant.rules.players import Player
from sergeant.rules.table import ClockReading, Origin, TableSettings, TableTransition


class _OfferLapsedError(Exception):
    """Aborts the creation of a table."""


def open_full_table(
    table_id: str, config: MatchConfig, settings: TableSettings, players: Iterable[Player], origin: Origin
) -> None:
    """Start a match of `players`, who are already reserved, at a new table, unless `table_id` already exists."""
    commits.create_table_once(
        table_id, lambda now: seating.open_table(table_id, now, config, settings, players, origin)
    )


def open_offered_table(
    table_id: str, config: MatchConfig, settings: TableSettings, player_ids: Sequence[str], origin: Origin
) -> bool:
    """Start a match that each player has offered to play, and return whether its table now exists.

    It doesn't start if a player is banned or deleted, or their offer has lapsed.
    """

    def open_table(now: ClockReading) -> TableTransition:
        active_players = get_active_players(player_ids)
        seated_players = [active_players[player_id] for player_id in player_ids if player_id in active_players]
        if len(seated_players) < 3 or (settings.clock and offers.reserve_players(table_id, seated_players)):
            raise _OfferLapsedError
        room = settings.room if rooms_service.room_exists(settings.room) else rooms_service.MAIN_ROOM
        return seating.open_table(table_id, now, config, replace(settings, room=room), seated_players, origin)

    try:
        commits.create_table_once(table_id, open_table)
    except _OfferLapsedError:
        return False
    return True


def choose_room(players: Iterable[Player]) -> str:
    """Return the room for a match of `players`: `bots` if none is human and that room exists, or else the main one."""
    return (
        rooms_service.BOT_ROOM
        if all(player.kind != "human" for player in players) and rooms_service.room_exists(rooms_service.BOT_ROOM)
        else rooms_service.MAIN_ROOM
    )
