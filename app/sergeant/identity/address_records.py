"""Which players share a network address, and which addresses may not create guests.

An address is stored only as a hash keyed with the admin token, which neither Redis nor a backup contains. Every record
expires. With no admin token, nothing is stored.
"""

import hmac
import time

from msgspec import msgpack

from sergeant.identity.models import Sanction
from sergeant.identity.sanctions import BannedError
from sergeant.rules.value import Value
from sergeant.settings import get_settings
from sergeant.storage.redis import database, documents
from sergeant.storage.redis.database import ShardCommand
from sergeant.storage.redis.shards import format_key, get_shard

TTL_S = 30 * 24 * 3600
MAX_PLAYERS_PER_ADDRESS = 1000


class AddressBan(Value, frozen=True):
    player_id: str
    sanction: Sanction


_ban_decoder = msgpack.Decoder(AddressBan)


def hash_address(address: str) -> str:
    """Return the keyed hash of `address`."""
    return hmac.digest((get_settings().admin_token or "").encode(), address.encode(), "sha256")[:10].hex()


def record_creation(player_id: str, address: str) -> None:
    """Record that the player was created from `address`."""
    if get_settings().admin_token:
        address_hash, now = hash_address(address), time.time()
        shard, key = get_shard(address_hash), _get_players_key(address_hash)
        database.execute_commands(
            [
                (get_shard(player_id), ("SET", _list_address_keys(player_id)[0], address_hash, "EX", TTL_S)),
                (shard, ("ZADD", key, now, player_id)),
                (shard, ("ZREMRANGEBYSCORE", key, "-inf", now - TTL_S)),
                (shard, ("ZREMRANGEBYRANK", key, 0, -MAX_PLAYERS_PER_ADDRESS - 1)),
                (shard, ("EXPIRE", key, TTL_S)),
            ]
        )


def build_use_commands(player_id: str, address: str) -> list[ShardCommand]:
    """Return the commands that record `address` as the player's latest."""
    command = "SET", _list_address_keys(player_id)[1], hash_address(address), "EX", TTL_S
    return [(get_shard(player_id), command)] if get_settings().admin_token else []


def list_related_player_ids(player_id: str) -> list[str]:
    """Return the other players created from the player's first or latest address, newest first."""
    oldest = time.time() - TTL_S
    replies = database.execute_commands(
        [
            (get_shard(address_hash), ("ZRANGEBYSCORE", _get_players_key(address_hash), oldest, "+inf", "WITHSCORES"))
            for address_hash in _load_address_hashes(player_id)
        ]
    )
    created_at = {
        member.decode(): float(score)
        for reply in replies
        for member, score in zip(reply[::2], reply[1::2], strict=True)
    }
    return sorted(created_at.keys() - {player_id}, key=lambda other_id: -created_at[other_id])


def has_known_address(player_id: str) -> bool:
    """Return whether an address of the player is still on record."""
    return bool(_load_address_hashes(player_id))


def ban_addresses(player_id: str, ban: Sanction) -> None:
    """Refuse new guests from the player's first and latest address while `ban` lasts, for at most `TTL_S`."""
    value = documents.encode_document(AddressBan(player_id, ban))
    commands: list[ShardCommand] = [
        (get_shard(address_hash), ("SET", _get_ban_key(address_hash), value, "EX", TTL_S))
        for address_hash in _load_address_hashes(player_id)
    ]
    # `lift_address_bans` needs these for as long as the bans last.
    commands += [(get_shard(player_id), ("EXPIRE", key, TTL_S)) for key in _list_address_keys(player_id)]
    database.execute_replicated_commands(commands)


def lift_address_bans(player_id: str) -> None:
    """Undo `ban_addresses`, except where another player's ban has replaced it."""
    database.execute_replicated_commands(
        [
            (get_shard(address_hash), ("DEL", _get_ban_key(address_hash)))
            for address_hash in _load_address_hashes(player_id)
            if (ban := _load_ban(address_hash)) and ban.player_id == player_id
        ]
    )


def require_address_allowed(address: str) -> None:
    """Raise BannedError if `address` may not create guests."""
    if ban := _load_ban(hash_address(address)):
        raise BannedError("New guests from your network address are banned", ban.sanction)


def _load_ban(address_hash: str) -> AddressBan | None:
    ban = documents.load_document(_get_ban_key(address_hash), _ban_decoder)
    return ban if ban and ban.sanction.is_active else None


def _load_address_hashes(player_id: str) -> set[str]:
    values = database.execute_command((get_shard(player_id), ("MGET", *_list_address_keys(player_id))))
    return {value.decode() for value in values if value}


def _list_address_keys(player_id: str) -> list[str]:
    return [format_key(get_shard(player_id), f"{name}:{player_id}") for name in ("first-address", "latest-address")]


def _get_players_key(address_hash: str) -> str:
    return format_key(get_shard(address_hash), f"address-players:{address_hash}")


def _get_ban_key(address_hash: str) -> str:
    return format_key(get_shard(address_hash), f"address-ban:{address_hash}")
