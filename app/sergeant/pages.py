"""The view of one page of a list."""

from typing import TypedDict


class Page[T](TypedDict):
    """`next` is the cursor of the next page, or None on the last."""

    items: list[T]
    next: str | None
