"""Celery's broker configuration."""

from typing import Any

import structlog
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown

from sergeant.redis_url import SentinelUrl
from sergeant.settings import get_settings
from sergeant.storage.redis.node import TIMEOUT_S

_RETRY_OPTIONS = {"interval_start": 0.25, "interval_step": 0, "interval_max": 0.25}

logger = structlog.get_logger()


def build_celery_settings() -> dict[str, Any]:
    """Return Celery's settings for the broker at SERGEANT_BROKER_URL."""
    url = get_settings().broker_url.replace("unix://", "redis+socket://", 1)
    if url.startswith("rediss:") and "ssl_cert_reqs=" not in url:
        # By default, Celery accepts any certificate.
        url += f"{'&' if '?' in url else '?'}ssl_cert_reqs=required"
    timeouts = {"socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}
    # The health check is how a worker notices a broker that hangs without closing the connection.
    options: dict[str, Any] = {**timeouts, **_RETRY_OPTIONS, "health_check_interval": 2}
    # A lost message is sent again when its job's lease ends, so the broker need not keep a copy.
    options["ack_emulation"] = False
    if sentinel := SentinelUrl.parse(url):
        url = ";".join(sentinel.format_url("sentinel", address) for address in sentinel.addresses)
        options |= {"master_name": sentinel.service, "sentinel_kwargs": {**timeouts, "password": sentinel.password}}
    return {
        "broker_url": url,
        "broker_transport_options": options,
        "broker_channel_error_retry": True,
        "worker_cancel_long_running_tasks_on_connection_loss": True,
        "worker_consumer": f"{__name__}:FastRetryConsumer",
    }


class FastRetryConsumer(Consumer):  # type: ignore[misc]
    """Reconnects at a fixed short interval. Celery's consumer backs off to 30 seconds, which would delay AI turns."""

    def ensure_connected(self, conn: Any) -> Any:
        failure_count = 0

        def log_failure(error: Exception, _interval: float) -> None:
            nonlocal failure_count
            if failure_count % 240 == 0:
                logger.warning("worker can't reach the broker", cause=str(error))
            failure_count += 1

        return conn.ensure_connection(log_failure, callback=maybe_shutdown, **_RETRY_OPTIONS)
