"""Applies finished matches to ratings, exactly once.

The ratings and the match's record are committed together in Redis. The record then moves to the ledger.
"""

from collections.abc import Iterable

from sergeant.features.ratings.jobs import RATING_JOB
from sergeant.features.ratings.models import LedgerRecord, RatedMatch, apply_match
from sergeant.features.ratings.service import voiding
from sergeant.features.ratings.store import ledger, ratings
from sergeant.features.tables.service import commits
from sergeant.identity import store as account_store
from sergeant.realtime import notices
from sergeant.rules.scoring import Result, compute_ranks
from sergeant.rules.table import Table
from sergeant.rules.value import SEATS
from sergeant.runtime.jobs import enqueue_job
from sergeant.storage.redis.conflicts import retry_on_conflict
from sergeant.storage.redis.shards import get_shard


def enqueue_ratings(finished_tables: Iterable[Table]) -> None:
    """Enqueue a job for each rated table, so that the caller needn't wait for SQL."""
    for table in finished_tables:
        if table.origin.rated:
            enqueue_job(RATING_JOB, get_shard(table.id), table.id)


def rate_match(table_id: str) -> None:
    """Apply a finished, rated match and notify its players. A match with no winner changes nothing."""
    for snapshot in commits.refresh_tables([table_id]):
        table = snapshot.table
        if table.match.result and (record := _commit_match(table, table.match.result)):
            _notify_players(record)
            if ledger.insert_record(record):
                voiding.enqueue_replays(ledger.void_matches([table_id]))
            ratings.delete_pending_record(record.ruleset, table_id)


@retry_on_conflict
def _commit_match(table: Table, result: Result) -> LedgerRecord | None:
    """Return the match's record, unless it is in the ledger already or changes no rating."""
    ruleset, seat_ids = table.match.config.ruleset, [player.id for player in table.seats if player]
    # Read in this order: a concurrent application of the match then changes the ratings, which fails the commit.
    before = ratings.load_versioned_ratings([ruleset], set(seat_ids))[ruleset]
    if record := ratings.load_pending_record(ruleset, table.id):
        return record
    if not (table.origin.rated and result.winners):
        return None
    if ratings.has_legacy_marker(ruleset, table.id) or ledger.has_match(table.id):
        return None
    accounts = account_store.load_accounts(seat_ids)
    seats = [seat for seat in _list_rated_seats(table, result) if seat_ids[seat] in accounts]
    if not seats:
        return None
    match = RatedMatch(
        tuple(before[player_id].rating for player_id in seat_ids),
        tuple(filter(table.is_ai, SEATS)),
        tuple(compute_ranks(result, table.match.scores)),
        table.match.scores,
        result.forfeited,
    )
    record = LedgerRecord(table.id, ruleset, tuple(seat_ids[seat] if seat in seats else None for seat in SEATS), match)
    after = {seat_ids[seat]: apply_match(match.ratings[seat], match, seat) for seat in seats}
    active_players = {player_id: account.player for player_id, account in accounts.items() if account.ban is None}
    ratings.commit_ratings(ruleset, before, after, active_players, record)
    return record


def _list_rated_seats(table: Table, result: Result) -> Iterable[int]:
    """A forfeit before every player has moved counts only against the player who forfeited."""
    has_begun = all(table.last_actions[seat] or table.is_ai(seat) for seat in SEATS)
    return SEATS if has_begun or result.forfeited is None else [result.forfeited]


def _notify_players(record: LedgerRecord) -> None:
    notice = {"type": "rating_changed", "table": record.table_id, "ruleset": record.ruleset}
    changes = []
    for seat, (player_id, before) in enumerate(zip(record.player_ids, record.match.ratings, strict=True)):
        if player_id:
            after = apply_match(before, record.match, seat)
            points = {"before": round(before.displayed.points), "after": round(after.displayed.points)}
            changes.append((player_id, notice | points))
    notices.send_notices(changes)
