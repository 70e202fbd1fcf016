"""Logging: one JSON object per line on standard error, from this package and its libraries."""

import logging
import re
from contextvars import ContextVar
from typing import Any

import structlog
from structlog.typing import EventDict, Processor

from sergeant.settings import get_settings

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# Nothing logs these on purpose, but an exception's message or a mistaken URL may hold one.
_CARD = r"\b[2-9TJQKA][CDHS]\b"
_TABLE_SECRET = r"\b[0-9a-f]{64}\b"
_PLAYER_TOKEN = r"[a-z2-7]{12}\.[\w-]{43}"


def configure_logging(role: str) -> None:
    """Send this process's logs to standard error, labelled with `role`, with cards and secrets redacted."""
    admin_token = get_settings().admin_token
    secret_patterns = [_CARD, _TABLE_SECRET, _PLAYER_TOKEN] + ([re.escape(admin_token)] if admin_token else [])
    secret_pattern = re.compile("|".join(secret_patterns))

    def add_context_and_redact(_logger: Any, _method: str, entry: EventDict) -> EventDict:
        context = {"part": role} | ({"request_id": request_id.get()} if request_id.get() else {})
        return context | {
            name: secret_pattern.sub("***", value) if isinstance(value, str) else value for name, value in entry.items()
        }

    processors: list[Processor] = [
        structlog.stdlib.ProcessorFormatter.remove_processors_meta,
        structlog.processors.add_log_level,
        structlog.processors.format_exc_info,
        add_context_and_redact,
        structlog.processors.TimeStamper(fmt="iso", key="time"),
        structlog.processors.JSONRenderer(),
    ]
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processors=processors))
    level = logging.getLevelNamesMapping()[get_settings().log_level.upper()]
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.captureWarnings(True)
    own_logger = logging.getLogger("sergeant")
    own_logger.setLevel(level)
    structlog.configure(
        processors=[structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=lambda *_: own_logger,
        wrapper_class=structlog.make_filtering_bound_logger(level),
        cache_logger_on_first_use=True,
    )
