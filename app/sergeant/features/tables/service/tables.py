"""Creating tables, taking and leaving seats, and finding tables."""

import secrets
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from sergeant.errors import AlreadyStartedError, ConflictError, ForbiddenError, ValidationError
from sergeant.features.rooms import service as rooms_service
from sergeant.features.tables.service import access, commits, quotas
from sergeant.features.tables.service.access import TableCredentials
from sergeant.features.tables.service.reservations import SeatFiller
from sergeant.identity import offers, players, presence
from sergeant.identity.principals import PlayerPrincipal
from sergeant.rules import seating
from sergeant.rules.match import MatchConfig
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import AI_PLAYERS
from sergeant.rules.table import (
    ClockReading,
    Origin,
    Table,
    TableSettings,
    TableTransition,
    TimeControl,
)
from sergeant.rules.value import SEATS
from sergeant.rules.view_types import TableView
from sergeant.rules.views import serialize_table
from sergeant.runtime import admission
from sergeant.storage.ids import derive_id, generate_id

_MAX_AI_REQUESTS = 20
"""A table stores the id of each idempotent request to seat an AI, so removing and adding must stop somewhere."""


class NewTable(Struct, frozen=True, kw_only=True):
    """The validated settings of `POST /v1/tables`."""

    ruleset: str
    ai: Sequence[str]
    clock: TimeControl | None
    max_deals: int | None
    room: str
    private: bool
    secret: str | None = None
    house_rules: Mapping[str, object] | None = None


def generate_secret() -> str:
    """Return a random secret, from which all of a match's cards are derived."""
    return secrets.token_hex(32)


def build_table_settings(requested: NewTable) -> tuple[MatchConfig, TableSettings]:
    """Return the settings of a new table, with its secret and any invite. Raises ValidationError."""
    if requested.clock is None and len(requested.ai) < 2:
        raise ValidationError.from_field(
            "clock", "An untimed table needs two AI seats, so that nobody can be kept waiting for ever."
        )
    if requested.secret is not None and len(requested.ai) < 2:
        raise ValidationError.from_field("secret", "Choosing the cards needs two AI seats.")
    if not rooms_service.room_exists(requested.room):
        raise ValidationError.from_field("room", "There is no such room. See GET /v1/rooms.")
    config = _create_config(requested, requested.secret or generate_secret())
    settings = TableSettings(requested.clock, requested.room, secrets.token_urlsafe(12) if requested.private else None)
    return config, settings


def create_table(principal: PlayerPrincipal, requested: NewTable, idempotency_key: str | None) -> TableView:
    """Create a table hosted by the caller, or return the one that `idempotency_key` has already created.

    Raises ValidationError for inconsistent settings, and the error of `check_table_quota`.
    """
    config, settings = build_table_settings(requested)
    player = principal.player
    table_id = generate_id() if idempotency_key is None else derive_id("table", player.id, idempotency_key)
    seated_players = [player, *(AI_PLAYERS[level] for level in requested.ai)]

    def open_table(now: ClockReading) -> TableTransition:
        if error := quotas.check_table_quota(player):
            raise error
        if len(seated_players) < 3:
            offers.register_offer(player, table_id)
        elif settings.clock:
            offers.reserve_players(table_id, seated_players, [player.id])
        return seating.open_table(table_id, now, config, settings, seated_players, Origin())

    if len(seated_players) < 3:
        presence.report_activity(player.id)
    snapshot = commits.create_table_once(table_id, open_table, "random" if idempotency_key is None else "request")
    if not matches_request(snapshot.table.match.config, snapshot.table.settings, requested):
        raise ValidationError.from_field(
            "Idempotency-Key", "This key has already created a table with other settings. Use a new key."
        )
    return serialize_table(snapshot.table, snapshot.table.get_seat(player.id), snapshot.now)


def join_table(principal: PlayerPrincipal, table_id: str, invite: str | None) -> TableView:
    """Seat the caller in the lowest free seat.

    Raises TableNotFoundError, AlreadySeatedError, TableFullError, ForbiddenError if a seated player has blocked the
    caller, or the error of `check_table_quota`.
    """
    credentials = TableCredentials(principal, invite)
    quota_error = quotas.check_table_quota(principal.player)
    presence.report_activity(principal.player.id)
    seat_filler = SeatFiller(principal.player)

    def take_seat(table: Table, now: ClockReading) -> TableTransition:
        access.require_invited(table, credentials)
        seating.take_seat(table, now.game, principal.player)  # Only for its errors, which come first.
        players.require_not_blocked(principal.player.id, table.seats)
        if quota_error:
            raise quota_error
        offers.register_offer(principal.player, table.id)
        return seat_filler.take_seat(table, now, principal.player)

    return access.serialize_for_viewer(seat_filler.commit(table_id, take_seat), credentials)


