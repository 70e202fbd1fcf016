"""Create the archive."""

import sqlalchemy as sa
from alembic import op

from sergeant.storage.ids import generate_id
from sergeant.storage.sql.schema import KEY_TYPE

revision = "0001"
down_revision = None


def upgrade() -> None:
    archive = op.create_table(
        "archive",
        sa.Column("id", KEY_TYPE, primary_key=True),
        sa.Column("batch_number", sa.BigInteger, nullable=False),
        sa.Column("batch_token", sa.Text, nullable=False),
        sa.Column("match_count", sa.BigInteger, nullable=False),
        sa.Column("retention_days", sa.Integer),
    )
    op.bulk_insert(archive, [{"id": generate_id(), "batch_number": 0, "batch_token": "", "match_count": 0}])
    op.create_table(
        "matches",
        sa.Column("id", KEY_TYPE, primary_key=True),
        sa.Column("position", KEY_TYPE, nullable=False),
        sa.Column("finished_at", sa.BigInteger, nullable=False),
        sa.Column("room", KEY_TYPE),
        sa.Column("ruleset", KEY_TYPE, nullable=False),
        sa.Column("rated", sa.Boolean, nullable=False),
        sa.Column("state", sa.LargeBinary, nullable=False),
        sa.Column("log", sa.LargeBinary, nullable=False),
    )
    op.create_index("matches_by_position", "matches", ["position"])
    op.create_index("matches_by_ruleset", "matches", ["ruleset", "position"])
    op.create_index("matches_by_room", "matches", ["room", "ruleset", "position"])
    op.create_table(
        "participants",
        sa.Column("player_id", KEY_TYPE, primary_key=True),
        sa.Column("position", KEY_TYPE, primary_key=True),
        sa.Column("seated", sa.Boolean, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("ruleset", KEY_TYPE, nullable=False),
        sa.Column("rated", sa.Boolean, nullable=False),
        sa.Column("ending_index", sa.Integer),
        sa.Column("shard", sa.SmallInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("participants_by_ending", "participants", ["player_id", "shard", "ending_index"])
    op.create_table(
        "player_totals",
        sa.Column("player_id", KEY_TYPE, primary_key=True),
        sa.Column("private", sa.Boolean, primary_key=True),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("matches", "wins", "forfeits", "deals", "score")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "analyses",
        sa.Column("table_id", KEY_TYPE, sa.ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("decisions", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "tournaments",
        sa.Column("id", KEY_TYPE, primary_key=True),
        sa.Column("position", KEY_TYPE, nullable=False),
        sa.Column("status", KEY_TYPE, nullable=False),
        sa.Column("archived_at", sa.BigInteger, nullable=False),
        sa.Column("document", sa.LargeBinary, nullable=False),
    )
    op.create_index("tournaments_by_status", "tournaments", ["status", "position"])
