"""Sends commands to the Redis servers that own their shards."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from hashlib import sha1
from importlib.resources import files
from typing import Any

from redis.exceptions import (
    AskError,
    MovedError,
    NoScriptError,
    OutOfMemoryError,
    RedisError,
    ResponseError,
    TryAgainError,
)
from redis.exceptions import TimeoutError as RedisTimeoutError

from sergeant.errors import UnavailableError
from sergeant.settings import get_settings
from sergeant.storage.redis.node import Command, Node
from sergeant.storage.redis.shards import format_key
from sergeant.storage.redis.topology import Layout, Topology

type ShardCommand = tuple[int, Command]
"""A shard, and a command whose keys all belong to it."""

_TRANSIENT_ERROR_CODES = {
    *("ASK", "MOVED", "TRYAGAIN", "CLUSTERDOWN"),
    *("READONLY", "MASTERDOWN", "NOREPLICAS", "UNBLOCKED"),
    *("OOM", "MISCONF", "BUSY"),
    "DENIED",  # From lua/permissions.lua.
}
_REPLICA_TIMEOUT_MS = 1000
_MIGRATION_TIMEOUT_S = 10
_MIN_RETRY_DELAY_S = 0.005
_MAX_RETRY_DELAY_S = 0.2

_ALLOW_OOM = "#!lua flags=allow-oom\n"
_CALL_SOURCE = "return redis.call(unpack(ARGV))"
_PROBE_SOURCE = _ALLOW_OOM + "redis.call('SET', KEYS[1] .. 'probe', '', 'EX', 60)"

failure_count = 0
"""The number of times that Redis has been unavailable to this process."""

_script_sources: dict[object, str] = {}
_ignores_memory_limit = ContextVar("ignores_memory_limit", default=False)


class StorageUnavailableError(UnavailableError):
    """Redis is temporarily unusable. The commands that were sent may or may not have run."""

    def __init__(self) -> None:
        super().__init__("The server's storage isn't available. Send the same request again shortly.")


class Script:
    """The named files of `lua/`, concatenated.

    Calling it returns a ShardCommand whose KEYS[1] is the shard's prefix.
    """

    def __init__(self, *names: str) -> None:
        source = "\n".join((files(__package__) / "lua" / f"{name}.lua").read_text("utf-8") for name in names)
        self._sha = sha1(source.encode(), usedforsecurity=False).hexdigest()
        _script_sources[self._sha] = source

    def __call__(self, shard: int, *arguments: str | bytes | float) -> ShardCommand:
        return shard, ("EVALSHA", self._sha, 1, format_key(shard, ""), *arguments)


@cache
def get_topology() -> Topology:
    """Return this process's Topology."""
    return Topology(get_settings().redis_url, get_settings().redis_replica_acks)


# A forked worker must not share its parent's connections.
os.register_at_fork(after_in_child=get_topology.cache_clear)


def execute_commands(commands: Sequence[ShardCommand]) -> list[Any]:
    """Return the replies to `commands`, using one round trip per server. They may run in any order.

    It follows a Cluster's redirections, and waits for a slot's migration. Raises StorageUnavailableError if a retry may
    succeed, and ResponseError for any other error reply.
    """
    return _execute_shard_commands(commands, replicated=False)


def execute_replicated_commands(commands: Sequence[ShardCommand]) -> list[Any]:
    """Like `execute_commands`, but return only when the required replicas have acknowledged the writes."""
    return _execute_shard_commands(commands, replicated=True)


def execute_command(command: ShardCommand) -> Any:
    """Return the reply to one command. Raises as `execute_commands` does."""
    return execute_commands([command])[0]


def execute_replicated_command(command: ShardCommand) -> Any:
    """Return the reply to one command, once it is replicated. Raises as `execute_commands` does."""
    return execute_replicated_commands([command])[0]


def has_replicas() -> bool:
    """Return whether writes wait for replicas. If so, data that was read may not be replicated yet."""
    return any(_get_layout().required_acks.values())


def list_primary_shards() -> list[int]:
    """Return the lowest shard of each primary."""
    layout = _get_layout()
    return [layout.owners.index(node) for node in layout.required_acks]


@contextmanager
def ignore_memory_limit() -> Iterator[None]:
    """Within this context, writes succeed even if Redis is over `maxmemory`. Use it only for small, bounded ones."""
    token = _ignores_memory_limit.set(True)
    try:
        yield
    finally:
        _ignores_memory_limit.reset(token)


def qualify_channel(command: Command) -> Command:
    """Return `command`, with this database's channel suffix if it is a SPUBLISH."""
    if command[0] != "SPUBLISH":
        return command
    return "SPUBLISH", f"{command[1]!s}{get_topology().channel_suffix}", *command[2:]


