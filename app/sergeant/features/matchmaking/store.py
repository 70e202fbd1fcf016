"""Quick-match tickets and queues. They share one shard, so that a player has one ticket and is paired once.

It is the shard of reservations, so that a pairing also reserves its people.
"""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, msgpack
from msgspec.structs import replace

from sergeant.features.matchmaking.jobs import PAIRING_JOB, SEATING_JOB
from sergeant.features.matchmaking.models import NO_SHOW_WINDOW_MS, MatchPreferences, Ticket, TicketStatus
from sergeant.identity import offers
from sergeant.identity.offers import OfferState
from sergeant.rules.players import Player
from sergeant.rules.value import Value
from sergeant.runtime import jobs
from sergeant.storage.redis import database, documents, transactions
from sergeant.storage.redis.conflicts import retry_on_conflict
from sergeant.storage.redis.game_time import load_with_time
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key
from sergeant.storage.redis.transactions import Transaction

_SHARD = offers.SHARD
_TICKET_TTL_S = 24 * 3600


class Pairing(Value, frozen=True):
    """The players and settings of a table that is pending creation."""

    preferences: MatchPreferences
    players: tuple[Player, ...]


class QueuedTicket(Struct, frozen=True, gc=False):
    ticket: Ticket
    blob: bytes
    renewed_at: int


_ticket_decoder = msgpack.Decoder(Ticket)
_pairing_decoder = msgpack.Decoder(Pairing)


def get_ticket_key(player_id: str) -> str:
    """Return the ticket's key, which is also the channel that each change is published on."""
    return format_key(_SHARD, f"ticket:{player_id}")


def load_ticket(player_id: str) -> Ticket | None:
    """Return the player's ticket, if any."""
    return documents.load_document(get_ticket_key(player_id), _ticket_decoder)


def renew_ticket(player_id: str) -> Ticket | None:
    """Return the player's ticket, if any, and renew it if it is waiting."""
    _, now, (blob,) = database.execute_command(load_with_time(_SHARD, get_ticket_key(player_id)))
    ticket = documents.decode_document(blob, _ticket_decoder) if blob else None
    if ticket and ticket.status == "waiting":
        database.execute_command((_SHARD, ("ZADD", _get_queue_key(_get_queue_name(ticket)), "XX", now, player_id)))
    return ticket


@retry_on_conflict
def update_ticket(
    player_id: str, update_function: Callable[[Ticket | None, int], Ticket], request_id: str | None = None
) -> Ticket:
    """Store and return `update_function(ticket, now)`. A repeated `request_id` returns the ticket unchanged."""
    keys = [get_ticket_key(player_id), *([format_key(_SHARD, f"queued:{request_id}")] if request_id else [])]
    _, now, blobs = database.execute_command(load_with_time(_SHARD, *keys))
    before = documents.decode_document(blobs[0], _ticket_decoder) if blobs[0] else None
    if before and any(blobs[1:]):
        return before
    after = update_function(before, now)
    commands = [
        *_build_ticket_commands(player_id, before, after, now),
        *(("SET", key, "1", "EX", _TICKET_TTL_S) for key in keys[1:]),
    ]
    transactions.commit_transaction(Transaction(_SHARD, dict(zip(keys, blobs, strict=True)), commands))
    return after


def load_queue(queue: str, max_count: int) -> tuple[int, dict[str, QueuedTicket]]:
    """Return the wall time, and the queue's `max_count` most recently renewed tickets by player id."""
    reply = database.execute_command((_SHARD, ("ZRANGE", _get_queue_key(queue), 0, max_count - 1, "REV", "WITHSCORES")))
    renewals = {player_id.decode(): int(float(score)) for player_id, score in zip(reply[::2], reply[1::2], strict=True)}
    _, now, blobs = database.execute_command(load_with_time(_SHARD, *map(get_ticket_key, renewals)))
    queued = {}
    for (player_id, renewed_at), blob in zip(renewals.items(), blobs, strict=True):
        if blob is None:
            database.execute_command((_SHARD, ("ZREM", _get_queue_key(queue), player_id)))
            continue
        ticket = documents.decode_document(blob, _ticket_decoder)
        if ticket.status == "waiting" and _get_queue_name(ticket) == queue:
            queued[player_id] = QueuedTicket(ticket, blob, renewed_at)
    return now, queued


