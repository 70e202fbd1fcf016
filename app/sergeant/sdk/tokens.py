"""Tokens as people paste them, and the file that keeps a bot's token between runs."""

import json
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

_PLAYER_TOKEN = re.compile(r"\b[a-z2-7]{12}\.[\w-]{43}(?![\w-])", re.ASCII)
_QUOTES = "\"'`\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"
_PREFIX = re.compile(rf"[\s{_QUOTES}]*(?:authorization:\s*)?(?:bearer\s+)?", re.IGNORECASE)


def parse_token(text: str) -> str:
    """Return the token in `text`, which may be quoted, follow `Bearer`, or be part of a header, assignment or JSON.

    Raises ValueError, without quoting `text`, unless it has exactly one token.
    """
    player_tokens: set[str] = set(_PLAYER_TOKEN.findall(text))
    if len(player_tokens) > 1:
        raise ValueError(f"Expected one token, but found {len(player_tokens)}.")
    if player_tokens:
        return player_tokens.pop()
    # The admin token has no fixed format.
    token = _PREFIX.sub("", text, count=1).strip().strip(_QUOTES)
    if not re.fullmatch(r"[!-~]+", token):
        raise ValueError("Expected a token, which is one line of ASCII with no spaces.")
    return token


def get_token_file(directory: Path, url: str, name: str) -> Path:
    """Return the file in `directory` for this server and name, so that a token is never sent to another server."""
    return directory / f"{sha256(f'{url} {name}'.encode()).hexdigest()[:16]}.token"


def load_token(file: Path) -> str | None:
    """Return the token in `file`. If it is missing or blank, return None and leave it ready for `write_text`.

    Raises OSError, or ValueError if it holds something else.
    """
    with suppress(FileNotFoundError):
        content = file.read_bytes()
        if text := content.decode(json.detect_encoding(content), errors="replace").strip():
            return parse_token(text)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.touch(mode=0o600)
    file.chmod(0o600)
    return None
