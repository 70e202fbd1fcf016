"""Converts every error to RFC 9457 problem details."""

from http import HTTPStatus
from time import monotonic
from typing import NotRequired, TypedDict

import structlog
from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from sergeant.api.errors import ERROR_SPECS, InternalError, MethodNotAllowedError
from sergeant.api.responses import build_json_response
from sergeant.errors import (
    NotFoundError,
    RetryableError,
    SergeantError,
    UnauthenticatedError,
    UnavailableError,
    ValidationError,
)
from sergeant.identity.sanctions import SanctionError, SanctionView, serialize_sanction
from sergeant.storage.sql.engine import ArchiveUnavailableError

MEDIA_TYPE = "application/problem+json"

_LOG_INTERVAL_S = 10

logger = structlog.get_logger()
_next_log_at = 0.0


class Problem(TypedDict):
    type: str
    title: str
    status: int
    code: str
    detail: str
    fields: NotRequired[dict[str, list[str]]]
    sanction: NotRequired[SanctionView | None]
    subsystem: NotRequired[str]


def build_problem(status: int, code: str, detail: str) -> Problem:
    """Return the problem details for an HTTP `status` and an API error `code`."""
    return {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}


def serialize_problem(error: SergeantError) -> Problem:
    """Return the problem details of `error`, with any invalid fields, sanction or unavailable subsystem."""
    problem = build_problem(ERROR_SPECS[error.code].status, error.code, error.detail)
    if isinstance(error, SanctionError):
        problem["sanction"] = serialize_sanction(error.sanction)
    if isinstance(error, ArchiveUnavailableError):
        problem["subsystem"] = "archive"
    return problem | {"fields": error.fields} if isinstance(error, ValidationError) else problem


def register_error_handlers(app: Flask) -> None:
    """Make `app` answer every exception with problem details."""
    app.register_error_handler(SergeantError, _handle_error)
    app.register_error_handler(HTTPException, _handle_http_error)
    app.register_error_handler(Exception, _handle_unexpected_error)


def _handle_error(error: SergeantError) -> Response:
    global _next_log_at
    if isinstance(error, UnavailableError) and error.__cause__ and monotonic() >= _next_log_at:
        _next_log_at = monotonic() + _LOG_INTERVAL_S
        logger.warning("requests are getting 503", cause=str(error.__cause__))
    problem = serialize_problem(error)
    response = build_json_response(problem, problem["status"], MEDIA_TYPE)
    if isinstance(error, RetryableError):
        response.headers["Retry-After"] = str(error.retry_after_s)
    elif isinstance(error, UnauthenticatedError):
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _handle_http_error(error: HTTPException) -> Response:
    if isinstance(error, NotFound):
        return _handle_error(NotFoundError("There is nothing at this path. See /docs."))
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = _handle_error(MethodNotAllowedError(f"This path takes {allowed}."))
        response.headers["Allow"] = allowed
        return response
    if error.code is None or error.code >= 500:
        return _handle_unexpected_error(error)
    problem = build_problem(error.code, ValidationError.code, error.description or error.name)
    return build_json_response(problem, error.code, MEDIA_TYPE)


def _handle_unexpected_error(error: Exception) -> Response:
    logger.error("request failed", method=request.method, path=request.path, exc_info=error)
    return _handle_error(InternalError("The server failed to handle this. Please tell its admin."))
