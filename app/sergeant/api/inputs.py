"""Parses a request's body, query and headers."""

from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Any, NoReturn, cast

import marshmallow
from flask import Request
from marshmallow import Schema
from msgspec import DecodeError, Raw, json
from webargs.flaskparser import FlaskParser

from sergeant.api.errors import MalformedJsonError, TooLargeError, UnsupportedMediaTypeError
from sergeant.errors import ValidationError
from sergeant.rules.value import Json
from sergeant.runtime.request_limits import BYTES_PER_COST_UNIT, charge_current_request

MAX_BODY_BYTES = 256 * 1024
MAX_BODY_VALUES = 100
"""The maximum number of array items and object members in a body, which bounds the cost of validating it."""
MAX_KEY_LENGTH = 255

_MAX_BUFFERED_BYTES = 16 * 1024
_MAX_FIELD_ERRORS = 10
_MAX_FIELD_NAME_LENGTH = 100
_MAX_SHALLOW_MEMBERS = 5000
_MAX_QUERY_PARAMETERS = 30
_decode_json = json.Decoder().decode
_check_syntax = json.Decoder(Raw).decode
_decode_members = json.Decoder(dict[str, Raw]).decode


def buffer_small_body(request: Request) -> None:
    """Receive a small body now, so that a slow sender doesn't later delay the other requests from its address."""
    environ = request.environ
    if 0 < (length := int(environ.get("CONTENT_LENGTH") or 0)) <= _MAX_BUFFERED_BYTES:
        with suppress(OSError):
            environ["wsgi.input"] = BytesIO(environ["wsgi.input"].read(length))


def parse_json_body(request: Request, max_values: int = MAX_BODY_VALUES) -> Json:
    """Return the body as a JSON object, or `{}` if it is empty.

    Raises TooLargeError, UnsupportedMediaTypeError, MalformedJsonError, or ValidationError if it isn't an object
    or has more than `max_values`.
    """
    environ = request.environ
    too_long = int(environ.get("CONTENT_LENGTH") or 0) > MAX_BODY_BYTES
    try:
        data = b"" if too_long else environ["wsgi.input"].read(MAX_BODY_BYTES + 1)
    except OSError:
        raise MalformedJsonError("The body was cut short or badly chunked.") from None
    if too_long or len(data) > MAX_BODY_BYTES:
        raise TooLargeError(f"The body is over {MAX_BODY_BYTES // 1024} KB. Send less at a time.")
    if not data:
        return {}
    if environ.get("CONTENT_TYPE") != "application/json" and not request.is_json:
        raise UnsupportedMediaTypeError("Send JSON, with the header `Content-Type: application/json`.")
    try:
        data = data.removeprefix(BOM_UTF8)
        if len(data) > 2 * max_values:
            charge_current_request(len(data) // BYTES_PER_COST_UNIT)
            _limit_value_count(data, max_values)
        body = _decode_json(data)
    except (DecodeError, UnicodeDecodeError) as error:
        raise MalformedJsonError(f"The body isn't valid UTF-8 JSON: {error}.") from None
    except RecursionError:
        raise MalformedJsonError("The body is nested too deeply.") from None
    if not isinstance(body, dict):
        raise ValidationError.from_field("body", "Must be a JSON object.")
    return body


def _limit_value_count(data: bytes, max_values: int) -> None:
    """Reject a body with too many values before any is decoded. Delimiters in a top-level string don't count."""
    if _count_delimiters(data) <= max_values:
        return
    message = f"Has too many values. The limit is {max_values:,} in one body."
    # Even a shallow decode is too slow for tens of thousands of members.
    if data.count(b":") > _MAX_SHALLOW_MEMBERS + max_values:
        raise ValidationError.from_field("body", message)
    if not data.lstrip().startswith(b"{"):
        _check_syntax(data)
        raise ValidationError.from_field("body", "Must be a JSON object.")
    members = _decode_members(data)
    if (value_count := len(members)) > max_values:
        raise ValidationError.from_field("body", message)
    for name, raw_value in members.items():
        value = bytes(raw_value)
        value_count += 0 if value.startswith(b'"') else _count_delimiters(value)
        if value_count > max_values:
            raise ValidationError.from_field(name[:_MAX_FIELD_NAME_LENGTH], message)


def _count_delimiters(data: bytes) -> int:
    return len(data) - len(data.translate(None, b",[{"))


def validate_query_names(request: Request, allowed_names: Collection[str]) -> None:
    """Raise ValidationError if a query parameter is repeated, or isn't one of `allowed_names`."""
    if request.query_string.count(b"&") >= _MAX_QUERY_PARAMETERS:
        raise ValidationError.from_field("query", "Has too many parameters.")
    for name, values in request.args.lists():
        if name not in allowed_names:
            allowed = ", ".join(sorted(allowed_names)) or "none"
            raise ValidationError.from_field(name, f"Unknown query parameter. This operation takes: {allowed}.")
        if len(values) > 1:
            raise ValidationError.from_field(name, "Must be given only once.")


class ArgumentsParser(FlaskParser):
    """flask-smorest's parser, with this API's body limits and errors. Each schema decides about unknown fields."""

    DEFAULT_UNKNOWN_BY_LOCATION = {}  # noqa: RUF012 - the base class declares it

    def load_json(self, req: Request, schema: Schema) -> Json:
        return parse_json_body(req)

    def handle_error(self, error: marshmallow.ValidationError, *_: Any, **__: Any) -> NoReturn:
        (messages,) = cast("Json", error.messages).values()  # webargs nests them under the location.
        raise _convert_messages(messages) from None


def validate_input(schema: Schema, data: Json) -> Any:
    """Return `data` as `schema` loads it. Raises ValidationError."""
    try:
        return schema.load(data)
    except marshmallow.ValidationError as error:
        raise _convert_messages(error.messages) from None


def _convert_messages(messages: Any) -> ValidationError:
    return ValidationError(dict(islice(_flatten_errors(messages, ""), _MAX_FIELD_ERRORS)))


def parse_idempotency_key(request: Request) -> str | None:
    """Return the Idempotency-Key header, or None. Raises ValidationError if it is too long."""
    key: str | None = request.environ.get("HTTP_IDEMPOTENCY_KEY")
    if key and len(key) > MAX_KEY_LENGTH:
        raise ValidationError.from_field("Idempotency-Key", f"Must be at most {MAX_KEY_LENGTH} characters.")
    return key or None


def parse_last_event_id(last_event_id: str) -> int:
    """Return a Last-Event-ID as a sequence number. Raises ValidationError if it isn't one."""
    if not last_event_id.isdecimal() or len(last_event_id) > 15:
        raise ValidationError.from_field("Last-Event-ID", "Must be the `id` of a message from this stream.")
    return int(last_event_id)


def _flatten_errors(messages: Any, path: str) -> Iterator[tuple[str, list[str]]]:
    """Flatten marshmallow's nested messages to paths such as `clock.initial_s`."""
    if not isinstance(messages, dict):
        yield path[:_MAX_FIELD_NAME_LENGTH] or "body", messages
        return
    for name, nested in messages.items():
        yield from _flatten_errors(nested, path if name == "_schema" else f"{path}.{name}" if path else str(name))
