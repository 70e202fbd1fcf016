"""Current ratings and leaderboards. A rule set's keys share one shard, so that a match updates them atomically."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct, msgpack

from sergeant.features.ratings.models import LedgerRecord, Rating, get_ai_rating, upgrade_rating
from sergeant.rules.players import AI_LEVELS, Player
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.view_types import PlayerKind
from sergeant.storage.redis import database, documents, transactions
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key, get_shard
from sergeant.storage.redis.transactions import Transaction

_RANKED_KINDS: tuple[PlayerKind, ...] = ("human", "bot")
_LEGACY_MARKER_TTL_S = 7 * 24 * 3600


class VersionedRating(Struct, frozen=True):
    """A rating, and the stored `blob` that a write expects. That is None if the rating is the initial one."""

    rating: Rating
    blob: bytes | None


_rating_decoder = msgpack.Decoder(Rating)
_record_decoder = msgpack.Decoder(LedgerRecord)


def load_ratings(ruleset: str, player_ids: Collection[str]) -> dict[str, Rating]:
    """Return each player's rating by id, or the initial one if none is stored."""
    return {
        player_id: versioned.rating
        for player_id, versioned in load_versioned_ratings([ruleset], player_ids)[ruleset].items()
    }


def load_versioned_ratings(
    rulesets: Collection[str], player_ids: Collection[str]
) -> dict[str, dict[str, VersionedRating]]:
    """Return each player's rating, by rule set and id."""
    ai_ids = [player_id for player_id in player_ids if player_id in AI_LEVELS]
    commands: list[database.ShardCommand] = []
    for ruleset in rulesets if player_ids else ():
        keys = [_get_rating_key(ruleset, player_id) for player_id in player_ids]
        commands.append((get_shard(ruleset), ("MGET", *keys, *(_get_ai_count_key(ruleset, ai_id) for ai_id in ai_ids))))
    ratings: dict[str, dict[str, VersionedRating]] = {ruleset: {} for ruleset in rulesets}
    for ruleset, blobs in zip(rulesets, database.execute_commands(commands), strict=False):
        ai_counts = dict(zip(ai_ids, blobs[len(player_ids) :], strict=True))
        for player_id, blob in zip(player_ids, blobs, strict=False):
            rating = upgrade_rating(documents.decode_document(blob, _rating_decoder)) if blob else Rating()
            if player_id in ai_counts:
                # Release 1.0 stored the AI's ratings, whose match counts still hold.
                rating = get_ai_rating(AI_LEVELS[player_id], rating.matches + int(ai_counts[player_id] or 0))
            ratings[ruleset][player_id] = VersionedRating(rating, blob)
    return ratings


def commit_ratings(
    ruleset: str,
    before: Mapping[str, VersionedRating],
    after: Mapping[str, Rating],
    active_players: Mapping[str, Player],
    record: LedgerRecord | None = None,
) -> None:
    """Store the ratings in `after`, with their leaderboard entries, and keep `record` until it is in the ledger.

    Each AI player in `before` gets one more match. Raises WriteConflictError if another rating there has changed.
    """
    commands: list[Command] = [("INCR", _get_ai_count_key(ruleset, ai_id)) for ai_id in before if ai_id in AI_LEVELS]
    for player_id, rating in after.items():
        commands.append(("SET", _get_rating_key(ruleset, player_id), documents.encode_document(rating)))
        commands += _build_leaderboard_commands(ruleset, player_id, active_players.get(player_id), rating)
    if record:
        commands.append(("SET", _get_record_key(ruleset, record.table_id), documents.encode_document(record)))
    expected_blobs = {_get_rating_key(ruleset, player_id): versioned.blob for player_id, versioned in before.items()}
    transactions.commit_transaction(Transaction(get_shard(ruleset), expected_blobs, commands))


def load_pending_record(ruleset: str, table_id: str) -> LedgerRecord | None:
    """Return the record of a match that has been applied, and may not be in the ledger yet."""
    blob = database.execute_replicated_command((get_shard(ruleset), ("GET", _get_record_key(ruleset, table_id))))
    return documents.decode_document(blob, _record_decoder) if blob else None


