"""Players' actions, one at a time or in a bot's batch."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

from sergeant.errors import SergeantError
from sergeant.features.rooms.service import BOT_ROOM, mark_active_in_room
from sergeant.features.tables.service import access, commits
from sergeant.features.tables.service.access import TableCredentials
from sergeant.features.tables.service.commits import TableCommand
from sergeant.features.tables.store import endings, open_challenges, open_turns
from sergeant.features.tables.store.open_turns import OpenTurns
from sergeant.features.tables.store.table_store import Snapshot
from sergeant.features.tables.store.turn_index import get_turns_key
from sergeant.features.tables.views import TurnsView, serialize_ending
from sergeant.identity.principals import PlayerPrincipal
from sergeant.realtime.long_poll import poll_until
from sergeant.rules import clock, turns
from sergeant.rules.table import ClockReading, Table, TableTransition, TurnAction
from sergeant.rules.view_types import TableView
from sergeant.rules.views import serialize_table
from sergeant.runtime.batching import Batcher
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.pubsub import Message, list_notified_shards
from sergeant.storage.redis.shards import SHARDS

_GROUP_SIZE = 300
_MAX_GROUPED_ACTIONS = 16
"""A request with more is committed by itself, so that it doesn't delay other players' single moves."""

# One query of SQL would delay every move in the group, so each caller reads the archive itself.
_group_commit = Batcher[tuple[str, TableCommand], Snapshot](partial(commits.update_tables, live_only=True), _GROUP_SIZE)


def submit_action(principal: PlayerPrincipal, table_id: str, turn_action: TurnAction) -> TableView:
    """Commit the caller's action and return their view. Raises TableNotFoundError, or the rules' error."""
    (result,) = _commit_in_group([(table_id, partial(_apply_action, principal, turn_action))])
    if isinstance(result, SergeantError):
        raise result
    return serialize_table(result.table, result.table.get_seat(principal.player.id), result.now, for_json=True)


def submit_action_async(
    principal: PlayerPrincipal, table_id: str, turn_action: TurnAction, callback: Callable[[object], None]
) -> None:
    """Queue the caller's action. `callback` gets a Snapshot once it is durable, or else its error, and must not block.

    After TableNotLiveError, use `submit_action`.
    """
    _group_commit.submit((table_id, partial(_apply_action, principal, turn_action)), callback)


def submit_actions(
    principal: PlayerPrincipal, requests: Sequence[tuple[str, TurnAction]]
) -> list[SergeantError | None]:
    """Commit each (table id, action) pair in order, and return for each its error, or None if it was accepted."""
    commands: list[tuple[str, TableCommand]] = [
        (table_id, partial(_apply_action, principal, turn_action)) for table_id, turn_action in requests
    ]
    is_grouped = 0 < len(commands) <= _MAX_GROUPED_ACTIONS
    results = _commit_in_group(commands) if is_grouped else commits.update_tables(commands)
    return [result if isinstance(result, SergeantError) else None for result in results]


def count_endings(principal: PlayerPrincipal) -> list[int]:
    """Return the current ending offsets, from which a caller with no cursor starts."""
    return endings.count_endings(principal.player.id)


def poll_turns(principal: PlayerPrincipal, ending_offsets: Sequence[int], wait_s: float) -> tuple[TurnsView, list[int]]:
    """Return the caller's open turns and challenges, the endings after `ending_offsets`, and the new offsets.

    Waits up to `wait_s` while there is no turn, ending or new challenge. A bot is present in `BOT_ROOM` meanwhile.
    """
    player_id = principal.player.id
    challenge_fields: dict[bytes, bytes] = {}
    if principal.player.kind == "bot":
        mark_active_in_room(BOT_ROOM, player_id)

    def read_turns(messages: list[Message]) -> OpenTurns:
        nonlocal ending_offsets, challenge_fields
        current = _refresh_open_turns(player_id, list_notified_shards(messages), ending_offsets)
        ending_offsets = current.ending_offsets
        if current.challenge_fields is not None:
            challenge_fields = current.challenge_fields
        return current

    def is_ready(current: OpenTurns) -> bool:
        return bool(current.tables or current.finished_tables or open_challenges.list_undelivered_ids(challenge_fields))

    channels = (get_turns_key(shard, player_id) for shard in SHARDS)
    current = poll_until(principal, channels, wait_s, read_turns, is_ready)
    current.tables.sort(key=_get_time_to_deadline)
    report: TurnsView = {
        "tables": [
            serialize_table(snapshot.table, snapshot.table.get_seat(player_id), snapshot.now, for_json=True)
            for snapshot in current.tables
        ],
        "finished": [serialize_ending(table, player_id) for table in current.finished_tables],
        "challenges": open_challenges.deliver_challenges(player_id, challenge_fields) if challenge_fields else [],
    }
    return report, current.ending_offsets


def _commit_in_group(requests: list[tuple[str, TableCommand]]) -> list[Snapshot | SergeantError]:
    """Like `commits.update_tables`, but in one commit with the other moves that are waiting in this process."""
    results: list[Snapshot | SergeantError] = []
    for request, result in zip(requests, _group_commit.call_many(requests), strict=True):
        if isinstance(result, commits.TableNotLiveError):
            results += commits.update_tables([request])
        elif isinstance(result, StorageUnavailableError) or not isinstance(result, Snapshot | SergeantError):
            raise result
        else:
            results.append(result)
    return results


def _apply_action(
    principal: PlayerPrincipal, turn_action: TurnAction, table: Table, now: ClockReading
) -> TableTransition:
    seat = table.get_seat(principal.player.id)
    if seat is None:
        access.require_invited(table, TableCredentials(principal))
        seat = table.require_seat(principal.player.id)
    return turns.apply_turn_action(table, now.game, seat, turn_action)


def _refresh_open_turns(player_id: str, shards: Sequence[int], ending_offsets: Sequence[int]) -> OpenTurns:
    current = open_turns.load_open_turns(player_id, shards, ending_offsets)
    if overdue_ids := [snapshot.table.id for snapshot in current.tables if commits.is_overdue(snapshot)]:
        commits.refresh_tables(overdue_ids)
        return open_turns.load_open_turns(player_id, shards, ending_offsets)
    return current


def _get_time_to_deadline(snapshot: Snapshot) -> float:
    deadline = clock.get_deadline(snapshot.table)
    return inf if deadline is None else deadline - snapshot.now.game
