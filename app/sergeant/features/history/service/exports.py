"""The records of many matches, produced one at a time."""

from collections.abc import Iterator

from msgspec import json
from msgspec.structs import replace

from sergeant.features.archive.models import TableFilter
from sergeant.features.history import store
from sergeant.features.profiles import store as profiles_store
from sergeant.features.tables import views
from sergeant.features.tables.store import embargo, finality, table_index, table_listing, table_store
from sergeant.runtime.time_slices import iterate_in_slices
from sergeant.storage.redis import indexes

_PAGE_SIZE = 100


def iterate_player_records(selection: TableFilter, player_id: str, viewer_id: str | None) -> Iterator[bytes]:
    """Like `iterate_records`, for the player's matches. A private one is included only if `viewer_id` played in it."""
    selection = replace(selection, player_id=player_id, scope="all" if viewer_id else "public")
    return iterate_records(selection, viewer_id, is_admin=False)


def iterate_records(selection: TableFilter, viewer_id: str | None = None, *, is_admin: bool) -> Iterator[bytes]:
    """Yield each selected finished match's record as a line of JSON, newest first, except embargoed ones.

    Raises StorageUnavailableError, perhaps after some lines.
    """
    for table_ids in iterate_in_slices(_iterate_pages(replace(selection, status="finished"))):
        for loaded, segments in iterate_in_slices(table_store.iterate_histories(table_ids)):
            table = loaded.stored.table if loaded.stored else None
            if table is None or embargo.is_embargoed(table):
                continue
            if is_admin or table.settings.invite is None or table.get_seat(viewer_id) is not None:
                if not loaded.is_archived:
                    finality.require_replicated_result(table)
                yield json.encode(views.serialize_record(table, segments)) + b"\n"


def estimate_record_count(player_id: str | None, *, include_private: bool) -> int:
    """Return about how many records an unfiltered export has, of one player or of everyone."""
    if player_id:
        return profiles_store.load_statistics(player_id, include_private=include_private).matches
    return store.load_summary().match_count + indexes.count_members(table_index.list_status_indexes("finished"))


def _iterate_pages(selection: TableFilter) -> Iterator[list[str]]:
    cursor: str | None = ""
    while cursor is not None:
        table_ids, cursor = table_listing.list_table_ids(selection, cursor, _PAGE_SIZE)
        yield table_ids
