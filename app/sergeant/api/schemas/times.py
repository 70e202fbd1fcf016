"""Times in requests."""

from typing import Any

from marshmallow import fields

from sergeant.api.schemas.base import build_metadata

_MESSAGE = "Must be a date and time with its UTC offset, such as 2027-01-09T18:00:00+01:00 or 2027-01-09T17:00:00Z."


def define_datetime(description: str, **options: Any) -> fields.AwareDateTime:
    """Return a field that loads an aware datetime. A time with no UTC offset is rejected, not guessed."""
    return fields.AwareDateTime(
        error_messages={"invalid": _MESSAGE, "invalid_awareness": _MESSAGE},
        metadata=build_metadata(description),
        **options,
    )
