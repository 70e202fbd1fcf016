"""The schemas of the socket's messages, and the functions that parse and encode them."""

import structlog
from marshmallow import fields
from msgspec import DecodeError, json

from sergeant.api.errors import InternalError, MalformedJsonError, TooLargeError
from sergeant.api.problems import serialize_problem
from sergeant.api.schemas.base import (
    BodySchema,
    ResponseSchema,
    build_metadata,
    define_integer,
    define_string,
    define_tag,
)
from sergeant.errors import RetryableError, SergeantError, ValidationError
from sergeant.rules.value import Json

type RequestId = str | int | None

MAX_MESSAGE_BYTES = 2048
MAX_ID_LENGTH = 100

encode_json = json.Encoder().encode

logger = structlog.get_logger()
_decode_json = json.Decoder().decode


def define_request_id(description: str, **metadata: object) -> fields.Raw:
    """Return the field of a request's `id`, which `parse_request_id` validates."""
    schema = build_metadata(description, type=["string", "integer"], maxLength=MAX_ID_LENGTH, **metadata)
    return fields.Raw(allow_none=True, metadata=schema)


class RequestSchema(BodySchema):
    id = define_request_id("Any value of yours, which the reply repeats.")


class AuthenticateSchema(RequestSchema):
    """Act and watch as a player. Send it before any subscription, and wait for its `ok`."""

    type = define_tag("authenticate")
    token = define_string(required=True)


class UnsubscribeSchema(RequestSchema):
    """End a subscription. It gets `ok` even if there is none, and no update follows that."""

    type = define_tag("unsubscribe")
    channel = define_string(required=True)


class ActSchema(RequestSchema):
    """Answer my turn. With an `id`, it gets `ok` once it is durable. Without one, only a refusal is answered."""

    type = define_tag("act")
    table = define_string("The table's id.", required=True)
    action = fields.Raw(required=True)


class PingSchema(RequestSchema):
    """Check that the connection is alive. It gets `ok`."""

    type = define_tag("ping")


class OkSchema(ResponseSchema):
    """A request succeeded."""

    type = define_tag("ok")
    id = define_request_id("The request's, if it had one.", omitted=True)


class ErrorSchema(ResponseSchema):
    """A request was refused, a subscription has failed, or the token is no longer valid."""

    type = define_tag("error")
    id = define_request_id("The request's, or null.")
    problem = fields.Raw()
    channel = fields.String(metadata=build_metadata("The channel, which is now unsubscribed.", omitted=True))
    table = fields.String(metadata=build_metadata("The table of a refused `act`.", omitted=True))
    retry_after_s = define_integer("With `rate_limited` and `unavailable`: HTTP's `Retry-After`.")
    retry_after_s.metadata["omitted"] = True  # type: ignore[index]


def parse_request(data: bytes) -> Json:
    """Return a message as a JSON object. Raises TooLargeError, MalformedJsonError or ValidationError."""
    if len(data) > MAX_MESSAGE_BYTES:
        raise TooLargeError(f"The message is over {MAX_MESSAGE_BYTES:,} bytes. Send one request in each message.")
    try:
        request = _decode_json(data)
    except (DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise MalformedJsonError(f"The message isn't valid UTF-8 JSON: {error}.") from None
    if not isinstance(request, dict):
        raise ValidationError.from_field("message", "Must be a JSON object.")
    return request


def parse_request_id(request: Json) -> RequestId:
    """Return the request's `id`, or None. Raises ValidationError."""
    request_id = request.get("id")
    if request_id is None or type(request_id) is int or (type(request_id) is str and len(request_id) <= MAX_ID_LENGTH):
        return request_id
    raise ValidationError.from_field("id", f"Must be an integer, or a string of at most {MAX_ID_LENGTH} characters.")


def encode_ok(request_id: RequestId) -> bytes:
    """Return the `ok` message for a request."""
    return b'{"type":"ok"}' if request_id is None else b'{"type":"ok","id":%b}' % encode_json(request_id)


def encode_error(error: SergeantError, request_id: RequestId, **subject: str) -> bytes:
    """Return the `error` message for a request. `subject` is its `channel` or `table`."""
    message: Json = {"type": "error", "id": request_id, **subject, "problem": serialize_problem(error)}
    if isinstance(error, RetryableError):
        message["retry_after_s"] = error.retry_after_s
    return encode_json(message)


def convert_error(error: Exception) -> SergeantError:
    """Return `error` if a client may see it. Otherwise log it, and return an InternalError."""
    if isinstance(error, SergeantError):
        return error
    logger.error("request failed", path="/v1/socket", exc_info=error)
    return InternalError("The server failed to handle this. Please tell its admin.")
