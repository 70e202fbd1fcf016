"""Atomic changes to several documents of one shard."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from sergeant.storage.redis import database
from sergeant.storage.redis.conflicts import WriteConflictError
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.documents import ETAG_LENGTH
from sergeant.storage.redis.node import Command

_transaction_script = Script("permissions", "transaction")


class Transaction(Struct, frozen=True):
    """Run `commands`, which must not be able to fail, if each key of `expected_blobs` is unchanged."""

    shard: int
    expected_blobs: Mapping[str, bytes | None]
    commands: Sequence[Command]


def commit_transactions(transactions: Sequence[Transaction]) -> list[bool]:
    """Commit each transaction independently. False means that one of its documents had changed."""
    calls = []
    for transaction in transactions:
        guards = [
            argument
            for key, blob in transaction.expected_blobs.items()
            for argument in (key, (blob or b"")[:ETAG_LENGTH])
        ]
        arguments = [
            argument
            for command in transaction.commands
            for argument in (len(command), *database.qualify_channel(command))
        ]
        calls.append(
            _transaction_script(
                transaction.shard, len(transaction.commands), len(transaction.expected_blobs), *guards, *arguments
            )
        )
    return [flag == 1 for flag in database.execute_replicated_commands(calls)]


def commit_transaction(transaction: Transaction) -> None:
    """Commit one transaction. Raises WriteConflictError if one of its documents has changed."""
    if not commit_transactions([transaction])[0]:
        raise WriteConflictError
