"""Finds accounts by name and presence."""

from collections.abc import Callable
from heapq import nsmallest

from sergeant.identity import last_seen, name_index, presence
from sergeant.identity import store as account_store
from sergeant.identity.models import Account
from sergeant.runtime.request_limits import charge_current_request

MAX_SCANNED_ACCOUNTS = 1000
"""A page ends there, even if its filters have left it short."""

_MIN_BATCH_SIZE = 100
_ACCOUNTS_PER_COST_UNIT = 10


def find_accounts(
    prefix: str, online: bool | None, is_selected: Callable[[Account], bool], cursor: str | None, limit: int
) -> tuple[list[tuple[Account, bool]], str | None]:
    """Return a page of the selected accounts whose names start with `prefix`, and the next cursor.

    Each comes with whether its player is online, which must equal `online` unless that is None. The order is by name,
    or by id for all online players.
    """
    online_ids = last_seen.list_active_player_ids(presence.ONLINE_TIMEOUT_MS) if online and not prefix else None
    charge_current_request(len(online_ids or ()) / (50 * _ACCOUNTS_PER_COST_UNIT))
    page: list[tuple[Account, bool]] = []
    batch_size, scanned_count = limit + 1, 0
    while scanned_count < MAX_SCANNED_ACCOUNTS:
        if online_ids is None:
            members = name_index.list_members(prefix, cursor, batch_size)
        else:
            members = nsmallest(batch_size, (player_id for player_id in online_ids if player_id > (cursor or "")))
        player_ids = list(map(name_index.get_player_id, members))
        accounts, idle_times_ms = account_store.load_accounts(player_ids), last_seen.get_idle_times_ms(player_ids)
        charge_current_request(len(members) / _ACCOUNTS_PER_COST_UNIT)
        for member, player_id, idle_ms in zip(members, player_ids, idle_times_ms, strict=True):
            account, is_online = accounts.get(player_id), idle_ms < presence.ONLINE_TIMEOUT_MS
            if account and online in (None, is_online) and is_selected(account):
                if len(page) == limit:
                    return page, cursor
                page.append((account, is_online))
            cursor = member
        if len(members) < batch_size:
            return page, None
        batch_size, scanned_count = _MIN_BATCH_SIZE, scanned_count + batch_size
    return page, cursor
