"""Ids of tables, players and other entities: twelve base32 characters, in lower case."""

import re
import secrets
from base64 import b32encode
from hashlib import sha256

from msgspec import msgpack

ID_LENGTH = 12

is_id = re.compile(f"[a-z2-7]{{{ID_LENGTH}}}").fullmatch


def generate_id() -> str:
    """Return a random id."""
    return _encode_id(secrets.token_bytes(8))


def derive_id(*cause: str | int) -> str:
    """Return the id determined by `cause`, which makes creation idempotent."""
    return _encode_id(sha256(msgpack.encode(cause)).digest())


def _encode_id(entropy: bytes) -> str:
    return b32encode(entropy[:8]).decode().lower()[:ID_LENGTH]
