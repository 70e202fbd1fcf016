"""Voids matches, and computes their players' ratings again from the ledger."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from sergeant.features.archive.models import TableFilter
from sergeant.features.ratings.jobs import PLAYER_VOID_JOB, RATING_REPLAY_JOB, RatingPayload
from sergeant.features.ratings.models import Rating, apply_match
from sergeant.features.ratings.store import ledger, ratings
from sergeant.features.tables.service import commits
from sergeant.features.tables.store import table_listing
from sergeant.features.tables.store.table_store import Snapshot
from sergeant.identity import players
from sergeant.identity.jobs import PlayerPagePayload
from sergeant.realtime import notices
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.table import ClockReading, Table, TableTransition
from sergeant.runtime.jobs import enqueue_job
from sergeant.storage.redis.conflicts import WriteConflictError, retry_on_conflict
from sergeant.storage.redis.shards import get_shard

_PAGE_SIZE = 100


def void_match(table_id: str) -> Snapshot:
    """Make a match unrated, and enqueue the correction of its players' ratings. Raises TableNotFoundError."""
    snapshot = commits.update_table(table_id, _make_unrated)
    enqueue_replays(ledger.void_matches([table_id]))
    return snapshot


def start_voiding_player(player_id: str) -> None:
    """Enqueue the voiding of all the player's matches. The player may be deleted."""
    enqueue_job(PLAYER_VOID_JOB, get_shard(player_id), PlayerPagePayload(player_id))


def void_player_matches(player_id: str, cursor: str) -> None:
    """Void one page of the player's rated matches, and enqueue the next page."""
    selection = TableFilter(player_id=player_id, rated=True)
    table_ids, next_cursor = table_listing.list_table_ids(selection, cursor or None, _PAGE_SIZE)
    _void_matches(table_ids)
    if next_cursor:
        enqueue_job(PLAYER_VOID_JOB, get_shard(player_id), PlayerPagePayload(player_id, next_cursor))
        return
    # The ledger outlives a match that has been deleted from the archive.
    while table_ids := ledger.list_valid_table_ids(player_id, _PAGE_SIZE):
        _void_matches(table_ids)
    ledger.void_matches([_format_legacy_id(player_id)])
    enqueue_replays(RatingPayload(player_id, ruleset) for ruleset in RULESETS)


def enqueue_replays(payloads: Iterable[RatingPayload]) -> None:
    """Enqueue the recomputation of each rating."""
    for payload in payloads:
        enqueue_job(RATING_REPLAY_JOB, get_shard(payload.player_id), payload)


def replay_rating(payload: RatingPayload) -> None:
    """Set a rating to the result of its matches that aren't voided, against the opponents' ratings at the time."""
    voided_count = None
    # A slower replay could overwrite that of a later void, so each repeats until it has seen every void.
    while (latest_count := ledger.count_voided_entries(payload)) != voided_count:
        voided_count = latest_count
        _Replay(payload).commit()


class _Replay:
    """The state of one replay, which goes on from where it was when a new match makes its commit fail."""

    def __init__(self, payload: RatingPayload) -> None:
        self._payload = payload
        self._rating = Rating() if ledger.has_match(_format_legacy_id(payload.player_id)) else None

    @retry_on_conflict
    def commit(self) -> None:
        player_id, ruleset = self._payload
        before = ratings.load_versioned_ratings([ruleset], [player_id])[ruleset]
        current = before[player_id]
        if current.blob is None:
            return
        after = self._apply_new_records() or current.rating
        if after.ledger_length != current.rating.ledger_length:
            raise WriteConflictError
        ratings.commit_ratings(ruleset, before, {player_id: after}, players.get_active_players([player_id]))
        if after != current.rating:
            points = {"before": round(current.rating.displayed.points), "after": round(after.displayed.points)}
            notice = {"type": "rating_corrected", "ruleset": ruleset, **points}
            notices.send_notices([(player_id, notice)], deduplicate=False)

    def _apply_new_records(self) -> Rating | None:
        rating = self._rating
        for record, is_voided in ledger.iterate_records(self._payload, rating.ledger_length if rating else 0):
            seat = record.player_ids.index(self._payload.player_id)
            rating = rating or record.match.ratings[seat]
            if is_voided:
                rating = replace(rating, ledger_length=rating.ledger_length + 1)
            else:
                rating = apply_match(rating, record.match, seat)
        self._rating = rating
        return rating


def _void_matches(table_ids: Collection[str]) -> None:
    """The tables change last, so that a repeat after a failure still finds them among the rated ones."""
    enqueue_replays(ledger.void_matches(table_ids))
    commits.update_tables([(table_id, _make_unrated) for table_id in table_ids])


def _make_unrated(table: Table, now: ClockReading) -> TableTransition:
    return replace(table, origin=replace(table.origin, rated=False)) if table.origin.rated else table, []


def _format_legacy_id(player_id: str) -> str:
    """Return the id that stands in the ledger for all the player's matches from before it existed."""
    return f"before-ledger:{player_id}"
