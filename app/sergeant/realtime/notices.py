"""Sends notices to players' inboxes."""

from collections.abc import Iterable

from sergeant.rules.value import Json
from sergeant.storage.redis import journals


def send_notices(notices: Iterable[tuple[str, Json]], *, deduplicate: bool = True) -> None:
    """Append each (player id, notice). With `deduplicate`, a job that runs twice sends each notice once."""
    journals.append_entries(
        [(journals.get_inbox_journal(player_id), notice) for player_id, notice in notices], deduplicate=deduplicate
    )
