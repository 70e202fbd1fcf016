"""Rematches, which start once every non-AI player of a finished table has agreed."""

from msgspec.structs import replace

from sergeant.errors import AlreadyStartedError, ConflictError, NotFinishedError
from sergeant.features.rematches import store
from sergeant.features.rematches.models import OFFER_TTL_MS, Offer
from sergeant.features.rematches.views import RematchView, serialize_offer
from sergeant.features.tables.service import access, commits, quotas, server_tables
from sergeant.features.tables.service.access import TableCredentials
from sergeant.features.tables.service.tables import generate_secret
from sergeant.features.tables.store import table_store
from sergeant.identity import offers, players
from sergeant.identity.principals import PlayerPrincipal
from sergeant.realtime import notices
from sergeant.rules.players import Player
from sergeant.rules.table import Origin, Table
from sergeant.rules.times import format_timestamp
from sergeant.runtime.rate_limits import RateLimit
from sergeant.storage.ids import derive_id
from sergeant.storage.redis import game_time
from sergeant.storage.redis.shards import get_shard

_DECLINE_LIMIT = RateLimit("declined rematches at one table", max_count=5, period_s=60)


def get_rematch(credentials: TableCredentials, table_id: str) -> RematchView:
    """Return the state of the table's rematch. Raises as `authorize_viewer` does."""
    snapshot = commits.refresh_table(table_id)
    access.authorize_viewer(snapshot.table, credentials)
    return _open_table_and_serialize(snapshot.table, _expire_offer(store.load_offer(table_id), snapshot.now.wall))


def agree_to_rematch(principal: PlayerPrincipal, table_id: str) -> RematchView:
    """Record the caller's agreement, and start the rematch if it is the last.

    Raises NotSeatedError, NotFinishedError, TooManyTablesError, ForbiddenError if a player has blocked the caller, or
    ConflictError if one is deleted or banned.
    """
    table, seat, now = _load_finished_table(principal, table_id)
    if _has_started(table):
        return _open_table_and_serialize(table, Offer())
    seated_ids = {player.id for player in table.seats if player}
    if seated_ids.difference(players.get_active_players(seated_ids)):
        raise ConflictError("One of the players is no longer on this server. Create a new table instead.")
    if error := quotas.check_table_quota(principal.player):
        raise error
    players.require_not_blocked(principal.player.id, table.seats)
    offers.register_offer(principal.player, _derive_rematch_id(table))
    store.index_agreement(principal.player.id, table_id, now, OFFER_TTL_MS)

    def add_agreement(offer: Offer) -> Offer:
        offer = _expire_offer(offer, now)
        if seat in offer.agreed:
            return offer
        agreed = (*offer.agreed, seat)
        return Offer(
            agreed, None, offer.opened_at if offer.agreed else now, len(agreed) == len(_get_non_ai_players(table))
        )

    return _open_table_and_serialize(table, store.update_offer(table_id, now, add_agreement))


def decline_rematch(principal: PlayerPrincipal, table_id: str) -> RematchView:
    """Clear the offer. Raises NotSeatedError, NotFinishedError, or AlreadyStartedError if all have agreed."""
    table, seat, now = _load_finished_table(principal, table_id)
    _DECLINE_LIMIT.consume_permit(f"{table_id}:{seat}")

    def decline_offer(offer: Offer) -> Offer:
        if offer.is_accepted or _has_started(table):
            raise AlreadyStartedError("The rematch has started. To forfeit it, leave its table.")
        if offer.declined == seat:
            return offer
        return Offer(declined=seat, opened_at=now, is_withdrawn=seat in offer.agreed)

    return _open_table_and_serialize(table, store.update_offer(table_id, now, decline_offer))


