"""The AI's ranking of the choices in a player's open turn, which a worker computes."""

from collections.abc import Callable

from sergeant.errors import ForbiddenError, NotPlayingError, StaleTurnError, UnavailableError
from sergeant.features.coaching import store
from sergeant.features.coaching.models import RankedAction
from sergeant.features.coaching.views import HintView, serialize_hint
from sergeant.features.tables.service import access, commits
from sergeant.features.tables.service.access import TableCredentials
from sergeant.features.tables.store import table_store
from sergeant.identity.principals import PlayerPrincipal
from sergeant.realtime.long_poll import poll_until
from sergeant.rules.match import list_pending_seats
from sergeant.rules.table import Table
from sergeant.rules.value import SEATS
from sergeant.rules.view_types import TableView
from sergeant.rules.views import serialize_table
from sergeant.runtime.rate_limits import RateLimit

HINT_LIMIT = RateLimit("hints", max_count=60, period_s=60)
HINT_TIMEOUT_S = 20


def request_hint(principal: PlayerPrincipal, table_id: str) -> HintView:
    """Return the hint for the caller's open turn, waiting up to HINT_TIMEOUT_S for a worker.

    Raises ForbiddenError unless the table is unrated and against two AI seats, NotPlayingError, StaleTurnError,
    RateLimitedError, or UnavailableError after the timeout.
    """
    snapshot = commits.refresh_table(table_id)
    table = snapshot.table
    access.authorize_viewer(table, TableCredentials(principal))
    _require_practice_turn(table, table.require_seat(principal.player.id))
    choices = store.load_hint(table_id, table.turn)
    if choices is None:
        HINT_LIMIT.consume_permit(principal.player.id)
        store.enqueue_hint(table_id, table.turn, snapshot.now.wall)
        choices = poll_until(
            principal,
            [store.get_hint_key(table_id, table.turn)],
            HINT_TIMEOUT_S,
            lambda _: store.load_hint(table_id, table.turn),
            lambda stored: stored is not None,
        )
    if choices is None:
        raise UnavailableError("The coach is busy. Ask again in a moment.")
    if not choices:
        raise StaleTurnError("Your turn ended before the hint was ready.")
    return serialize_hint(table.turn, choices)


def _require_practice_turn(table: Table, seat: int) -> None:
    if table.status != "playing":
        raise NotPlayingError("Hints are for a match in progress.")
    is_competitive = table.origin.rated or table.origin.kind == "tournament"
    if is_competitive or not all(table.is_ai(other) for other in SEATS if other != seat):
        raise ForbiddenError("Hints are given only at unrated tables against two AI seats, and not in tournaments.")
    if seat not in list_pending_seats(table.match):
        raise StaleTurnError("It isn't your turn. Ask when the table has a `turn` for you.")


def compute_hint(table_id: str, turn: int, rank_actions: Callable[[TableView], list[RankedAction]]) -> None:
    """Store `rank_actions(view)` for the player who must answer `turn`, or no choices if that turn has passed."""
    if store.load_hint(table_id, turn) is not None:
        return
    loaded, choices = table_store.load_live_tables([table_id])[table_id], []
    if loaded.stored and (table := loaded.stored.table).turn == turn:
        for seat in list_pending_seats(table.match):
            if not table.is_ai(seat):
                choices = rank_actions(serialize_table(table, seat, loaded.now))
    store.store_hint(table_id, turn, choices)