def delete_pending_record(ruleset: str, table_id: str) -> None:
    """Delete a record that is in the ledger."""
    database.execute_command((get_shard(ruleset), ("DEL", _get_record_key(ruleset, table_id))))


def has_legacy_marker(ruleset: str, table_id: str) -> bool:
    """Return whether release 1.0 applied the match, in a job that it may have left pending."""
    return bool(
        database.execute_command((get_shard(ruleset), ("SISMEMBER", _get_legacy_markers_key(ruleset), table_id)))
    )


def expire_legacy_markers() -> None:
    """Delete release 1.0's sets of applied matches, once its pending jobs have had time to run."""
    database.execute_replicated_commands(
        [
            (get_shard(ruleset), ("EXPIRE", _get_legacy_markers_key(ruleset), _LEGACY_MARKER_TTL_S))
            for ruleset in RULESETS
        ]
    )


def update_leaderboards(player_ids: Collection[str], active_players: Mapping[str, Player]) -> None:
    """Make the players' leaderboard entries agree with their ratings. Only those of `active_players` are ranked."""
    transactions.commit_transactions(
        [
            # If the rating has changed since it was read, so has the entry.
            Transaction(
                get_shard(ruleset),
                {_get_rating_key(ruleset, player_id): versioned.blob} if player_id in active_players else {},
                _build_leaderboard_commands(ruleset, player_id, active_players.get(player_id), versioned.rating),
            )
            for ruleset, ratings in load_versioned_ratings(RULESETS, player_ids).items()
            for player_id, versioned in ratings.items()
            if versioned.blob
        ]
    )


def list_leaders(ruleset: str, kind: PlayerKind, start: int, count: int) -> list[tuple[str, int]]:
    """Return up to `count` (player id, points) pairs from index `start`, highest first."""
    command = "ZRANGE", _get_leaderboard_key(ruleset, kind), start, start + count - 1, "REV", "WITHSCORES"
    reply = database.execute_command((get_shard(ruleset), command))
    return [(member.decode(), round(float(score))) for member, score in zip(reply[::2], reply[1::2], strict=True)]


def compute_ranks(kind: PlayerKind, points_by_ruleset: Mapping[str, int]) -> dict[str, int]:
    """Return, for each rule set, one more than the number of players ranked above those points."""
    counts = database.execute_commands(
        [
            (get_shard(ruleset), ("ZCOUNT", _get_leaderboard_key(ruleset, kind), points + 0.5, "+inf"))
            for ruleset, points in points_by_ruleset.items()
        ]
    )
    return {ruleset: count + 1 for ruleset, count in zip(points_by_ruleset, counts, strict=True)}


def delete_ratings(player_id: str) -> None:
    """Delete the player's rating and leaderboard entry in every rule set."""
    database.execute_replicated_commands(
        [
            (get_shard(ruleset), command)
            for ruleset in RULESETS
            for command in (
                *_build_leaderboard_commands(ruleset, player_id, None, Rating()),
                ("DEL", _get_rating_key(ruleset, player_id)),
            )
        ]
    )


def _build_leaderboard_commands(
    ruleset: str, player_id: str, player: Player | None, rating: Rating
) -> Sequence[Command]:
    """`player` is None for one who is banned or deleted."""
    if player and rating.is_firm:
        return [("ZADD", _get_leaderboard_key(ruleset, player.kind), round(rating.displayed.points), player_id)]
    return [("ZREM", _get_leaderboard_key(ruleset, kind), player_id) for kind in _RANKED_KINDS]


def _get_rating_key(ruleset: str, player_id: str) -> str:
    return format_key(get_shard(ruleset), f"rating:{ruleset}:{player_id}")


def _get_ai_count_key(ruleset: str, ai_id: str) -> str:
    return format_key(get_shard(ruleset), f"ai-matches:{ruleset}:{ai_id}")


def _get_record_key(ruleset: str, table_id: str) -> str:
    return format_key(get_shard(ruleset), f"ledger-record:{table_id}")


def _get_legacy_markers_key(ruleset: str) -> str:
    return format_key(get_shard(ruleset), f"rated:{ruleset}")


def _get_leaderboard_key(ruleset: str, kind: PlayerKind) -> str:
    return format_key(get_shard(ruleset), f"leaders:{ruleset}:{kind}")
