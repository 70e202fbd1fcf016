"""The index of players' open turns, and the jobs for AI turns and deadlines. Every commit updates them."""

from sergeant.features.tables import jobs as table_jobs
from sergeant.rules import clock
from sergeant.rules.match import list_pending_seats
from sergeant.rules.players import AI_LEVELS, Player
from sergeant.rules.table import ClockReading, Table
from sergeant.runtime import jobs
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key


def get_turns_key(shard: int, player_id: str) -> str:
    """Return the key of the set of tables in `shard` that wait for the player.

    It is also the channel that announces the player's new turns and endings.
    """
    return format_key(shard, f"turns:{player_id}")


def build_update_commands(
    shard: int, before: Table | None, after: Table, now: ClockReading
) -> tuple[list[Command], list[str]]:
    """Return the commands to commit with the change from `before` to `after`, and the channels to publish on."""
    commands: list[Command] = []
    channels: list[str] = []
    previous_seats, pending_seats = list_pending_seats(before.match) if before else [], list_pending_seats(after.match)
    closed_keys, has_ai_job = [], False
    for seat in previous_seats:
        player = after.seats[seat]
        if player and player.kind != "ai" and seat not in pending_seats:
            closed_keys.append(get_turns_key(shard, player.id))
    for seat in pending_seats:
        player = after.seats[seat]
        if player and player.kind != "ai":
            if seat not in previous_seats:
                opened_key = get_turns_key(shard, player.id)
                commands.append(
                    ("SMOVE", closed_keys.pop(), opened_key, after.id)
                    if closed_keys
                    else ("SADD", opened_key, after.id)
                )
                channels.append(opened_key)
        elif not has_ai_job and (before is None or before.turn != after.turn):
            # One job answers for every AI seat that must vote.
            payload, has_ai_job = _build_ai_turn_payload(after, player), True
            commands.append(jobs.build_enqueue_command(table_jobs.AI_TURN_JOB, shard, payload, now.wall))
            channels.append(jobs.get_scheduler_channel(shard))
    for closed_key in closed_keys:
        commands.append(("SREM", closed_key, after.id))

    expiry_time = clock.get_expiry_time(after)
    if expiry_time is not None:
        commands.append(jobs.build_enqueue_command(table_jobs.DEADLINE_JOB, shard, after.id, expiry_time))
    elif previous_seats:
        commands.append(jobs.build_cancel_command(table_jobs.DEADLINE_JOB, shard, after.id))
    return commands, channels


def _build_ai_turn_payload(table: Table, ai_player: Player | None) -> table_jobs.AiTurnPayload:
    opponents = [player for player in table.seats if player and player.kind != "ai"]
    if not opponents or not ai_player:
        return table_jobs.AiTurnPayload(table.id, table.turn)
    opponent = next((player for player in opponents if player.kind == "human"), opponents[0])
    return table_jobs.AiTurnPayload(table.id, table.turn, AI_LEVELS[ai_player.id], opponent.kind, opponent.id)
