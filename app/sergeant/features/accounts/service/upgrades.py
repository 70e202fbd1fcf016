"""Brings the indexes of accounts that release 1.0 stored up to date, once, in the background."""

from functools import cache

from sergeant.features.ratings.service import leaderboards
from sergeant.features.ratings.store import ratings
from sergeant.identity import name_index
from sergeant.identity import store as account_store
from sergeant.identity.jobs import ACCOUNT_UPGRADE_JOB
from sergeant.runtime.jobs import enqueue_job
from sergeant.storage.redis import database
from sergeant.storage.redis.shards import format_key

_SHARD = 0
_STARTED_KEY = format_key(_SHARD, "accounts-upgrade")
_BATCH_SIZE = 200


@cache
def start_upgrade_once() -> None:
    """Enqueue the first page, unless that has been done for this store. After one success it does nothing."""
    if not database.execute_command((_SHARD, ("EXISTS", _STARTED_KEY))):
        enqueue_job(ACCOUNT_UPGRADE_JOB, _SHARD, "")
        ratings.expire_legacy_markers()
        database.execute_replicated_command((_SHARD, ("SET", _STARTED_KEY, "")))


def upgrade_accounts(cursor: str) -> None:
    """Update the name index, the sanctions and the leaderboards for one page of accounts, and enqueue the next."""
    members = name_index.list_members("", cursor or None, _BATCH_SIZE)
    accounts = account_store.load_accounts(map(name_index.get_player_id, members))
    for member in members:
        if account := accounts.get(name_index.get_player_id(member)):
            name_index.refold_member(member, account.player)
            if account.has_stored_sanction:
                account_store.update_account(account.player.id, account_store.require_account)
    leaderboards.update_leaderboards(accounts)
    if len(members) == _BATCH_SIZE:
        enqueue_job(ACCOUNT_UPGRADE_JOB, _SHARD, members[-1])
