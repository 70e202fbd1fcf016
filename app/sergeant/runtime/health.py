"""Readiness, the game-clock heartbeat, and the periodic tasks of every process."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import structlog

from sergeant.runtime import heartbeats, metrics
from sergeant.storage.redis import database, formats, game_time, pubsub, requirements, servers
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.documents import NewerFormatError
from sergeant.storage.redis.requirements import UnsuitableRedisError

_LOG_INTERVAL_S = 10
# Shorter than any failover.
_MAX_HEARTBEAT_AGE_S = 0.5

logger = structlog.get_logger()

_storage_available: bool | None = None
"""Whether this web process's last heartbeat succeeded. None before the first."""
_heartbeat_at = float("-inf")
"""When this web process's last successful heartbeat was sent."""
_failed_move_count = 0
_next_log_at = 0.0


def list_unavailable_roles() -> list[str]:
    """Return the worker roles that have no live process, or `["redis"]` if storage is unavailable."""
    try:
        return heartbeats.list_unresponsive_roles() if _storage_available else ["redis"]
    except StorageUnavailableError:
        return ["redis"]


def exit_on_unusable_storage(*extra_checks: Callable[[], None], exit_status: int = 1) -> None:
    """Exit if a later release has used the store, or one of `extra_checks` rejects Redis.

    If Redis is unavailable, the periodic tasks check later.
    """
    try:
        with suppress(StorageUnavailableError):
            for check in *extra_checks, formats.require_supported_format:
                check()
    except (NewerFormatError, UnsuitableRedisError) as error:
        logger.error(str(error))
        sys.exit(exit_status)


@cache
def check_redis_once() -> None:
    """Call `require_suitable_redis` until it first succeeds. A later change of configuration only shows in status."""
    requirements.require_suitable_redis()


def require_current_primaries() -> None:
    """Raise StorageUnavailableError if a read may have come from a primary that a failover has replaced.

    Call it before reporting that something doesn't exist, which clients take as final. A recent heartbeat is proof
    enough, since replicas acknowledged it.
    """
    if time.perf_counter() - _heartbeat_at > _MAX_HEARTBEAT_AGE_S and database.has_replicas():
        database.execute_replicated_commands([(shard, ("PING",)) for shard in database.list_primary_shards()])


def report_failed_move() -> None:
    """Pause the clocks, because a fault in the server has refused a move."""
    global _failed_move_count
    _failed_move_count += 1


def run_heartbeat_loop(is_serving: Callable[[], bool]) -> None:
    """Write heartbeats while `is_serving()`, then close this process's streams.

    Any failure of Redis in this process pauses the clocks, since a small heartbeat can succeed where moves don't.
    """
    global _storage_available, _heartbeat_at
    handled_failure_count = 0
    while is_serving():
        try:
            if (failure_count := database.failure_count + _failed_move_count) != handled_failure_count:
                _pause_clocks()
                handled_failure_count = failure_count
            # A player needs every shard, so clocks stay paused until all are writable.
            if not _storage_available:
                servers.require_writable()
            started_at = time.perf_counter()
            game_time.write_heartbeat()
            _heartbeat_at = started_at
            metrics.observe_duration("redis", "heartbeat", time.perf_counter() - started_at)
            if _storage_available is False:
                logger.info("redis is back")
            _storage_available = True
        except StorageUnavailableError as error:
            if _storage_available is not False:
                logger.warning("redis is unavailable, so clocks stand still", cause=str(error.__cause__))
            _storage_available = False
        except Exception:
            logger.exception("heartbeat failed")
        time.sleep(game_time.HEARTBEAT_INTERVAL_S)
    pubsub.close_subscribers()
    with suppress(StorageUnavailableError):
        metrics.flush_counters()


def start_periodic_tasks(*extra_tasks: Callable[[], None]) -> None:
    """Run the standard tasks and `extra_tasks` every second, in a daemon thread. Errors are logged."""
    tasks = (
        *extra_tasks,
        metrics.flush_counters,
        formats.require_supported_format,
        lambda: database.get_topology().refresh(),
    )
    threading.Thread(target=_run_periodic_tasks, args=tasks, daemon=True).start()


def _pause_clocks() -> None:
    global _next_log_at
    game_time.pause_clocks()
    metrics.counters["clock_pauses"] += 1
    if time.monotonic() >= _next_log_at:
        _next_log_at = time.monotonic() + _LOG_INTERVAL_S
        logger.warning("clocks are paused, because requests have failed")


def _run_periodic_tasks(*tasks: Callable[[], None]) -> None:
    while True:
        for task in tasks:
            try:
                task()
            except StorageUnavailableError:
                pass
            except (NewerFormatError, UnsuitableRedisError) as error:
                logger.error(str(error))
                os.kill(os.getpid(), signal.SIGTERM)
            except Exception:
                logger.exception("chore failed")
        time.sleep(heartbeats.REPORT_INTERVAL_S)
