"""The Redis indexes that contain a table until it is archived, and its jobs. They change with seats or status."""

from collections.abc import Iterable, Sequence

from sergeant.features.archive.models import is_listed
from sergeant.features.archive.store import queues
from sergeant.features.tables.jobs import NEW_DEAL_JOB, TABLE_CHANGE_JOB, WAITING_TABLE_JOB
from sergeant.features.tables.store.endings import get_endings_key
from sergeant.features.tables.store.turn_index import get_turns_key
from sergeant.rules.players import AI_LEVELS
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.seating import WAITING_TIMEOUT_MS
from sergeant.rules.table import STATUSES, ClockReading, Table, TableStatus
from sergeant.runtime import jobs
from sergeant.storage.redis.indexes import build_reindex_commands, format_member
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import get_shard

ANY_ROOM = ""


def get_public_index(room: str, status: TableStatus, ruleset: str) -> str:
    """Return the name of the index of public tables. `room` may be ANY_ROOM."""
    return f"tables:{room}:{status}:{ruleset}"


def list_public_indexes(room: str, status: TableStatus) -> list[str]:
    """Return the names of the room's indexes for `status`, one for each rule set."""
    return [get_public_index(room, status, ruleset) for ruleset in RULESETS]


def list_status_indexes(status: TableStatus) -> list[str]:
    """Return the names of disjoint indexes that together contain every table with `status`."""
    return [*list_public_indexes(ANY_ROOM, status), f"unlisted:{status}"]


def get_player_index(player_id: str, status: TableStatus) -> str:
    """Return the name of the player's index for `status`. The finished one omits private tables."""
    return f"seats:{player_id}:{status}"


def list_player_indexes(player_id: str, statuses: Sequence[TableStatus] = STATUSES) -> list[str]:
    """Return the names of the indexes that contain all of the player's tables with these statuses."""
    private_indexes = [_get_private_index(player_id)] if "finished" in statuses else []
    return [*(get_player_index(player_id, status) for status in statuses), *private_indexes]


def list_player_history_indexes(player_id: str) -> list[str]:
    """Return the names of the indexes of every table whose log contains the player's name."""
    return [*list_player_indexes(player_id), _get_left_index(player_id)]


def append_update_commands(
    commands: list[Command], channels: list[str], shard: int, before: Table | None, after: Table, now: ClockReading
) -> None:
    """Append to `commands` and `channels` what a change of seats or status from `before` to `after` requires."""
    index_names, was_waiting = _list_table_indexes(after), before is not None and before.status == "waiting"
    if before and was_waiting and not after.dissolved:
        index_names.update(
            _get_left_index(player_id) for player_id in list_player_ids(before) if after.get_seat(player_id) is None
        )
    commands += build_reindex_commands(
        shard, format_member(after.created_at, after.id), _list_table_indexes(before) if before else set(), index_names
    )

    if after.status == "finished" and not after.dissolved:
        for player_id in list_player_ids(after):
            commands.append(("APPEND", get_endings_key(shard, player_id), after.id))
            channels.append(get_turns_key(shard, player_id))
        commands.append(queues.build_enqueue_command("tables", after.id, now.wall))
    if before is None and after.status == "waiting":
        commands.append(jobs.build_enqueue_command(WAITING_TABLE_JOB, shard, after.id, now.wall + WAITING_TIMEOUT_MS))
    elif was_waiting and after.status != "waiting":
        commands.append(jobs.build_cancel_command(WAITING_TABLE_JOB, shard, after.id))
    # The scheduler isn't notified, so that all the changes within one of its intervals share a task.
    commands.append(jobs.build_enqueue_command(TABLE_CHANGE_JOB, shard, after.id, now.wall))


def build_new_deal_commands(shard: int, table: Table, now: ClockReading) -> list[Command]:
    """Return the commands that report a new deal to the table's room. Bots' tables, which deal too often, have none."""
    if is_listed(table) and any(player and player.kind == "human" for player in table.seats):
        return [jobs.build_throttled_enqueue_command(NEW_DEAL_JOB, shard, table.id, now.wall)]
    return []


def build_eviction_commands(table: Table, logged_player_ids: Iterable[str]) -> list[Command]:
    """Return the commands that remove a finished table from every index, given the players in its log."""
    index_names = _list_table_indexes(table).union(map(_get_left_index, set(logged_player_ids).difference(AI_LEVELS)))
    return build_reindex_commands(get_shard(table.id), format_member(table.created_at, table.id), index_names, set())


def _list_table_indexes(table: Table) -> set[str]:
    if table.dissolved:
        return set()
    status, is_private_result = table.status, table.status == "finished" and table.settings.invite is not None
    names = {
        _get_private_index(player_id) if is_private_result else get_player_index(player_id, status)
        for player_id in list_player_ids(table)
    }
    if not is_listed(table):
        return names | {f"unlisted:{status}"}
    return names | {
        get_public_index(room, status, table.match.config.ruleset) for room in (table.settings.room, ANY_ROOM)
    }


def _get_private_index(player_id: str) -> str:
    return f"seats:{player_id}:private"


def _get_left_index(player_id: str) -> str:
    return f"seats:{player_id}:left"


def list_player_ids(table: Table) -> list[str]:
    """Return the ids of the seated players who aren't AIs."""
    return [player.id for player in table.seats if player and player.kind != "ai"]
