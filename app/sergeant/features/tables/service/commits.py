"""The commit path of every change to a table: load, apply an expired deadline, apply the rules, compare and swap."""

from collections.abc import Callable, Iterable, Sequence
from itertools import batched, compress

from sergeant.errors import NotFoundError, SergeantError
from sergeant.features.archive.store.recent_ids import IdSource
from sergeant.features.tables.store import table_store
from sergeant.features.tables.store.table_store import Snapshot, VersionedTable
from sergeant.rules import clock
from sergeant.rules.steps import Move
from sergeant.rules.table import ClockReading, LogEntry, Table, TableTransition
from sergeant.runtime.metrics import counters
from sergeant.storage.ids import is_id
from sergeant.storage.redis import database, documents
from sergeant.storage.redis.conflicts import WriteConflictError, retry_on_conflict
from sergeant.storage.redis.shards import get_shard
from sergeant.storage.sql.engine import ArchiveUnavailableError

type TableCommand = Callable[[Table, ClockReading], TableTransition]
"""Returns the changed table or raises a SergeantError. It runs again after a conflict, so it must be pure."""

# Each batch's round trips to Redis let the process's other requests run.
_TABLE_BATCH_SIZE = 100


class TableNotFoundError(NotFoundError):
    """The table doesn't exist, or is private and the caller has no invite."""

    def __init__(self) -> None:
        super().__init__("There is no such table. A private one needs its invite.")


class TableNotLiveError(TableNotFoundError):
    """Redis doesn't have the table, and the archive wasn't read."""


def update_tables(
    requests: Sequence[tuple[str, TableCommand]], *, live_only: bool = False
) -> list[Snapshot | SergeantError]:
    """Apply each command to its table, in order, and return its committed result or its error.

    One command's error doesn't stop the others. With `live_only`, it never waits for SQL, and reports
    TableNotLiveError instead. Raises StorageUnavailableError if Redis fails.
    """
    results: dict[int, Snapshot | SergeantError] = {}
    commands: dict[str, dict[int, TableCommand]] = {}
    for index, (table_id, command) in enumerate(requests):
        if is_id(table_id):
            commands.setdefault(table_id, {})[index] = command
        else:
            results[index] = TableNotFoundError()

    for table_ids in batched(sorted(commands, key=get_shard), _TABLE_BATCH_SIZE, strict=False):
        _update_batch({table_id: commands[table_id] for table_id in table_ids}, results, live_only)
    return [results[index] for index in range(len(requests))]


def update_table(table_id: str, command: TableCommand) -> Snapshot:
    """Commit `command` and return the table after it. Raises TableNotFoundError, or the command's error."""
    (result,) = update_tables([(table_id, command)])
    if isinstance(result, SergeantError):
        raise result
    return result


@retry_on_conflict
def create_table_once(
    table_id: str, open_table: Callable[[ClockReading], TableTransition], source: IdSource = "job"
) -> Snapshot:
    """Store and return the table that `open_table` builds, or return the existing table with `table_id`."""
    loaded = table_store.load_table_for_creation(table_id, source)
    if loaded.stored is not None and (loaded.is_archived or not database.has_replicas()):
        return Snapshot(loaded.stored.table, loaded.now)
    table, entries = open_table(loaded.now) if loaded.stored is None else (loaded.stored.table, [])
    documents.commit_write(table_store.build_table_write(loaded, table, entries))
    return Snapshot(table, loaded.now)


def refresh_table(table_id: str) -> Snapshot:
    """Return the table, after committing any expired deadline. Raises TableNotFoundError."""
    return update_table(table_id, _keep_table)


def refresh_tables(table_ids: Iterable[str]) -> list[Snapshot]:
    """Return the tables as `refresh_table` does, in order, omitting those that don't exist. Raises if SQL fails."""
    results = update_tables([(table_id, _keep_table) for table_id in table_ids])
    for result in results:
        if isinstance(result, ArchiveUnavailableError):
            raise result
    return [result for result in results if isinstance(result, Snapshot)]


def is_overdue(snapshot: Snapshot) -> bool:
    """Return whether the snapshot has an expired deadline, which `refresh_table` would apply."""
    expiry = clock.get_expiry_time(snapshot.table)
    return expiry is not None and expiry <= snapshot.now.game


def _keep_table(table: Table, now: ClockReading) -> TableTransition:
    return table, []


@retry_on_conflict
def _update_batch(
    pending: dict[str, dict[int, TableCommand]], results: dict[int, Snapshot | SergeantError], live_only: bool
) -> None:
    """Fill in `results` for these tables' commands, leaving in `pending` only those that conflicted."""
    transitions, writes = [], []
    tables = table_store.load_live_tables(pending)
    if missing_tables := {table_id: loaded for table_id, loaded in tables.items() if loaded.stored is None}:
        if live_only:
            results.update({index: TableNotLiveError() for table_id in missing_tables for index in pending[table_id]})
        else:
            _update_archived_tables(missing_tables, pending, results)
    for table_id, loaded in tables.items():
        if loaded.stored and (transition := _apply_commands(loaded, pending[table_id], results)):
            transitions.append(transition)
            writes.append(table_store.build_table_write(loaded, *transition))
    if not writes:
        return
    committed = documents.compare_and_swap(writes)
    _record_metrics([entry for _, entries in compress(transitions, committed) for entry in entries])
    conflicts = {
        table.id: pending[table.id]
        for (table, _), is_committed in zip(transitions, committed, strict=True)
        if not is_committed
    }
    if conflicts:
        counters["conflicts"] += len(conflicts)
        pending.clear()
        pending.update(conflicts)
        raise WriteConflictError


def _update_archived_tables(
    missing_tables: dict[str, VersionedTable],
    pending: dict[str, dict[int, TableCommand]],
    results: dict[int, Snapshot | SergeantError],
) -> None:
    """Fill in `results` for the tables that Redis lacks. If SQL is down, only their commands fail."""
    try:
        for table_id, loaded in (missing_tables | table_store.load_archived_tables(missing_tables)).items():
            transition = _apply_commands(loaded, pending[table_id], results)
            if loaded.stored and transition and transition[0] != loaded.stored.table:
                assert not transition[1], "An archived table's log can't grow."
                if not table_store.update_archived_table(loaded.stored.table, transition[0]):
                    raise WriteConflictError
    except ArchiveUnavailableError as error:
        results.update({index: error for table_id in missing_tables for index in pending[table_id]})


def _apply_commands(
    loaded: VersionedTable, commands: dict[int, TableCommand], results: dict[int, Snapshot | SergeantError]
) -> TableTransition | None:
    """Fill in `results` for one table's commands, and return the transition to commit, if there is one."""
    if loaded.stored is None or loaded.stored.table.dissolved:
        results.update(dict.fromkeys(commands, TableNotFoundError()))
        return None
    now, has_accepted_command = loaded.now, False
    table, entries = clock.apply_expired_deadline(loaded.stored.table, now.game)
    for index, command in commands.items():
        try:
            table, new_entries = command(table, now)
        except SergeantError as error:
            results[index] = error
        else:
            entries += new_entries
            results[index] = Snapshot(table, now)
            has_accepted_command = has_accepted_command or command is not _keep_table
    # A repeat changes nothing, but what it repeats may not have reached a replica until it is written again.
    if table is not loaded.stored.table or (has_accepted_command and database.has_replicas()):
        return table, entries
    return None


def _record_metrics(entries: list[LogEntry]) -> None:
    counters["moves"] += len([entry for entry in entries if isinstance(entry.step, Move)])
    for entry in entries:
        if entry.match.result is not None:
            counters["finished", entry.match.result.reason] += 1
