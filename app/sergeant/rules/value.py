"""The base of every value that makes up a table."""

from typing import Any

from msgspec import Struct

type Trio[T] = tuple[T, T, T]
type Json = dict[str, Any]

SEATS = (0, 1, 2)


class Value(Struct, frozen=True, array_like=True, gc=False):
    """Immutable, and stored by position: add fields only at the end, with a default."""


def replace_seat_value[T](values: Trio[T], seat: int, value: T) -> Trio[T]:
    """Return `values` with the item for `seat` replaced by `value`."""
    first, second, third = values
    if seat == 0:
        return value, second, third
    return (first, value, third) if seat == 1 else (first, second, value)
