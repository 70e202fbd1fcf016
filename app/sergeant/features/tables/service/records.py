"""A match's score sheet, and its full record once it is over."""

from sergeant.features.tables import views
from sergeant.features.tables.service import access, commits
from sergeant.features.tables.service.access import TableCredentials
from sergeant.features.tables.store import table_store
from sergeant.features.tables.store.log import LogSegment
from sergeant.rules.records import RecordView
from sergeant.rules.table import Table
from sergeant.rules.view_types import ScoredDealView


def list_scored_deals(credentials: TableCredentials, table_id: str) -> list[ScoredDealView]:
    """Return the table's scored deals, from the first. Raises as `authorize_viewer` does."""
    table = commits.refresh_table(table_id).table
    access.authorize_viewer(table, credentials)
    return views.serialize_scored_deals(table, _load_segments(table))


def get_record(credentials: TableCredentials, table_id: str) -> RecordView:
    """Return a finished table's record. Raises as `require_disclosed` does."""
    table = commits.refresh_table(table_id).table
    access.require_disclosed(table, credentials)
    return views.serialize_record(table, _load_segments(table))


def _load_segments(table: Table) -> list[LogSegment]:
    return table_store.load_history(table.id, 1, table.version + 1)[1]