def commit_pairings(
    queued: Mapping[str, QueuedTicket],
    pairings: Mapping[str, Pairing],
    offer_states: Mapping[str, OfferState],
    expired_ids: Sequence[str],
    now: int,
) -> list[str]:
    """Enqueue each pairing's table, expire the tickets of `expired_ids`, and return the ids whose tickets expired.

    A pairing is dropped if one of its tickets or `offer_states` has changed.
    """

    def build_transaction(
        player_ids: list[str], status: TicketStatus, table_id: str | None, *extra_commands: Command
    ) -> Transaction:
        commands = list(extra_commands)
        for player_id in player_ids:
            ticket = queued[player_id].ticket
            commands += _build_ticket_commands(player_id, ticket, replace(ticket, status=status, table=table_id), now)
        return Transaction(
            _SHARD, {get_ticket_key(player_id): queued[player_id].blob for player_id in player_ids}, commands
        )

    ticket_transactions = [build_transaction([player_id], "lapsed", None) for player_id in expired_ids]
    for table_id, pairing in pairings.items():
        seating_commands = (
            ("SET", _get_pairing_key(table_id), documents.encode_document(pairing)),
            jobs.build_enqueue_command(SEATING_JOB, _SHARD, table_id, now),
        )
        player_ids = [player.id for player in pairing.players if player.kind != "ai"]
        states = {player_id: offer_states[player_id] for player_id in player_ids if player_id in offer_states}
        reservation = offers.build_reservation(table_id, states, now)
        seating = build_transaction(player_ids, "matched", table_id, *seating_commands, *reservation.commands)
        ticket_transactions.append(
            replace(seating, expected_blobs={**seating.expected_blobs, **reservation.expected_blobs})
        )
    return [
        player_id
        for player_id, is_committed in zip(
            expired_ids, transactions.commit_transactions(ticket_transactions), strict=False
        )
        if is_committed
    ]


def schedule_pairing(queue: str, due: int) -> None:
    """Enqueue the queue's next pairing pass for wall time `due`."""
    database.execute_command((_SHARD, jobs.build_enqueue_command(PAIRING_JOB, _SHARD, queue, due)))


def load_pairing(table_id: str) -> Pairing | None:
    """Return the pairing, or None once its table exists."""
    return documents.load_document(_get_pairing_key(table_id), _pairing_decoder)


def delete_pairing(table_id: str) -> None:
    """Delete a pairing whose table exists."""
    database.execute_command((_SHARD, ("DEL", _get_pairing_key(table_id))))


def record_no_show(player_id: str, table_id: str, now: int) -> None:
    """Count the match against the player for `NO_SHOW_WINDOW_MS`. A repeat changes nothing."""
    key = _get_no_shows_key(player_id)
    commands: list[Command] = [
        ("ZADD", key, "NX", now, table_id),
        ("ZREMRANGEBYSCORE", key, "-inf", now - NO_SHOW_WINDOW_MS),
        ("PEXPIRE", key, NO_SHOW_WINDOW_MS),
    ]
    transactions.commit_transaction(Transaction(_SHARD, {}, commands))


def list_no_show_times(player_id: str, now: int) -> list[int]:
    """Return the wall times of the player's no-shows within `NO_SHOW_WINDOW_MS`."""
    command = "ZRANGEBYSCORE", _get_no_shows_key(player_id), now - NO_SHOW_WINDOW_MS, "+inf", "WITHSCORES"
    return [int(float(score)) for score in database.execute_command((_SHARD, command))[1::2]]


def _get_no_shows_key(player_id: str) -> str:
    return format_key(_SHARD, f"no-shows:{player_id}")


def _build_ticket_commands(player_id: str, before: Ticket | None, after: Ticket, now: int) -> list[Command]:
    ticket_key = get_ticket_key(player_id)
    commands: list[Command] = [
        ("SET", ticket_key, documents.encode_document(after), "EX", _TICKET_TTL_S),
        ("SPUBLISH", ticket_key, ""),
    ]
    if before:
        commands.append(("ZREM", _get_queue_key(_get_queue_name(before)), player_id))
    if after.status == "waiting":
        queue = _get_queue_name(after)
        commands += (
            ("ZADD", _get_queue_key(queue), now, player_id),
            jobs.build_enqueue_command(PAIRING_JOB, _SHARD, queue, now),
        )
    return commands


def _get_queue_name(ticket: Ticket) -> str:
    preferences = ticket.preferences
    return f"{preferences.ruleset}:{preferences.clock.initial_s}+{preferences.clock.increment_s}"


def _get_queue_key(queue: str) -> str:
    return format_key(_SHARD, f"queue:{queue}")


def _get_pairing_key(table_id: str) -> str:
    return format_key(_SHARD, f"pairing:{table_id}")
