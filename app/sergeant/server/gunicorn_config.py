"""gunicorn's settings and hooks."""

import gc
import logging
import threading
from typing import Any

worker_class = "sergeant.server.worker.Worker"
# Longer than the 60 s that most proxies keep an idle connection, so that they are the ones to close it.
keepalive = 75
graceful_timeout = 3
loglevel = "warning"

_BOOT_ERROR = 3
"""The exit status that makes gunicorn give up instead of starting another worker."""


def post_worker_init(worker: Any) -> None:
    """Configure a new worker process, and start its background threads."""
    from gunicorn import util

    from sergeant import logs
    from sergeant.features.accounts.service import upgrades
    from sergeant.features.admin.service import load_history
    from sergeant.features.rooms.service import flush_room_presence
    from sergeant.identity import presence
    from sergeant.runtime import health, heartbeats, request_limits
    from sergeant.server import unparsed
    from sergeant.storage.redis import pubsub

    util.write_error = unparsed.write_error
    logs.configure_logging("web")
    worker.log.error_log.handlers = logging.getLogger().handlers
    health.exit_on_unusable_storage(health.check_redis_once, exit_status=_BOOT_ERROR)
    health.start_periodic_tasks(
        health.check_redis_once,
        presence.flush_presence,
        flush_room_presence,
        upgrades.start_upgrade_once,
        load_history.record_sample_if_due,
        request_limits.delete_idle_buckets,
        lambda: heartbeats.report_process("web", pubsub.count_subscribers()),
    )

    # Start-up objects are never freed, so exclude them from garbage collection.
    gc.freeze()
    # A batch builds thousands of short-lived views that need no collector.
    gc.set_threshold(50_000)
    threading.Thread(target=health.run_heartbeat_loop, args=(lambda: worker.alive,), daemon=True).start()
