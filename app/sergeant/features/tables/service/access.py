"""Read authorization: who may view a table, and from which seat."""

from hmac import compare_digest

from msgspec import Struct

from sergeant.errors import ForbiddenError, NotFinishedError
from sergeant.features.tables.service.commits import TableNotFoundError
from sergeant.features.tables.store import embargo, finality
from sergeant.features.tables.store.table_store import Snapshot
from sergeant.identity.principals import Principal
from sergeant.rules.table import Table
from sergeant.rules.view_types import TableView
from sergeant.rules.views import serialize_table


class TableCredentials(Struct, frozen=True, gc=False):
    """What a caller presents to read a table: a principal and, optionally, an invite."""

    principal: Principal
    invite: str | None = None

    @property
    def player_id(self) -> str | None:
        return self.principal.player_id


def require_invited(table: Table, credentials: TableCredentials) -> None:
    """Raise TableNotFoundError if the table is private and the caller has neither a seat nor its invite."""
    invite = table.settings.invite
    if invite is None or table.get_seat(credentials.player_id) is not None:
        return
    if not compare_digest(invite.encode(), (credentials.invite or "").encode()):
        raise TableNotFoundError


def authorize_viewer(table: Table, credentials: TableCredentials) -> int | None:
    """Return the caller's seat, or None for a spectator.

    Raises TableNotFoundError as `require_invited` does, and ForbiddenError for a spectator of an embargoed table.
    """
    seat = table.get_seat(credentials.player_id)
    if seat is None:
        require_invited(table, credentials)
        if embargo.is_embargoed(table):
            raise ForbiddenError("Other tables are playing the same cards. You can watch when the round ends.")
    return seat


def require_disclosed(table: Table, credentials: TableCredentials) -> None:
    """Raise unless the caller may learn the table's secret, and so every card.

    Raises NotFinishedError while the table is unfinished or embargoed, and otherwise as `authorize_viewer` does.
    """
    if embargo.is_embargoed(table):
        raise NotFinishedError("Other tables have the same cards, which are published when the round ends.")
    authorize_viewer(table, credentials)
    if table.status != "finished":
        raise NotFinishedError("The match isn't over. Its cards are published when it is.")
    finality.require_replicated_result(table)


def serialize_for_viewer(snapshot: Snapshot, credentials: TableCredentials) -> TableView:
    """Return the table as the caller may see it. Raises as `authorize_viewer` does."""
    return serialize_table(snapshot.table, authorize_viewer(snapshot.table, credentials), snapshot.now)
