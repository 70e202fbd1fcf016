"""Stored rematch offers."""

from collections.abc import Callable, Sequence

from msgspec import msgpack

from sergeant.features.rematches.jobs import REMATCH_JOB
from sergeant.features.rematches.models import Offer
from sergeant.runtime import jobs
from sergeant.storage.redis import database, documents, transactions
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key, get_shard
from sergeant.storage.redis.transactions import Transaction

_OFFER_TTL_S = 24 * 3600


_decoder = msgpack.Decoder(Offer)


def load_offer(table_id: str) -> Offer:
    """Return the finished table's offer, which is empty if none is stored."""
    return documents.load_document(_get_offer_key(table_id), _decoder) or Offer()


def update_offer(table_id: str, now: int, update_function: Callable[[Offer], Offer]) -> Offer:
    """Store and return the result of `update_function`, and enqueue the job that processes it."""

    def update_and_enqueue(before: Offer | None) -> tuple[Offer, Sequence[Command]]:
        enqueue_command = jobs.build_enqueue_command(REMATCH_JOB, get_shard(table_id), table_id, now)
        return update_function(before or Offer()), [("EXPIRE", _get_offer_key(table_id), _OFFER_TTL_S), enqueue_command]

    return documents.update_document(_get_offer_key(table_id), _decoder, update_and_enqueue)


def delete_offer(table_id: str) -> None:
    """Delete the table's offer, if it has one."""
    database.execute_command((get_shard(table_id), ("DEL", _get_offer_key(table_id))))


def index_agreement(player_id: str, table_id: str, now: int, ttl_ms: int) -> None:
    """Record for `ttl_ms` that the player may have agreed to the table's rematch."""
    key = _get_agreements_key(player_id)
    commands: list[Command] = [
        ("ZADD", key, now, table_id),
        ("ZREMRANGEBYSCORE", key, "-inf", now - ttl_ms),
        ("PEXPIRE", key, ttl_ms),
    ]
    transactions.commit_transaction(Transaction(get_shard(player_id), {}, commands))


def list_agreed_table_ids(player_id: str) -> list[str]:
    """Return the ids of the tables whose rematch the player has recently agreed to."""
    members = database.execute_command((get_shard(player_id), ("ZRANGE", _get_agreements_key(player_id), 0, -1)))
    return [member.decode() for member in members]


def _get_agreements_key(player_id: str) -> str:
    return format_key(get_shard(player_id), f"rematches:{player_id}")


def _get_offer_key(table_id: str) -> str:
    return format_key(get_shard(table_id), f"rematch:{table_id}")
