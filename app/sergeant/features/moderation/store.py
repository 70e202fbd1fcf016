"""Reports, in SQL. Every function raises ArchiveUnavailableError."""

from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, func, select

from sergeant.features.moderation.models import Report, ReportStatus
from sergeant.storage.sql import transactions
from sergeant.storage.sql.schema import reports


def insert_report(report: Report) -> Report:
    """Store and return `report`, or return the one that already has its id."""

    def insert(connection: Connection) -> Report:
        connection.execute(transactions.build_insert(connection, reports).on_conflict_do_nothing(), asdict(report))
        return Report(**connection.execute(select(reports).where(reports.c.id == report.id)).one()._mapping)

    return transactions.run_write(insert)


def list_reports(
    status: ReportStatus, player_id: str | None, cursor: str | None, limit: int
) -> tuple[list[Report], int]:
    """Return up to `limit` reports after `cursor`, and the number that match the filters.

    Open ones are a queue, oldest first. The others are newest first.
    """
    conditions = [reports.c.status == status, *([reports.c.player_id == player_id] if player_id else [])]
    position = reports.c.position
    query = select(reports).where(*conditions).order_by(position if status == "open" else position.desc()).limit(limit)
    if cursor:
        query = query.where(position > cursor if status == "open" else position < cursor)

    def read_page(connection: Connection) -> tuple[list[Report], int]:
        count = connection.execute(select(func.count()).select_from(reports).where(*conditions)).scalar_one()
        return [Report(**row._mapping) for row in connection.execute(query)], count

    return transactions.run_read(read_page)


def update_report(report_id: str, status: ReportStatus, note: str | None, now: int) -> Report | None:
    """Set the report's status and note, and return it, or None if it doesn't exist."""
    statement = reports.update().where(reports.c.id == report_id).values(_build_outcome(status, note, now))
    row = transactions.run_write(lambda connection: connection.execute(statement.returning(reports)).one_or_none())
    return Report(**row._mapping) if row else None


def close_reports(
    player_id: str | None, reporter_id: str | None, status: ReportStatus, note: str | None, now: int
) -> int:
    """Close the open reports that match each id that is given, and return their number."""
    conditions: list[ColumnElement[bool]] = [reports.c.status == "open"]
    if player_id:
        conditions.append(reports.c.player_id == player_id)
    if reporter_id:
        conditions.append(reports.c.reporter_id == reporter_id)
    statement = reports.update().where(*conditions).values(_build_outcome(status, note, now))
    return transactions.run_write(lambda connection: connection.execute(statement).rowcount)


def _build_outcome(status: ReportStatus, note: str | None, now: int) -> dict[str, object]:
    return {"status": status, "note": note, "closed_at": None if status == "open" else now}
