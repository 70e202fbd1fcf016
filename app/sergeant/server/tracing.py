"""Each request's id, count and duration."""

import re
import secrets
from collections.abc import Iterable
from itertools import count
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import structlog

from sergeant import logs
from sergeant.runtime import metrics
from sergeant.runtime.request_limits import current_request
from sergeant.settings import get_settings

logger = structlog.get_logger()

_is_valid_request_id = re.compile(r"[A-Za-z0-9_.-]{1,64}").fullmatch
_MIN_LOG_INTERVAL_S = 0.1

_next_log_at = 0.0


def wrap_with_tracing(app: WSGIApplication) -> WSGIApplication:
    """Return `app` with request ids, counts and durations. A stream is timed to its first message."""
    prefix, request_numbers, logs_requests = secrets.token_hex(4), count(1), get_settings().log_level == "debug"
    slow_request_s = get_settings().slow_request_ms / 1000

    def handle_request(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = perf_counter()
        request_id = environ.get("HTTP_X_REQUEST_ID")
        if request_id is None or not _is_valid_request_id(request_id):
            request_id = f"{prefix}-{next(request_numbers)}"
        logs.request_id.set(request_id)
        current_request.set(None)

        def start_with_tracing(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            seconds = perf_counter() - started
            rule = environ["werkzeug.request"].url_rule
            operation = rule.endpoint if rule else "none"
            metrics.counters["requests", operation, status[:3]] += 1
            metrics.observe_duration("request", operation, seconds)
            if seconds >= slow_request_s:
                _log_slow_request(operation, status, seconds, slow_request_s)
            if logs_requests:
                logger.debug("request", operation=operation, status=int(status[:3]), ms=round(seconds * 1000, 1))
            return start_response(status, [*headers, ("X-Request-Id", request_id)], exc_info)

        return app(environ, start_with_tracing)

    return handle_request


def _log_slow_request(operation: str, status: str, seconds: float, slow_request_s: float) -> None:
    """Log the request if it was slow apart from any long poll's wait, at a bounded rate."""
    global _next_log_at
    scope = current_request.get()
    seconds -= scope.waited_s if scope else 0
    if seconds >= slow_request_s and perf_counter() >= _next_log_at:
        _next_log_at = perf_counter() + _MIN_LOG_INTERVAL_S
        logger.warning("slow request", operation=operation, status=int(status[:3]), ms=round(seconds * 1000))