def seat_ai(principal: PlayerPrincipal, table_id: str, level: str, idempotency_key: str | None) -> TableView:
    """Seat an AI of `level`, once for each `idempotency_key`.

    Raises TableNotFoundError, ForbiddenError unless the caller is the host, TableFullError, or UnavailableError.
    """
    credentials = TableCredentials(principal)
    seat_filler = SeatFiller(principal.player)
    request_ids = () if idempotency_key is None else (derive_id(principal.player.id, idempotency_key),)

    def take_ai_seat(table: Table, now: ClockReading) -> TableTransition:
        access.require_invited(table, credentials)
        if request_ids and request_ids[0] in table.ai_requests:
            return table, []
        _require_host(table, principal)
        seating.take_seat(table, now.game, AI_PLAYERS[level])  # Only for its errors, which come first.
        if error := admission.check_can_start_match():
            raise error
        return seat_filler.take_seat(
            replace(table, ai_requests=table.ai_requests + request_ids), now, AI_PLAYERS[level]
        )

    return access.serialize_for_viewer(seat_filler.commit(table_id, take_ai_seat), credentials)


def remove_ai(principal: PlayerPrincipal, table_id: str) -> TableView:
    """Free the AI's seat at a waiting table, if it has one.

    Raises TableNotFoundError, ForbiddenError unless the caller is the host, AlreadyStartedError, or ConflictError
    after `_MAX_AI_REQUESTS`.
    """
    credentials = TableCredentials(principal)

    def free_ai_seat(table: Table, now: ClockReading) -> TableTransition:
        access.require_invited(table, credentials)
        _require_host(table, principal)
        if table.status != "waiting":
            raise AlreadyStartedError("The match has started, so its seats can't change.")
        if len(table.ai_requests) >= _MAX_AI_REQUESTS:
            raise ConflictError(f"This table has had {_MAX_AI_REQUESTS} AI players. Create a new table instead.")
        seat = next(filter(table.is_ai, SEATS), None)
        return (table, []) if seat is None else seating.leave_table(table, now.game, seat)

    return access.serialize_for_viewer(commits.update_table(table_id, free_ai_seat), credentials)


def leave_table(principal: PlayerPrincipal, table_id: str, only_if_waiting: bool) -> TableView:
    """Free the caller's seat, or forfeit the match if it has started.

    Raises TableNotFoundError, NotSeatedError, or AlreadyStartedError if `only_if_waiting` and the match has started.
    """

    def leave_seat(table: Table, now: ClockReading) -> TableTransition:
        access.require_invited(table, TableCredentials(principal))
        seat = table.require_seat(principal.player.id)
        if only_if_waiting and table.status != "waiting":
            raise AlreadyStartedError("The match has started. Leave without `only_if` to forfeit it.")
        return seating.leave_table(table, now.game, seat)

    snapshot = commits.update_table(table_id, leave_seat)
    return serialize_table(snapshot.table, snapshot.table.get_seat(principal.player.id), snapshot.now)


def get_table(credentials: TableCredentials, table_id: str) -> TableView:
    """Return the table as the caller may see it. Raises as `authorize_viewer` does."""
    return access.serialize_for_viewer(commits.refresh_table(table_id), credentials)


def matches_request(config: MatchConfig, settings: TableSettings, requested: NewTable) -> bool:
    """Return whether `build_table_settings(requested)` could have returned `config` and `settings`."""
    config = replace(config, stored_rules=config.resolved_rules)
    expected_config = _create_config(requested, requested.secret or config.secret)
    actual = config, settings.clock, settings.room, settings.invite is not None
    return actual == (expected_config, requested.clock, requested.room, requested.private)


def _require_host(table: Table, principal: PlayerPrincipal) -> None:
    if table.host is None or table.get_seat(principal.player.id) != table.host:
        raise ForbiddenError("Only the table's host may seat or remove an AI.")


def _create_config(requested: NewTable, secret: str) -> MatchConfig:
    return create_match_config(requested.ruleset, secret, requested.max_deals, house_rules=requested.house_rules)
