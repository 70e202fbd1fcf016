"""Add the ledger of ratings, and reports."""

import sqlalchemy as sa
from alembic import op

from sergeant.storage.sql.schema import KEY_TYPE

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "rated_matches",
        sa.Column("table_id", KEY_TYPE, primary_key=True),
        sa.Column("voided", sa.Boolean, nullable=False),
        sa.Column("record", sa.LargeBinary),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "rating_entries",
        sa.Column("player_id", KEY_TYPE, primary_key=True),
        sa.Column("ruleset", KEY_TYPE, primary_key=True),
        sa.Column("sequence", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("table_id", KEY_TYPE, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "reports",
        sa.Column("id", KEY_TYPE, primary_key=True),
        sa.Column("position", KEY_TYPE, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.Column("reporter_id", KEY_TYPE, nullable=False),
        sa.Column("player_id", KEY_TYPE),
        sa.Column("table_id", KEY_TYPE),
        sa.Column("room_id", KEY_TYPE),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("message_text", sa.Text),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("comment", sa.Text),
        sa.Column("status", KEY_TYPE, nullable=False),
        sa.Column("closed_at", sa.BigInteger),
        sa.Column("note", sa.Text),
    )
    op.create_index("reports_by_status", "reports", ["status", "position"])
    op.create_index("reports_by_player", "reports", ["player_id", "status", "position"])
