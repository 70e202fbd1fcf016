"""Creating, starting and cancelling tournaments."""

from collections.abc import Callable

from msgspec.structs import replace

from sergeant import text as user_text
from sergeant.errors import ConflictError, ForbiddenError, ValidationError
from sergeant.features.tournaments import store
from sergeant.features.tournaments.models import progress
from sergeant.features.tournaments.models.tournament import MAX_START_DELAY_MS, Tournament, TournamentConfig
from sergeant.features.tournaments.service import queries
from sergeant.features.tournaments.service.queries import TournamentNotFoundError
from sergeant.features.tournaments.views import TournamentView
from sergeant.identity import sanctions
from sergeant.identity.principals import PlayerPrincipal, Principal
from sergeant.realtime import notices
from sergeant.runtime import admission
from sergeant.runtime.rate_limits import RateLimit
from sergeant.storage.ids import derive_id, generate_id
from sergeant.storage.redis import indexes

MAX_OPEN_TOURNAMENTS = 20

_CREATION_LIMIT = RateLimit("new tournaments", max_count=100, period_s=3600)
_CLOCK_SKEW_MS = 60_000


def create_tournament(
    principal: PlayerPrincipal, config: TournamentConfig, idempotency_key: str | None
) -> TournamentView:
    """Create a tournament organised by the caller, or return the one that `idempotency_key` has created.

    Raises ValidationError, MutedError, RateLimitedError, UnavailableError, or ConflictError at MAX_OPEN_TOURNAMENTS.
    """
    organiser = principal.player.id
    sanctions.require_not_muted(organiser)
    config = replace(config, name=user_text.normalize_text("name", config.name, user_text.MAX_TITLE_LENGTH))
    tournament_id = generate_id() if idempotency_key is None else derive_id("tournament", organiser, idempotency_key)

    def create_once(existing: Tournament | None, now: int) -> Tournament:
        if existing and existing.config != config:
            raise ValidationError.from_field(
                "Idempotency-Key", "This key has already created another tournament. Use a new key."
            )
        if existing:
            return existing
        if config.starts_at is not None and not -_CLOCK_SKEW_MS <= config.starts_at - now <= MAX_START_DELAY_MS:
            raise ValidationError.from_field("starts_at", "Must be within the next 30 days.")
        if indexes.count_members([store.get_organiser_index(organiser)]) >= MAX_OPEN_TOURNAMENTS:
            raise ConflictError(f"You have {MAX_OPEN_TOURNAMENTS} tournaments that haven't ended. Cancel one first.")
        if error := admission.check_can_start_match():
            raise error
        return Tournament(tournament_id, now, organiser, config)

    _CREATION_LIMIT.consume_permit(organiser)
    created = store.update_tournament(tournament_id, create_once, "random" if idempotency_key is None else "request")
    return queries.serialize_tournament(created, principal)


def start_tournament(principal: Principal, tournament_id: str) -> TournamentView:
    """Start the tournament. Raises as `require_organiser` and `progress.start_tournament` do, or UnavailableError."""

    def authorize_and_start(tournament: Tournament, now: int) -> Tournament:
        require_organiser(tournament, principal)
        if tournament.status == "waiting" and (error := admission.check_can_start_match()):
            raise error
        return progress.start_tournament(tournament, now)

    return queries.serialize_tournament(update_existing_tournament(tournament_id, authorize_and_start), principal)


def cancel_tournament(principal: Principal, tournament_id: str) -> TournamentView:
    """Cancel the tournament. Raises as `require_organiser` and `progress.cancel_tournament` do."""

    def authorize_and_cancel(tournament: Tournament, now: int) -> Tournament:
        require_organiser(tournament, principal)
        return progress.cancel_tournament(tournament, "admin" if principal.role == "admin" else "organiser", now)

    return queries.serialize_tournament(update_existing_tournament(tournament_id, authorize_and_cancel), principal)


def update_existing_tournament(
    tournament_id: str, update_function: Callable[[Tournament, int], Tournament]
) -> Tournament:
    """Store and return `update_function(tournament, now)`, and notify the entrants if that cancels it.

    Raises TournamentNotFoundError.
    """
    was_cancelled = False

    def update_if_exists(tournament: Tournament | None, now: int) -> Tournament:
        nonlocal was_cancelled
        if tournament is None:
            raise TournamentNotFoundError
        was_cancelled = tournament.status == "cancelled"
        return update_function(tournament, now)

    updated = store.update_tournament(tournament_id, update_if_exists)
    if updated.status == "cancelled" and not was_cancelled:
        notice = {"type": "tournament_cancelled", "tournament": tournament_id}
        notices.send_notices(
            (entry.player_id, notice) for entry in updated.entries if entry.status in ("pending", "active")
        )
    return updated


def require_organiser(tournament: Tournament, principal: Principal) -> None:
    """Raise ForbiddenError unless the caller is the tournament's organiser or an admin."""
    if principal.role != "admin" and principal.player_id != tournament.organiser:
        raise ForbiddenError("Only the tournament's organiser may do this.")
