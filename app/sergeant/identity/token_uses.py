"""When, and on what device, each token was last used. Requests buffer it, and `flush_uses` writes it to Redis."""

import re
import time
from typing import NamedTuple

from msgspec import msgpack

from sergeant.identity import address_records
from sergeant.identity import store as account_store
from sergeant.rules.value import Value
from sergeant.storage.redis import database
from sergeant.storage.redis.database import ShardCommand
from sergeant.storage.redis.shards import get_shard

REPORT_INTERVAL_S = 300.0

_TTL_S = 366 * 24 * 3600
# Browsers also name those that they descend from, so the order matters.
_BROWSERS = {
    "Edge": "Edg",
    "Opera": "OPR/",
    "Samsung Internet": "SamsungBrowser/",
    "Firefox": "Firefox/|FxiOS/",
    "Chrome": "Chrome/|CriOS/",
    "Safari": "Safari/",
}
_SYSTEMS = {
    "Android": "Android",
    "iOS": "iPhone|iPad",
    "ChromeOS": "CrOS",
    "Windows": "Windows",
    "macOS": "Macintosh",
    "Linux": "Linux",
}
_PRODUCT_PATTERN = re.compile(r"[A-Za-z0-9._-]{1,32}")


class RequestSource(NamedTuple):
    """Where a request came from."""

    address: str
    user_agent: str


class TokenUse(Value, frozen=True):
    at: int
    client: str | None
    system: str | None


_decoder = msgpack.Decoder(TokenUse)
_reset_at = 0.0
_pending_uses: dict[bytes, tuple[str, int, RequestSource]] = {}

reported_digests: set[bytes] = set()
"""The tokens that need no `mark_used` for the rest of this interval."""


def mark_used(player_id: str, digest: bytes, source: RequestSource) -> None:
    """Buffer a use of the token that has `digest`."""
    reported_digests.add(digest)
    _pending_uses[digest] = player_id, int(1000 * time.time()), source


def flush_uses() -> None:
    """Write the buffered uses of the tokens that still exist."""
    global _reset_at
    if time.monotonic() >= _reset_at:
        reported_digests.clear()
        _reset_at = time.monotonic() + REPORT_INTERVAL_S
    uses = dict(_pending_uses)
    accounts = account_store.load_accounts(player_id for player_id, _, _ in uses.values())
    commands: list[ShardCommand] = []
    for digest, (player_id, used_at, source) in uses.items():
        if player_id in accounts and accounts[player_id].get_token(digest):
            shard, key = get_shard(player_id), account_store.get_token_uses_key(player_id)
            value = msgpack.encode(TokenUse(used_at, *parse_user_agent(source.user_agent)))
            commands += (shard, ("HSET", key, digest, value)), (shard, ("EXPIRE", key, _TTL_S))
            commands += address_records.build_use_commands(player_id, source.address)
    database.execute_commands(commands)
    for digest in uses:
        _pending_uses.pop(digest, None)


def load_uses(player_id: str) -> dict[bytes, TokenUse]:
    """Return the latest use of each of the player's tokens, by digest, with those buffered in this process."""
    reply = database.execute_command((get_shard(player_id), ("HGETALL", account_store.get_token_uses_key(player_id))))
    stored = {digest: _decoder.decode(value) for digest, value in zip(reply[::2], reply[1::2], strict=True)}
    return stored | {
        digest: TokenUse(used_at, *parse_user_agent(source.user_agent))
        for digest, (owner_id, used_at, source) in _pending_uses.items()
        if owner_id == player_id
    }


def parse_user_agent(user_agent: str) -> tuple[str | None, str | None]:
    """Return the browser or other product that a User-Agent header names, and the operating system."""
    browser, system = (
        next((name for name, pattern in patterns.items() if re.search(pattern, user_agent)), None)
        for patterns in (_BROWSERS, _SYSTEMS)
    )
    product = _PRODUCT_PATTERN.match(user_agent)
    return browser or (product[0] if product else None), system
