"""The rules of entering and leaving a tournament."""

from collections.abc import Container

from msgspec.structs import replace

from sergeant.errors import AlreadyStartedError, ConflictError, ForbiddenError, NotFoundError
from sergeant.features.tournaments.models.tournament import MAX_ENTRIES, EntryStatus, Tournament, TournamentEntry
from sergeant.rules.players import Player


def add_entry(tournament: Tournament, player: Player) -> Tournament:
    """Return the tournament with `player` entered. A withdrawn entry is reactivated, and a current one is kept.

    Raises ForbiddenError if the player is ineligible, AlreadyStartedError if entry has closed, and ConflictError if the
    tournament is full.
    """
    config, entry = tournament.config, tournament.get_entry(player.id)
    if entry and entry.status in ("active", "pending"):
        return tournament
    if entry and entry.status == "removed":
        raise ForbiddenError("You were removed from this tournament. Only its organiser can let you back in.")
    _require_rounds_left(tournament)
    if entry:
        return set_entry_status(tournament, {player.id}, "active")

    if config.players not in ("all", f"{player.kind}s"):
        raise ForbiddenError(f"This tournament is only for {'bots' if config.players == 'bots' else 'people'}.")
    if tournament.status != "waiting" and not config.late_entry:
        raise AlreadyStartedError("This tournament has started, and takes no late entries.")
    if len(tournament.entries) >= MAX_ENTRIES:
        raise ConflictError(f"This tournament is full, with {MAX_ENTRIES} entries.")
    needs_approval = config.entry == "approval" and player.id != tournament.organiser
    entry = TournamentEntry(player.id, player.kind, "pending" if needs_approval else "active")
    return replace(tournament, entries=(*tournament.entries, entry))


def approve_entry(tournament: Tournament, player_id: str) -> Tournament:
    """Activate a pending or removed entry. Raises NotFoundError, or AlreadyStartedError if no round is left."""
    if require_entry(tournament, player_id).status not in ("pending", "removed"):
        return tournament
    _require_rounds_left(tournament)
    return set_entry_status(tournament, {player_id}, "active")


def withdraw_entry(tournament: Tournament, player_id: str) -> Tournament:
    """Withdraw the player's entry, or delete it if it has never been paired. Raises NotFoundError."""
    if require_entry(tournament, player_id).status == "removed" or tournament.ended:
        return tournament
    if any(player_id in round_table.seats for round_ in tournament.rounds for round_table in round_.tables):
        return set_entry_status(tournament, {player_id}, "withdrawn")
    return replace(tournament, entries=tuple(entry for entry in tournament.entries if entry.player_id != player_id))


def remove_entry(tournament: Tournament, player_id: str) -> Tournament:
    """Mark the player's entry as removed. Raises NotFoundError, or ConflictError if the tournament has ended."""
    require_entry(tournament, player_id)
    if tournament.ended:
        raise ConflictError("This tournament is over, so its entries can't change.")
    return set_entry_status(tournament, {player_id}, "removed")


def require_entry(tournament: Tournament, player_id: str) -> TournamentEntry:
    """Return the player's entry. Raises NotFoundError."""
    entry = tournament.get_entry(player_id)
    if entry is None:
        raise NotFoundError("That player hasn't entered this tournament.")
    return entry


def set_entry_status(tournament: Tournament, player_ids: Container[str], status: EntryStatus) -> Tournament:
    """Return the tournament with `status` set on the entries of `player_ids`."""
    entries = (
        replace(entry, status=status) if entry.player_id in player_ids else entry for entry in tournament.entries
    )
    return replace(tournament, entries=tuple(entries))


def list_active_player_ids(tournament: Tournament) -> list[str]:
    """Return the ids of the players who will be paired, in order of entry."""
    return [entry.player_id for entry in tournament.entries if entry.status == "active"]


def _require_rounds_left(tournament: Tournament) -> None:
    if tournament.ended or len(tournament.rounds) == tournament.config.rounds:
        raise AlreadyStartedError("This tournament has no rounds left to enter.")
