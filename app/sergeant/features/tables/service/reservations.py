"""Applies `identity.offers` to tables: who may be seated when a timed match starts, and whose seats are freed."""

from collections.abc import Collection
from itertools import compress
from typing import Literal

from sergeant.features.tables.service import commits
from sergeant.features.tables.service.commits import TableCommand
from sergeant.features.tables.store import table_index, table_store
from sergeant.features.tables.store.table_store import Snapshot
from sergeant.identity import offers, players, presence
from sergeant.realtime import notices
from sergeant.rules import seating
from sergeant.rules.players import Player
from sergeant.rules.table import ClockReading, Table, TableTransition
from sergeant.storage.redis import game_time, indexes, transactions

type EvictionReason = Literal["idle", "playing", "removed"]

# The maximum time from a reservation to the start of its match.
_PENDING_START_TIMEOUT_MS = 10_000


class SeatFiller:
    """Fills a seat at a waiting table for one request of `actor`.

    Filling the last seat reserves the people at the table. If a seated player is idle, banned, deleted or reserved by
    another match, they lose their seat instead, and the table goes on waiting.
    """

    def __init__(self, actor: Player) -> None:
        self._actor = actor
        self._evictions: dict[str, EvictionReason] = {}

    def take_seat(self, table: Table, now: ClockReading, player: Player) -> TableTransition:
        """Seat `player`, who is `actor` or an AI. Call it last in a command, when nothing else can reject it."""
        self._evictions = self._reserve_or_evict(table) if table.seats.count(None) == 1 else {}
        return seating.take_seat_evicting(table, now.game, player, self._evictions)

    def commit(self, table_id: str, command: TableCommand) -> Snapshot:
        """Commit a `command` that calls `take_seat`, and notify the players that it evicted."""
        snapshot = commits.update_table(table_id, command)
        for player_id, reason in self._evictions.items():
            _notify_eviction(snapshot.table, player_id, reason)
        return snapshot

    def _reserve_or_evict(self, table: Table) -> dict[str, EvictionReason]:
        actor = self._actor
        others = [player for player in table.seats if player and player.kind != "ai" and player.id != actor.id]
        other_ids = [player.id for player in others]
        evictions: dict[str, EvictionReason] = dict.fromkeys(presence.find_idle_players(other_ids), "idle")
        evictions.update(dict.fromkeys(set(other_ids).difference(players.get_active_players(other_ids)), "removed"))
        return evictions or dict.fromkeys(offers.reserve_players(table.id, [actor, *others], [actor.id]), "playing")


def free_waiting_seats(player: Player, *, is_removed: bool) -> None:
    """Free the player's seats at waiting tables: all if `is_removed`, and otherwise those whose offer has lapsed."""
    is_freed: dict[str, bool] = {}

    def free_seat(table: Table, now: ClockReading) -> TableTransition:
        seat = table.get_seat(player.id) if table.status == "waiting" else None
        is_freed[table.id] = seat is not None and (is_removed or offers.has_offer_lapsed(player, table.id))
        return seating.leave_table(table, now.game, seat) if seat is not None and is_freed[table.id] else (table, [])

    table_ids = indexes.list_all_ids([table_index.get_player_index(player.id, "waiting")])
    for result in commits.update_tables([(table_id, free_seat) for table_id in table_ids]):
        if isinstance(result, Snapshot) and is_freed[result.table.id]:
            _notify_eviction(result.table, player.id, "removed" if is_removed else "playing")


def reserve_free_players(reservation_id: str, candidates: Collection[Player]) -> set[str]:
    """Reserve each person among `candidates` who isn't in a timed match, and return the ids of those who are.

    It is for a tournament round, whose entries never lapse. Repeating it with the same `reservation_id` is harmless.
    """
    states = offers.load_offer_states(candidates, reservation_id)
    reservations = {
        player_id: state.reservation
        for player_id, state in states.items()
        if state.reservation and state.reservation.table_id != reservation_id
    }
    tables = table_store.load_reachable_tables({reservation.table_id for reservation in reservations.values()})
    now = game_time.read_clock(offers.SHARD).wall
    for player_id, reservation in reservations.items():
        stored = tables[reservation.table_id].stored
        status = stored.table.status if stored else "waiting"
        if status == "playing" or (status == "waiting" and now - reservation.created_at < _PENDING_START_TIMEOUT_MS):
            del states[player_id]
    committed = transactions.commit_transactions(
        [offers.build_reservation(reservation_id, {player_id: state}, now) for player_id, state in states.items()]
    )
    return {player.id for player in candidates if player.kind == "human"}.difference(compress(states, committed))


def _notify_eviction(table: Table, player_id: str, reason: EvictionReason) -> None:
    """Tell a player that they have lost their seat at a waiting table, unless they are banned or deleted."""
    if reason != "removed":
        notice = {"type": "seat_freed", "table": table.id, "invite": table.settings.invite, "reason": reason}
        notices.send_notices([(player_id, notice)], deduplicate=False)
