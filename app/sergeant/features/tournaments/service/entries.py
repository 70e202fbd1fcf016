"""Entries to tournaments."""

from collections.abc import Callable

from sergeant.features.tournaments.models import entries
from sergeant.features.tournaments.models.tournament import EntryStatus, Tournament
from sergeant.features.tournaments.service import queries, tournaments
from sergeant.features.tournaments.views import EntryView
from sergeant.identity import players, presence
from sergeant.identity.principals import PlayerPrincipal, Principal
from sergeant.realtime import notices
from sergeant.runtime.rate_limits import RateLimit

_ENTRY_LIMIT = RateLimit("tournament entries", max_count=60, period_s=60)


def enter_tournament(principal: PlayerPrincipal, tournament_id: str) -> EntryView:
    """Enter the caller. Raises TournamentNotFoundError, RateLimitedError, or as `models.entries.add_entry` does."""
    player = principal.player
    _ENTRY_LIMIT.consume_permit(player.id)
    presence.report_activity(player.id)
    return _serialize_entry(
        tournaments.update_existing_tournament(tournament_id, lambda before, _: entries.add_entry(before, player)),
        player.id,
    )


def withdraw_entry(principal: PlayerPrincipal, tournament_id: str) -> EntryView:
    """Withdraw the caller. Raises NotFoundError if the tournament or the entry doesn't exist."""
    player_id = principal.player.id
    return _serialize_entry(
        tournaments.update_existing_tournament(
            tournament_id, lambda before, _: entries.withdraw_entry(before, player_id)
        ),
        player_id,
    )


def approve_entry(principal: Principal, tournament_id: str, player_id: str) -> EntryView:
    """Activate the player's entry and notify them. Raises ForbiddenError unless the caller is organiser or admin."""
    return _update_entry_as_organiser(principal, tournament_id, player_id, entries.approve_entry)


def remove_entry(principal: Principal, tournament_id: str, player_id: str) -> EntryView:
    """Remove the player's entry and notify them. Raises ForbiddenError unless the caller is organiser or admin."""
    return _update_entry_as_organiser(principal, tournament_id, player_id, entries.remove_entry)


def list_entries(tournament_id: str, status: EntryStatus | None) -> list[EntryView]:
    """Return the entries with `status`, or all, in order of entry. Raises TournamentNotFoundError."""
    selected = [entry for entry in queries.require_tournament(tournament_id).entries if status in (None, entry.status)]
    player_views = players.serialize_players_by_id(entry.player_id for entry in selected)
    return [{"player": player_views[entry.player_id], "status": entry.status} for entry in selected]


def notify_entry_change(tournament: Tournament, player_id: str) -> None:
    """Send `entry_changed` to a player whose entry someone else has changed."""
    status = entries.require_entry(tournament, player_id).status
    notices.send_notices(
        [(player_id, {"type": "entry_changed", "tournament": tournament.id, "status": status})], deduplicate=False
    )


def _update_entry_as_organiser(
    principal: Principal,
    tournament_id: str,
    player_id: str,
    update_entry: Callable[[Tournament, str], Tournament],
) -> EntryView:
    def authorize_and_update(tournament: Tournament, now: int) -> Tournament:
        tournaments.require_organiser(tournament, principal)
        return update_entry(tournament, player_id)

    updated = tournaments.update_existing_tournament(tournament_id, authorize_and_update)
    notify_entry_change(updated, player_id)
    return _serialize_entry(updated, player_id)


def _serialize_entry(tournament: Tournament, player_id: str) -> EntryView:
    entry = tournament.get_entry(player_id)
    return {
        "player": players.serialize_players_by_id([player_id])[player_id],
        "status": entry.status if entry else "withdrawn",
    }