def process_offer(table_id: str) -> None:
    """Create the table of an accepted offer, or else notify the other players of the latest response."""
    snapshots = commits.refresh_tables([table_id])
    if not snapshots:
        return  # An admin has deleted the match.
    table, offer = snapshots[0].table, store.load_offer(table_id)
    responder_seat = offer.agreed[-1] if offer.agreed else offer.declined
    if offer.is_accepted:
        if _open_rematch_table(table, offer) == offer:
            store.delete_offer(table_id)  # From now on, the table's existence answers for it.
    elif responder_seat is not None:
        seated = _get_non_ai_players(table)
        notice_type = "rematch_offered" if offer.agreed else "rematch_declined"
        notice = {
            "type": notice_type,
            "table": table_id,
            "player": seated[responder_seat].id,
            "since": format_timestamp(offer.opened_at),
        }
        notices.send_notices((player.id, notice) for seat, player in seated.items() if seat != responder_seat)


def withdraw_agreements(player: Player, *, is_removed: bool) -> None:
    """Clear the offers that the player has agreed to: all if `is_removed`, and otherwise those that have lapsed."""
    for snapshot in commits.refresh_tables(store.list_agreed_table_ids(player.id)):
        table = snapshot.table
        offer = _expire_offer(store.load_offer(table.id), snapshot.now.wall)
        is_open = table.get_seat(player.id) in offer.agreed and not offer.is_accepted
        if is_open and (is_removed or offers.has_offer_lapsed(player, _derive_rematch_id(table))):
            _lapse_offer(table, offer)


def _load_finished_table(principal: PlayerPrincipal, table_id: str) -> tuple[Table, int, int]:
    snapshot = commits.refresh_table(table_id)
    access.require_invited(snapshot.table, TableCredentials(principal))
    seat = snapshot.table.require_seat(principal.player.id)
    if snapshot.table.status != "finished":
        raise NotFinishedError("The match isn't over. Offer a rematch when it is.")
    return snapshot.table, seat, snapshot.now.wall


def _expire_offer(offer: Offer, now: int) -> Offer:
    return offer if offer.is_accepted or now - offer.opened_at < OFFER_TTL_MS else Offer()


def _get_non_ai_players(table: Table) -> dict[int, Player]:
    return {seat: player for seat, player in enumerate(table.seats) if player and player.kind != "ai"}


def _derive_rematch_id(table: Table) -> str:
    return derive_id("rematch", table.id, table.match.config.secret)


def _has_started(table: Table) -> bool:
    return table_store.load_table_for_creation(_derive_rematch_id(table), "request").stored is not None


def _open_rematch_table(table: Table, offer: Offer) -> Offer:
    """Return `offer` if its table exists now, and otherwise the cleared offer."""
    config = replace(table.match.config, secret=generate_secret(), duplicate=False)
    player_ids = [player.id for player in table.seats if player]
    origin = Origin("rematch", parent=table.id)
    if server_tables.open_offered_table(_derive_rematch_id(table), config, table.settings, player_ids, origin):
        return offer
    return _lapse_offer(table, offer)


def _lapse_offer(table: Table, offer: Offer) -> Offer:
    """Clear `offer` unless it has been replaced, notify the players, and return the stored offer."""
    now = game_time.read_clock(get_shard(table.id)).wall
    latest = store.update_offer(table.id, now, lambda stored: Offer() if stored == offer else stored)
    if not latest.agreed:
        notice = {"type": "rematch_lapsed", "table": table.id, "since": format_timestamp(offer.opened_at)}
        notices.send_notices((player.id, notice) for player in _get_non_ai_players(table).values())
    return latest


def _open_table_and_serialize(table: Table, offer: Offer) -> RematchView:
    if offer.is_accepted:
        offer = _open_rematch_table(table, offer)
    if _has_started(table):
        return {
            "status": "started",
            "agreed": list(_get_non_ai_players(table)),
            "declined": None,
            "withdrawn": False,
            "expires_at": None,
            "table": _derive_rematch_id(table),
        }
    return serialize_offer(offer)
