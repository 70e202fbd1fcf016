"""Advances tournaments. Every step is idempotent, and may be interrupted."""

from sergeant.features.tables.service import commits, reservations, server_tables
from sergeant.features.tables.service.tables import generate_secret
from sergeant.features.tournaments import store
from sergeant.features.tournaments.models import progress
from sergeant.features.tournaments.models.entries import list_active_player_ids
from sergeant.features.tournaments.models.tournament import Round, Tournament
from sergeant.features.tournaments.service import entries
from sergeant.features.tournaments.service.tournaments import update_existing_tournament
from sergeant.identity import offers, players, presence
from sergeant.realtime import notices
from sergeant.rules import clock, shuffle
from sergeant.rules.match import MatchConfig
from sergeant.rules.scoring import Result
from sergeant.rules.table import ClockReading, Origin, Table, TableSettings, TableTransition
from sergeant.runtime import admission

_POLL_INTERVAL_MS = 5000
# How long a round waits when all its players are idle or in other timed matches.
_ROUND_START_TIMEOUT_MS = 3_600_000


def advance_tournament(tournament_id: str) -> None:
    """Take the tournament's next step: start it, pair a round, open its tables or record their results."""
    # Scheduled before the read, so that it can't postpone the job of a table that finishes meanwhile.
    now = store.schedule_tournament_job(_POLL_INTERVAL_MS, tournament_id)
    tournament = store.load_live_tournament(tournament_id)
    if tournament is None:
        store.cancel_tournament_job(tournament_id)
        return
    if current_round := tournament.open_round:
        _update_open_round(tournament, current_round, now)
    elif tournament.next_round_at is not None and tournament.next_round_at <= now:
        _pair_next_round(tournament, now - tournament.next_round_at)
    else:
        update_existing_tournament(tournament_id, progress.start_if_due)


def _pair_next_round(tournament: Tournament, overdue_ms: int) -> None:
    if admission.check_can_start_match():
        return
    entrant_ids = list_active_player_ids(tournament)
    active_players = players.get_active_players(entrant_ids)
    active_ids = list(active_players)
    departed_ids, idle_ids = set(entrant_ids).difference(active_ids), presence.find_idle_players(active_ids)
    round_number = len(tournament.rounds) + 1
    busy_ids = reservations.reserve_free_players(
        f"{tournament.id}:{round_number}", [player for player in active_players.values() if player.id not in idle_ids]
    )
    absent_ids = idle_ids | busy_ids
    if active_ids and len(absent_ids) == len(active_ids) and overdue_ms < _ROUND_START_TIMEOUT_MS:
        return
    secret = _generate_seat_zero_secret()
    update_existing_tournament(
        tournament.id, lambda latest, now: progress.start_next_round(latest, absent_ids, departed_ids, secret, now)
    )
    notice = {"type": "round_skipped", "tournament": tournament.id, "round": round_number}
    notices.send_notices((player_id, notice) for player_id in busy_ids)


def _update_open_round(tournament: Tournament, current_round: Round, now: int) -> None:
    round_number = len(tournament.rounds)
    unfinished_indexes = {
        store.derive_table_id(tournament.id, round_number, index): index
        for index, round_table in enumerate(current_round.tables)
        if round_table.result is None
    }
    if not current_round.opened:
        _open_tables(tournament, current_round, now)
    if tournament.ended:
        commits.update_tables([(table_id, _abort_match) for table_id in unfinished_indexes])
    results = {
        unfinished_indexes[snapshot.table.id]: result
        for snapshot in commits.refresh_tables(unfinished_indexes)
        if (result := progress.get_table_result(snapshot.table))
    }
    if results or not current_round.opened:
        updated = update_existing_tournament(
            tournament.id, lambda latest, now: progress.record_results(latest, round_number, results, now)
        )
        for index, result in results.items():
            if result.no_show and result.forfeited is not None:
                entries.notify_entry_change(updated, current_round.tables[index].seats[result.forfeited])


def _open_tables(tournament: Tournament, current_round: Round, now: int) -> None:
    config, round_number = tournament.config, len(tournament.rounds)
    players_by_id = players.get_players_or_placeholders(
        player_id for round_table in current_round.tables for player_id in round_table.seats
    )
    settings = TableSettings(config.clock, server_tables.choose_room(players_by_id.values()))
    origin = Origin("tournament", tournament.is_rated(now), tournament.id, round_number)
    for index, round_table in enumerate(current_round.tables):
        match_config = MatchConfig(
            config.ruleset,
            current_round.secret or _generate_seat_zero_secret(),
            config.deals_per_round,
            config.duplicate,
            config.rules,
        )
        seated_players = [players_by_id[player_id] for player_id in round_table.seats]
        table_id = store.derive_table_id(tournament.id, round_number, index)
        # The round's reservation is replaced by the table's, which lasts for as long as the match.
        offers.reserve_players(table_id, seated_players, round_table.seats)
        server_tables.open_full_table(table_id, match_config, settings, seated_players, origin)


def _generate_seat_zero_secret() -> str:
    """Return a secret whose first dealer is seat 0, so that balancing the seats also balances who deals."""
    return next(secret for secret in iter(generate_secret, None) if shuffle.get_dealer(secret, 1) == 0)


def _abort_match(table: Table, now: ClockReading) -> TableTransition:
    return clock.end_match(table, now.game, Result("aborted", ())) if table.status == "playing" else (table, [])