def convert_error(error: RedisError) -> StorageUnavailableError:
    """Count a failure, make the next command discover the layout again, and return the error to raise."""
    global failure_count
    failure_count += 1
    get_topology().invalidate_layout()
    return StorageUnavailableError()


def _get_layout() -> Layout:
    try:
        return get_topology().get_layout()
    except RedisError as error:
        raise convert_error(error) from error


def _execute_shard_commands(commands: Sequence[ShardCommand], replicated: bool) -> list[Any]:
    layout = _get_layout()
    if get_topology().channel_suffix:
        commands = [(shard, qualify_channel(command)) for shard, command in commands]
    owners = layout.owners
    positions: dict[Node, list[int]] = {}
    for position, (shard, _) in enumerate(commands):
        positions.setdefault(owners[shard], []).append(position)
    replies: list[Any] = [None] * len(commands)
    try:
        for node, node_positions in positions.items():
            required_acks = layout.required_acks[node] if replicated else 0
            node_replies = _send_commands(node, [commands[position] for position in node_positions], required_acks)
            for position, reply in zip(node_positions, node_replies, strict=True):
                if isinstance(reply, Exception):
                    reply = _retry_command(commands[position], reply, replicated)
                replies[position] = reply
    except RedisError as error:
        if isinstance(error, ResponseError) and error.status_code not in _TRANSIENT_ERROR_CODES:
            raise
        raise convert_error(error) from error
    return replies


def _send_commands(node: Node, shard_commands: list[ShardCommand], required_acks: int) -> list[Any]:
    commands = [command for _, command in shard_commands]
    if not required_acks:
        return node.run(commands)
    # Since Redis 7.2, WAIT covers only what this connection has written, and a repeated operation may write nothing.
    probes = [("EVAL", _PROBE_SOURCE, 1, format_key(shard, "")) for shard in dict(shard_commands)]
    *replies, ack_count = node.run([*commands, *probes, ("WAIT", required_acks, _REPLICA_TIMEOUT_MS)])
    for reply in replies[len(commands) :]:
        # A migrating slot refuses scripts, so its own are sent again, with another probe.
        if isinstance(reply, Exception) and not isinstance(reply, AskError):
            raise reply
    if isinstance(ack_count, Exception) or ack_count < required_acks:
        raise RedisTimeoutError("Too few replicas confirmed a write in time.")
    return replies[: len(commands)]


def _retry_command(shard_command: ShardCommand, reply: Any, replicated: bool) -> Any:
    """Return the reply to a command whose error `reply` shows that it didn't run, or raise that error."""
    shard, command = shard_command
    topology, deadline, delay_s = get_topology(), time.monotonic() + _MIGRATION_TIMEOUT_S, _MIN_RETRY_DELAY_S
    while isinstance(reply, Exception):
        target = None
        if isinstance(reply, NoScriptError):
            command = "EVAL", _script_sources[command[1]], *command[2:]
        elif isinstance(reply, OutOfMemoryError) and _ignores_memory_limit.get() and not _allows_oom(command):
            command = _build_allow_oom_command(shard, command)
        elif not isinstance(reply, AskError | TryAgainError) or time.monotonic() > deadline:
            raise reply
        elif type(reply) is AskError and command[0] not in ("EVAL", "EVALSHA"):
            target = topology.get_node(reply.node_addr)
        else:
            # A script uses keys that it doesn't declare, which may be on either server until the migration ends.
            if isinstance(reply, MovedError):
                topology.invalidate_layout()
            time.sleep(delay_s)
            delay_s = min(2 * delay_s, _MAX_RETRY_DELAY_S)
        layout = topology.get_layout()
        required_acks = layout.required_acks[layout.owners[shard]] if replicated else 0
        if target:
            reply = _send_commands(target, [(shard, ("ASKING",)), (shard, command)], required_acks)[1]
        else:
            (reply,) = _send_commands(layout.owners[shard], [(shard, command)], required_acks)
    return reply


def _allows_oom(command: Command) -> bool:
    return command[0] == "EVAL" and str(command[1]).startswith(_ALLOW_OOM)


def _build_allow_oom_command(shard: int, command: Command) -> Command:
    match command:
        case "EVALSHA", sha, *arguments:
            return "EVAL", _ALLOW_OOM + _script_sources[sha], *arguments
        case "EVAL", source, *arguments:
            return "EVAL", f"{_ALLOW_OOM}{source!s}", *arguments
    return "EVAL", _ALLOW_OOM + _CALL_SOURCE, 1, format_key(shard, ""), *command
