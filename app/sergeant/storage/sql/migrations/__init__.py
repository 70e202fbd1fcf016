"""Alembic's migrations. A revision's id is the number that starts its file name in `versions`."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

_DIRECTORY = Path(__file__).parent

LATEST_REVISION = max(file.name.partition("_")[0] for file in _DIRECTORY.glob("versions/[0-9]*.py"))


def read_revision(connection: Connection) -> str | None:
    """Return the revision of the database's schema, or None if it has none."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def upgrade_schema(connection: Connection, revision: str = LATEST_REVISION) -> None:
    """Apply the migrations up to `revision`, inside the caller's write transaction."""
    # Imported here because it is slow to import, and most processes never migrate.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_DIRECTORY).replace("%", "%%"))
    command.upgrade(config, revision)
