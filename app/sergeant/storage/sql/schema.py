"""The SQL tables. Each change here needs a migration in `migrations/versions`.

Values are stored whole, in their Redis encoding, so a new field needs no migration. Other columns exist for queries.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
)

KEY_TYPE = Text().with_variant(Text(collation="C"), "postgresql")
"""Text that sorts by its bytes, as a member of a Redis index does."""

metadata = MetaData()

# One row.
archive = Table(
    "archive",
    metadata,
    Column("id", KEY_TYPE, primary_key=True),
    # Increases with each batch from Redis. With `batch_token`, it tells an archive from an outdated copy of it.
    Column("batch_number", BigInteger, nullable=False),
    Column("batch_token", Text, nullable=False),
    Column("match_count", BigInteger, nullable=False),
    Column("retention_days", Integer),
)

# `position` is the member of the Redis indexes: the creation time and the id. It is also the list cursor.
matches = Table(
    "matches",
    metadata,
    Column("id", KEY_TYPE, primary_key=True),
    Column("position", KEY_TYPE, nullable=False),
    Column("finished_at", BigInteger, nullable=False),
    # Null for a table that no room lists.
    Column("room", KEY_TYPE),
    Column("ruleset", KEY_TYPE, nullable=False),
    Column("rated", Boolean, nullable=False),
    Column("state", LargeBinary, nullable=False),
    Column("log", LargeBinary, nullable=False),
    Index("matches_by_position", "position"),
    Index("matches_by_ruleset", "ruleset", "position"),
    Index("matches_by_room", "room", "ruleset", "position"),
)

# One row for each player whose name is in a match's log. It repeats the columns that filter a player's history.
participants = Table(
    "participants",
    metadata,
    Column("player_id", KEY_TYPE, primary_key=True),
    Column("position", KEY_TYPE, primary_key=True),
    # False for a player who left before the start.
    Column("seated", Boolean, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("ruleset", KEY_TYPE, nullable=False),
    Column("rated", Boolean, nullable=False),
    # The match's index among the player's endings in `shard`, which the cursor of `/v1/turns` counts.
    Column("ending_index", Integer),
    Column("shard", SmallInteger, nullable=False),
    Index("participants_by_ending", "player_id", "shard", "ending_index"),
    sqlite_with_rowid=False,
)

player_totals = Table(
    "player_totals",
    metadata,
    Column("player_id", KEY_TYPE, primary_key=True),
    Column("private", Boolean, primary_key=True),
    *(Column(name, BigInteger, nullable=False) for name in ("matches", "wins", "forfeits", "deals", "score")),
    sqlite_with_rowid=False,
)

analyses = Table(
    "analyses",
    metadata,
    Column("table_id", KEY_TYPE, ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True),
    Column("decisions", LargeBinary, nullable=False),
)

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", KEY_TYPE, primary_key=True),
    Column("position", KEY_TYPE, nullable=False),
    Column("status", KEY_TYPE, nullable=False),
    Column("archived_at", BigInteger, nullable=False),
    Column("document", LargeBinary, nullable=False),
    Index("tournaments_by_status", "status", "position"),
)


# The ledger of ratings. It doesn't refer to `matches`, since a rating outlives a deleted match.
rated_matches = Table(
    "rated_matches",
    metadata,
    Column("table_id", KEY_TYPE, primary_key=True),
    Column("voided", Boolean, nullable=False),
    # Null for a voided match that changed no rating.
    Column("record", LargeBinary),
    sqlite_with_rowid=False,
)

rating_entries = Table(
    "rating_entries",
    metadata,
    Column("player_id", KEY_TYPE, primary_key=True),
    Column("ruleset", KEY_TYPE, primary_key=True),
    Column("sequence", Integer, primary_key=True, autoincrement=False),
    Column("table_id", KEY_TYPE, nullable=False),
    sqlite_with_rowid=False,
)

reports = Table(
    "reports",
    metadata,
    Column("id", KEY_TYPE, primary_key=True),
    Column("position", KEY_TYPE, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("reporter_id", KEY_TYPE, nullable=False),
    Column("player_id", KEY_TYPE),
    Column("table_id", KEY_TYPE),
    Column("room_id", KEY_TYPE),
    Column("message_id", BigInteger),
    Column("message_text", Text),
    Column("reason", Text, nullable=False),
    Column("comment", Text),
    Column("status", KEY_TYPE, nullable=False),
    Column("closed_at", BigInteger),
    Column("note", Text),
    Index("reports_by_status", "status", "position"),
    Index("reports_by_player", "player_id", "status", "position"),
)
