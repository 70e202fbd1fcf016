"""Keeps a person from being seated at a timed match while another has just started for them.

An offer is a standing consent to be seated: a seat at a waiting table, a quick-match ticket, or an agreement to a
rematch or challenge. Its id is that of the table that it would start, or `TICKET_OFFER_ID`. Before a timed match
starts, it reserves its people, which makes their other offers lapse at once. A job then withdraws those.

All of this is on one shard, so that three people are reserved atomically. Bots have no offers, and are never reserved.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import batched

from msgspec import Struct, msgpack

from sergeant.identity.jobs import OFFER_WITHDRAWAL_JOB
from sergeant.rules.players import Player
from sergeant.rules.value import Value
from sergeant.runtime import jobs
from sergeant.settings import get_settings
from sergeant.storage.redis import database, documents, game_time, transactions
from sergeant.storage.redis.conflicts import retry_on_conflict
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key
from sergeant.storage.redis.transactions import Transaction

SHARD = 1
TICKET_OFFER_ID = "ticket"

# Offers made after a reservation outlive it, and with no reservation every offer is valid.
_TTL_S = 6 * 3600
_EXTRA_OFFER_COUNT = 100


class Reservation(Value, frozen=True):
    """The latest timed match that started, or was about to start, for a person."""

    table_id: str
    created_at: int


class OfferState(Struct, frozen=True):
    """One offer of one person, and the stored `reservation` that it was checked against."""

    has_lapsed: bool
    reservation: Reservation | None
    blob: bytes | None


_decoder = msgpack.Decoder(Reservation)


def register_offer(player: Player, offer_id: str) -> None:
    """Record that `player` has just made or renewed an offer. Call it before storing the offer itself."""
    if player.kind == "human":
        key, max_count = _get_offers_key(player.id), get_settings().max_tables_per_player + _EXTRA_OFFER_COUNT
        commands: list[Command] = [
            ("ZADD", key, game_time.read_clock(SHARD).wall, offer_id),
            ("ZREMRANGEBYRANK", key, 0, -max_count - 1),
            ("EXPIRE", key, _TTL_S),
        ]
        transactions.commit_transaction(Transaction(SHARD, {}, commands))


def load_offer_states(players: Iterable[Player], offer_id: str) -> dict[str, OfferState]:
    """Return the state of the offer for each person among `players`, by id."""
    player_ids = [player.id for player in players if player.kind == "human"]
    # In this order, a reservation between the two reads changes the blob, which fails `build_reservation`.
    replies = database.execute_commands(
        [
            (SHARD, command)
            for player_id in player_ids
            for command in (("GET", _get_reservation_key(player_id)), ("ZSCORE", _get_offers_key(player_id), offer_id))
        ]
    )
    states = {}
    for player_id, (blob, registered_at) in zip(player_ids, batched(replies, 2, strict=True), strict=True):
        reservation = documents.decode_document(blob, _decoder) if blob else None
        has_lapsed = reservation is not None and reservation.table_id != offer_id and registered_at is None
        states[player_id] = OfferState(has_lapsed, reservation, blob)
    return states


def has_offer_lapsed(player: Player, offer_id: str) -> bool:
    """Return whether another timed match has reserved `player` since they made the offer."""
    return any(state.has_lapsed for state in load_offer_states([player], offer_id).values())


def build_reservation(table_id: str, states: Mapping[str, OfferState], now: int) -> Transaction:
    """Return the transaction that reserves the people of `states`, unless one has been reserved since it was read."""
    commands: list[Command] = []
    for player_id in states:
        value = documents.encode_document(Reservation(table_id, now))
        commands += (
            ("SET", _get_reservation_key(player_id), value, "EX", _TTL_S),
            ("DEL", _get_offers_key(player_id)),
            jobs.build_enqueue_command(OFFER_WITHDRAWAL_JOB, SHARD, player_id, now),
        )
    return Transaction(
        SHARD, {_get_reservation_key(player_id): state.blob for player_id, state in states.items()}, commands
    )


@retry_on_conflict
def reserve_players(table_id: str, players: Collection[Player], consenting_ids: Collection[str] = ()) -> set[str]:
    """Reserve the people among `players` for a timed match, and return an empty set.

    If the offers of some have lapsed, reserve nobody and return their ids. Those in `consenting_ids` need no offer.
    """
    states = load_offer_states(players, table_id)
    lapsed_ids = {player_id for player_id, state in states.items() if state.has_lapsed}.difference(consenting_ids)
    if states and not lapsed_ids:
        transactions.commit_transaction(build_reservation(table_id, states, game_time.read_clock(SHARD).wall))
    return lapsed_ids


def _get_reservation_key(player_id: str) -> str:
    return format_key(SHARD, f"reservation:{player_id}")


def _get_offers_key(player_id: str) -> str:
    return format_key(SHARD, f"offers:{player_id}")
