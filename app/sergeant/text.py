"""Normalization and validation of user text: names, titles and chat, in any script."""

import re
import unicodedata

from sergeant.errors import ValidationError
from sergeant.rules.players import AI_PLAYERS, DELETED_NAME

MAX_NAME_LENGTH = 32
MAX_TITLE_LENGTH = 80
MAX_MESSAGE_LENGTH = 500

# Control characters and bidirectional overrides. The joiners that some scripts and emoji need stay.
_INVISIBLE_PATTERN = re.compile("[\x00-\x1f\x7f-\x9f\u00ad\u200b\u202a-\u202e\u2060-\u2069\ufeff\ufff9-\ufffb]")
# Letters and symbols that render as blank.
_BLANKS = str.maketrans(dict.fromkeys("\u115f\u1160\u2800\u3164\uffa0\ufffc\U00013441\U00013442\U0001d159", " "))
_MAX_COMBINING_MARKS = 5
# Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and variation selectors. Indic marks are letters.
_ACCENT_PATTERN = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u1ab0-\u1aff\u1dc0-\u1dff\ufe00-\ufe0f]")
_UNDECOMPOSED_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)

_CONFUSABLES = {
    "a": "\u0430\u03b1\u0251\u1d00\u13aa\uab7a\ua4ee4@",
    "d": "\u0501\u1d05\u13a0\uab70\ua4d3\u0111",
    "e": "\u0435\u03b5\u1d07\u13ac\uab7c\ua4f03",
    "h": "\u043d\u04bb\u03b7\u029c\u13bb\uab8b\ua4e7\u0570",
    "i": "l1|!\u0456\u03b9\u04cf\u0131\u026a\u0269\u01c0\ua4f2",
    "m": "\u043c\u03bc\u1d0d\u13b7\uab87\ua4df",
    "n": "\u0274\u03bd\u043f\u0578\ua4e0",
    "o": "0\u043e\u03bf\u0585\u1d0f\ua4f3",
    "p": "\u0440\u03c1",
    "r": "\u0433\u0280\u13a1\uab71\ua4e3",
    "s": "\u0455\ua731\u13da\uabaa\ua4e25$",
    "t": "\u0442\u03c4",
    "u": "\u057d\u1d1c\ua4f4",
    "y": "\u0443\u04af\u03b3\u03c5\u028f\ua4ec",
}
_TO_LATIN = str.maketrans(
    {confusable: letter for letter, confusables in _CONFUSABLES.items() for confusable in confusables}
)


def normalize_text(field: str, text: str, max_length: int) -> str:
    """Return `text` as one line in NFC, with single spaces and no control characters.

    Raises a ValidationError for `field` if the result is blank, is longer than `max_length` or stacks too many
    combining marks.
    """
    length_error = ValidationError.from_field(field, f"Must be at most {max_length} characters.")
    if len(text) > 10 * max_length:
        raise length_error
    single_spaced = " ".join(text.translate(_BLANKS).split())
    text = unicodedata.normalize("NFC", " ".join(_INVISIBLE_PATTERN.sub("", single_spaced).split()))
    if len(text) > max_length:
        raise length_error
    categories = "".join(unicodedata.category(character)[0] for character in text)
    if not categories.strip("CMZ"):
        raise ValidationError.from_field(field, "Must have something visible in it.")
    if "M" * (_MAX_COMBINING_MARKS + 1) in categories:
        raise ValidationError.from_field(field, "Has too many accents on one letter.")
    return text


def normalize_player_name(text: str, field: str = "name") -> str:
    """Return `text` as `normalize_text` does. Also raises ValidationError if it resembles a reserved name."""
    name = normalize_text(field, text, MAX_NAME_LENGTH)
    if _RESERVED_PATTERN.search(_compute_skeleton(name)):
        raise ValidationError.from_field(field, "Looks like a name that the server uses. Choose another.")
    return name


def fold_name(name: str) -> str:
    """Return `name` for searching: in lower case, with single spaces, and without accents or invisible characters."""
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    unaccented = _ACCENT_PATTERN.sub("", decomposed).translate(_UNDECOMPOSED_LETTERS)
    return " ".join("".join(part for part in unaccented if unicodedata.category(part) not in ("Cf", "Cs")).split())


def _compute_skeleton(name: str) -> str:
    """Return the words of `name` with confusable characters mapped to one letter, so that similar names are equal."""
    folded = unicodedata.normalize("NFKD", name).casefold().translate(_TO_LATIN)
    visible = (character for character in folded if unicodedata.category(character)[0] not in "CM")
    return "".join(character if character.isalnum() else " " for character in visible)


def _build_spacing_pattern(name: str) -> str:
    return " *".join(_compute_skeleton(name).replace(" ", ""))


_RESERVED_NAMES = [
    *("Admin", "Administrator", "Moderator"),
    DELETED_NAME,
    *(player.name for player in AI_PLAYERS.values()),
    *(f"AI {level}" for level in AI_PLAYERS),
]
_RESERVED_PATTERN = re.compile(rf"\b({'|'.join(map(_build_spacing_pattern, _RESERVED_NAMES))})(?![^\W\d])")
