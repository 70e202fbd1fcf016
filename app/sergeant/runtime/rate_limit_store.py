"""Token buckets shared by all processes. A key expires when its bucket is full again."""

from collections.abc import Iterable
from typing import NamedTuple

from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.shards import format_key, get_shard

_acquire_script = Script("acquire_permit")


class PermitRequest(NamedTuple):
    """Permits from the bucket `name`, which holds `max_count` and refills over `period_s`."""

    name: str
    max_count: int
    period_s: float
    permit_count: int = 1
    """A negative count returns permits."""
    force: bool = False
    """Whether to take them even from an empty bucket."""


def acquire_permits(requests: Iterable[PermitRequest]) -> list[float]:
    """Return, for each request, 0 if it was granted, or else the seconds to wait. Raises StorageUnavailableError."""
    commands = []
    for name, max_count, period_s, permit_count, force in requests:
        shard, permit_us = get_shard(name), max(1, int(period_s * 1e6 / max_count))
        key, cost_us = format_key(shard, f"allowance:{name}"), permit_us * min(permit_count, max_count)
        commands.append(_acquire_script(shard, key, cost_us, permit_us * max_count, int(force)))
    return [wait_us / 1e6 for wait_us in database.execute_commands(commands)]


def acquire_permit(name: str, max_count: int, period_s: float) -> float:
    """Take one permit, as `acquire_permits` does."""
    return acquire_permits([PermitRequest(name, max_count, period_s)])[0]
