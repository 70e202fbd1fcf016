"""Normalization of usernames and passwords, and the generation and checking of recovery codes and device keys."""

import hmac
import secrets
import unicodedata
from base64 import b32encode
from hashlib import sha256
from textwrap import wrap

from sergeant import text as user_text
from sergeant.errors import ValidationError

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 256
RECOVERY_CODE_COUNT = 8

_RECOVERY_CODE_BYTES = 10
# Base 32 has none of these digits, so each is a misread letter.
_MISREAD_DIGITS = str.maketrans("018", "oib")


def normalize_username(username: str) -> str:
    """Return `username` as it is stored. Raises ValidationError as for a player's name."""
    return user_text.normalize_player_name(unicodedata.normalize("NFKC", username), "username")


def fold_username(username: str) -> str:
    """Return the form in which usernames are compared: without case, invisible characters or surplus spaces."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", username).casefold())
    visible = "".join(character for character in folded if unicodedata.category(character) != "Cf")
    # Turkish writes both a dotted capital and a dotless small i.
    return " ".join(visible.replace("i\u0307", "i").replace("\u0131", "i").split())


def normalize_password(password: str) -> str:
    """Return `password` in NFKC, so that every keyboard gives the same one."""
    return unicodedata.normalize("NFKC", password)


def validate_new_password(password: str, username: str) -> None:
    """Raise ValidationError if `password` is too short, or is the username."""
    if len(normalize_password(password)) < MIN_PASSWORD_LENGTH:
        raise ValidationError.from_field("password", f"Must be at least {MIN_PASSWORD_LENGTH} characters.")
    if fold_username(password) == fold_username(username):
        raise ValidationError.from_field("password", "Must differ from the username.")


def generate_recovery_codes() -> list[str]:
    """Return new codes of 80 random bits, such as `K7QM-3XWD-ZP2A-HN5T`."""
    codes = (b32encode(secrets.token_bytes(_RECOVERY_CODE_BYTES)).decode() for _ in range(RECOVERY_CODE_COUNT))
    return ["-".join(wrap(code, 4)) for code in codes]


def hash_recovery_code(code: str) -> bytes:
    """Return the digest of `code`, ignoring its case, spaces and hyphens."""
    plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code).casefold()))
    return sha256(plain.translate(_MISREAD_DIGITS).encode()).digest()[:16]


def generate_device_key(device_secret: bytes) -> str:
    """Return a value that proves that its holder once knew the account's password."""
    nonce = secrets.token_hex(8)
    return f"{nonce}.{sign_text(device_secret, nonce).hex()}"


def is_device_key_valid(device_secret: bytes, device_key: str) -> bool:
    """Return whether `generate_device_key(device_secret)` made `device_key`."""
    nonce, _, signature = device_key.partition(".")
    return hmac.compare_digest(signature.encode(), sign_text(device_secret, nonce).hex().encode())


def sign_text(secret: bytes, text: str) -> bytes:
    """Return a short keyed digest of `text`."""
    return hmac.digest(secret, text.encode(), "sha256")[:12]
