"""Changing a player's name, in their account and at their unfinished tables."""

from msgspec.structs import replace

from sergeant import text as user_text
from sergeant.features.accounts.service import tokens
from sergeant.features.tables.service import commits
from sergeant.features.tables.store import renaming, table_index
from sergeant.identity import players, sanctions
from sergeant.identity import store as account_store
from sergeant.identity.jobs import HISTORY_RENAME_JOB, SEAT_RENAME_JOB, PlayerPagePayload
from sergeant.identity.models import Account
from sergeant.identity.principals import PlayerPrincipal
from sergeant.realtime import notices
from sergeant.rules.players import Player
from sergeant.rules.table import ClockReading, Table, TableTransition
from sergeant.runtime.jobs import enqueue_job
from sergeant.storage.redis import indexes
from sergeant.storage.redis.shards import get_shard

_MAX_TABLES_PER_REQUEST = 20
# The job also covers a seat that was taken during the rename. The delay merges repeated renames into one job.
_JOB_DELAY_MS = 5000


def rename_self(principal: PlayerPrincipal, name: str) -> Player:
    """Change the caller's name and return the player. Raises ValidationError or MutedError."""
    name = user_text.normalize_player_name(name)
    sanctions.require_not_muted(principal.player.id)
    return _propagate_name(tokens.update_own_account(principal, lambda account: _set_name(account, name))).player


def rename_player(player_id: str, name: str) -> Account:
    """Change any player's name, in their finished matches too. Raises ValidationError or NotFoundError."""
    name = user_text.normalize_player_name(name)
    account = _propagate_name(
        account_store.update_account(player_id, lambda stored: _set_name(account_store.require_account(stored), name))
    )
    enqueue_job(HISTORY_RENAME_JOB, get_shard(player_id), PlayerPagePayload(player_id))
    return account


def rename_in_history(player_id: str, cursor: str) -> None:
    """Give the player's current name to one page of their tables, and enqueue the next page."""
    name = players.get_players_or_placeholders([player_id])[player_id].name
    if next_cursor := renaming.rename_player(player_id, name, cursor or None):
        enqueue_job(HISTORY_RENAME_JOB, get_shard(player_id), PlayerPagePayload(player_id, next_cursor))


def rename_seats(player_id: str, max_table_count: int | None = None) -> None:
    """Give the player's current name to their seats at their newest unfinished tables, or at all of them."""
    account = account_store.load_account(player_id)
    if account is None:
        return
    player = account.player

    def rename_seat(table: Table, now: ClockReading) -> TableTransition:
        if table.status == "finished" or player in table.seats or table.get_seat(player_id) is None:
            return table, []
        return replace(
            table, seats=tuple(player if seat and seat.id == player_id else seat for seat in table.seats)
        ), []

    index_names = table_index.list_player_indexes(player_id, ["waiting", "playing"])
    if max_table_count:
        table_ids, _ = indexes.list_newest_ids(index_names, None, max_table_count)
    else:
        table_ids = indexes.list_all_ids(index_names)
    commits.update_tables([(table_id, rename_seat) for table_id in table_ids])


def _set_name(account: Account, name: str) -> Account:
    return replace(account, player=replace(account.player, name=name))


def _propagate_name(account: Account) -> Account:
    player_id = account.player.id
    enqueue_job(SEAT_RENAME_JOB, get_shard(player_id), player_id, _JOB_DELAY_MS)
    rename_seats(player_id, _MAX_TABLES_PER_REQUEST)
    notices.send_notices([(player_id, {"type": "player_changed", "player": player_id})], deduplicate=False)
    return account
