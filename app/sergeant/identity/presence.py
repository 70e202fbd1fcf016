"""Player presence. Requests buffer activity in this process, and `flush_presence` writes it to Redis."""

import time
from collections.abc import Sequence

from sergeant.identity import last_seen, token_uses

ONLINE_TIMEOUT_MS = 60_000
"""Greater than the maximum long poll plus `_REPORT_INTERVAL_S`."""
IDLE_TIMEOUT_MS = 5 * 60_000
"""No match starts with a player who has been idle this long."""

_REPORT_INTERVAL_S = 15.0

_reset_at = 0.0
_reported_ids: set[str] = set()
_pending_ids: set[str] = set()


def mark_active(player_id: str) -> None:
    """Buffer the player's activity, unless it was reported in this interval."""
    if player_id not in _reported_ids:
        _pending_ids.add(player_id)


def mark_reported(player_id: str) -> None:
    """Skip the player's reports for the rest of this interval, because the caller has stored their activity."""
    _reported_ids.add(player_id)


def report_activity(player_id: str) -> None:
    """Like `mark_active`, but unbuffered, so that other processes see it at once."""
    if player_id not in _reported_ids:
        last_seen.record_activity([player_id])
        mark_reported(player_id)


def find_idle_players(player_ids: Sequence[str]) -> set[str]:
    """Return those of `player_ids` that have been idle for `IDLE_TIMEOUT_MS`."""
    idle_times = zip(player_ids, last_seen.get_idle_times_ms(player_ids), strict=True)
    return {player_id for player_id, idle_ms in idle_times if idle_ms >= IDLE_TIMEOUT_MS}


def is_online(player_id: str) -> bool:
    """Return whether the player was seen within `ONLINE_TIMEOUT_MS`."""
    return last_seen.get_idle_times_ms([player_id])[0] < ONLINE_TIMEOUT_MS


def count_online_players() -> int:
    """Return the number of players seen within `ONLINE_TIMEOUT_MS`."""
    return last_seen.count_active_players(ONLINE_TIMEOUT_MS)


def flush_presence() -> None:
    """Write the buffered activity and token uses. It runs every second."""
    global _reset_at
    if time.monotonic() >= _reset_at:
        _reported_ids.clear()
        _reset_at = time.monotonic() + _REPORT_INTERVAL_S
    player_ids_to_report = set(_pending_ids)
    last_seen.record_activity(player_ids_to_report)
    _pending_ids.difference_update(player_ids_to_report)
    _reported_ids.update(player_ids_to_report)
    token_uses.flush_uses()
