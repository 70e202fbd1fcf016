"""Pages of tables, whichever store they are in."""

from sergeant.features.archive.models import TableFilter
from sergeant.features.tables.service import commits
from sergeant.features.tables.store import embargo, table_listing
from sergeant.pages import Page
from sergeant.rules.view_types import TableView
from sergeant.rules.views import serialize_table


def list_tables(selection: TableFilter, viewer_id: str | None, cursor: str | None, limit: int) -> Page[TableView]:
    """Return a page of the selected tables, newest first, each as `viewer_id` sees it.

    The caller must be entitled to `selection.scope`. Raises as `table_listing.list_table_ids` does.
    """
    table_ids, next_cursor = table_listing.list_table_ids(selection, cursor, limit)
    items = [
        serialize_table(snapshot.table, snapshot.table.get_seat(viewer_id), snapshot.now)
        for snapshot in commits.refresh_tables(table_ids)
        if selection.status in (None, snapshot.table.status)
        and not (selection.scope == "public" and embargo.is_embargoed(snapshot.table))
    ]
    return {"items": items, "next": next_cursor}
