"""The parts of an operation's entry in the spec."""

from collections.abc import Collection, Container, Sequence
from http import HTTPStatus
from typing import Any

from marshmallow import Schema

from sergeant.api import inputs, problems
from sergeant.api.callers import Access
from sergeant.api.errors import ERROR_SPECS, MalformedJsonError, TooLargeError, UnsupportedMediaTypeError
from sergeant.api.schemas.base import OneOf, ProblemSchema
from sergeant.errors import (
    ForbiddenError,
    NotFoundError,
    RateLimitedError,
    SergeantError,
    UnauthenticatedError,
    UnavailableError,
    ValidationError,
)
from sergeant.identity.sanctions import BannedError
from sergeant.rules.value import Json

SECURITY: dict[Access, list[Json]] = {
    "open": [],
    "anyone": [{}, {"player": []}],
    "player": [{"player": []}],
    "admin": [{"admin": []}],
}

_HEADERS = {
    "idempotency_key": {
        "name": "Idempotency-Key",
        "description": "Any text of your own. Sending the request again with the same key does it only once.",
        "schema": {"type": "string", "maxLength": inputs.MAX_KEY_LENGTH},
    },
    "last_event_id": {
        "name": "Last-Event-ID",
        "description": "The `id` of the last message received, to resume from.",
        "schema": {"type": "string"},
    },
}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
_RETRYABLE_STATUSES = (429, 503)
_BODY_ERRORS: list[type[SergeantError]] = [MalformedJsonError, TooLargeError, UnsupportedMediaTypeError]
_ACCESS_ERRORS: dict[Access, list[type[SergeantError]]] = {
    "open": [],
    "anyone": [UnauthenticatedError, BannedError],
    "player": [UnauthenticatedError, BannedError, ForbiddenError],
    "admin": [UnauthenticatedError, BannedError, ForbiddenError],
}


def describe_request(
    query: type[Schema] | None, body: type[Schema] | OneOf | None, example: object, arguments: Container[str]
) -> Json:
    """Return an operation's `parameters` and `requestBody`. `arguments` names the headers that it reads."""
    docs: Json = {}
    parameters: list[Json] = [{"in": "query", "schema": query}] if query else []
    parameters += [{"in": "header", **header} for name, header in _HEADERS.items() if name in arguments]
    if parameters:
        docs["parameters"] = parameters
    if body is not None:
        required = isinstance(body, OneOf) or any(field.required for field in body().fields.values())
        docs["requestBody"] = {"required": required, "content": {"application/json": _describe_content(body, example)}}
    return docs


def describe_success(reply: type[Schema] | OneOf | None, example: object, status: int, streams: bool) -> Json:
    """Return an operation's successful responses, by status."""
    if reply is None:
        return {"204": {"description": "Done."}}
    if streams:
        # OpenAPI 3.1 has no schema for an event. Generated clients yield the parsed `data` as the union of these
        # responses' types, so the empty stream of a 204 needs the type too.
        descriptions = {
            "200": "Server-sent events. The schema describes the JSON in each event's `data`.",
            "204": "An empty stream: there is nothing more to send, and never will be.",
        }
        return {
            code: {"description": description, "content": {"text/event-stream": _describe_content(reply, example)}}
            for code, description in descriptions.items()
        }
    content = {"application/json": _describe_content(reply, example)}
    return {str(status): {"description": HTTPStatus(status).phrase, "content": content}}


def describe_errors(
    declared: Sequence[type[SergeantError]], access: Access, has_path_variables: bool, arguments: Collection[str]
) -> Json:
    """Return the error responses of an operation: those `declared`, and those that its access and inputs imply."""
    error_types: set[type[SergeantError]] = {*declared, *_ACCESS_ERRORS[access], RateLimitedError, UnavailableError}
    if has_path_variables:
        error_types.add(NotFoundError)
    if arguments:
        error_types.add(ValidationError)
    if "body" in arguments:
        error_types.update(_BODY_ERRORS)

    codes = {error_type.code for error_type in error_types}
    by_status: dict[int, dict[str, str]] = {}
    for code, (status, description) in ERROR_SPECS.items():
        if code in codes:
            by_status.setdefault(status, {})[code] = description
    if has_path_variables or "query" in arguments:
        by_status[HTTPStatus.REQUEST_URI_TOO_LONG.value] = {TooLargeError.code: "The URL is longer than 4 KB."}
    return {str(status): _describe_error(status, descriptions) for status, descriptions in sorted(by_status.items())}


def _describe_error(status: int, descriptions: dict[str, str]) -> Json:
    example = problems.build_problem(status, *next(iter(descriptions.items())))
    return {
        "description": "\n".join(f"- `{code}`: {description}" for code, description in descriptions.items()),
        **({"headers": _RETRY_AFTER} if status in _RETRYABLE_STATUSES else {}),
        "content": {problems.MEDIA_TYPE: _describe_content(ProblemSchema, example)},
    }


def _describe_content(schema: type[Schema] | OneOf, example: object) -> dict[str, Any]:
    if isinstance(schema, OneOf) and schema.examples:
        examples = {name: {"value": value} for name, value in schema.examples.items()}
        return {"schema": schema.reference, "examples": examples}
    return {"schema": schema.reference if isinstance(schema, OneOf) else schema, "example": example}
