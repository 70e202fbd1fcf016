"""The state of the Redis primaries."""

from itertools import batched

from msgspec import Struct
from redis.exceptions import ResponseError

from sergeant.storage.redis import database
from sergeant.storage.redis.info import Info, count_online_replicas, parse_info
from sergeant.storage.redis.shards import SHARDS, format_key


class Memory(Struct, frozen=True):
    used_bytes: int
    max_bytes: int | None

    def exceeds(self, fraction: float) -> bool:
        """Return whether there is a cap, and at least `fraction` of it is used."""
        return self.max_bytes is not None and self.used_bytes >= fraction * self.max_bytes


class Primary(Struct, frozen=True):
    shard: int
    """The lowest shard that it holds, which identifies it across failovers."""
    version: str
    memory: Memory
    eviction_policy: str
    append_only: bool
    fsync: str | None
    """None if the server denies CONFIG."""
    last_write_ok: bool
    replicas: int
    commands: int
    durability_problem: str | None
    """Why a crash could lose an acknowledged write, or None."""

    @property
    def durable(self) -> bool:
        return self.durability_problem is None


def read_memory_usage() -> list[Memory]:
    """Return the memory usage of each primary. Raises StorageUnavailableError."""
    replies = database.execute_commands([(shard, ("INFO", "memory")) for shard in database.list_primary_shards()])
    return [_parse_memory(parse_info(reply)) for reply in replies]


def describe_primaries() -> list[Primary]:
    """Return the state of each primary. Raises StorageUnavailableError."""
    shards = database.list_primary_shards()
    replies = database.execute_commands([(shard, ("INFO",)) for shard in shards])
    return [_describe_primary(shard, parse_info(reply)) for shard, reply in zip(shards, replies, strict=True)]


def require_writable() -> None:
    """Raise StorageUnavailableError unless every shard accepts and replicates a write."""
    database.execute_replicated_commands(
        [(shard, ("SET", format_key(shard, "probe"), "", "EX", 60)) for shard in SHARDS]
    )


def _parse_memory(info: Info) -> Memory:
    """Return the usage that Redis compares with `maxmemory`."""
    return Memory(int(info["used_memory"]) - int(info["mem_not_counted_for_evict"]), int(info["maxmemory"]) or None)


def _describe_primary(shard: int, info: Info) -> Primary:
    config = _read_fsync_config(shard)
    return Primary(
        shard,
        info["redis_version"],
        _parse_memory(info),
        info["maxmemory_policy"],
        info["aof_enabled"] == "1",
        config.get("appendfsync"),
        info["aof_last_write_status"] == "ok",
        count_online_replicas(info),
        int(info["total_commands_processed"]),
        _find_durability_problem(info, config),
    )


def _read_fsync_config(shard: int) -> dict[str, str]:
    try:
        reply = database.execute_command((shard, ("CONFIG", "GET", "appendfsync", "no-appendfsync-on-rewrite")))
    except ResponseError:
        return {}
    return {name.decode(): value.decode() for name, value in batched(reply, 2, strict=True)}


def _find_durability_problem(info: Info, config: dict[str, str]) -> str | None:
    problems = {
        "`appendonly` isn't `yes`": info["aof_enabled"] != "1",
        "`appendfsync` is unknown, because CONFIG GET is denied": "appendfsync" not in config,
        "`appendfsync` isn't `always`": config.get("appendfsync", "always") != "always",
        "`no-appendfsync-on-rewrite` isn't `no`": config.get("no-appendfsync-on-rewrite", "no") != "no",
        "`maxmemory-policy` isn't `noeviction`": info["maxmemory"] != "0" and info["maxmemory_policy"] != "noeviction",
        "its last write to disk failed": info["aof_last_write_status"] != "ok",
    }
    return ", and ".join(problem for problem, applies in problems.items() if applies) or None
