"""Problem details for the requests that gunicorn can't parse, which never reach the application."""

from http import HTTPStatus
from socket import socket

from gunicorn import util
from msgspec import json

from sergeant.api import problems
from sergeant.api.errors import InternalError, MethodNotAllowedError, TooLargeError
from sergeant.errors import ValidationError
from sergeant.server import cors

_ERROR_TYPES = {405: MethodNotAllowedError, 414: TooLargeError, 431: TooLargeError, 500: InternalError}


def write_error(client: socket, status: int, reason: str, message: str) -> None:
    """Write an error response. It replaces gunicorn's function of this name, which writes HTML and has no hook."""
    title = HTTPStatus(status).phrase
    code = _ERROR_TYPES.get(status, ValidationError).code
    body = json.encode(problems.build_problem(status, code, f"{message or reason}."))
    headers = [("Connection", "close"), ("Content-Type", problems.MEDIA_TYPE), ("Content-Length", len(body))]
    head = "".join(f"{name}: {value}\r\n" for name, value in (*headers, *cors.RESPONSE_HEADERS))
    util.write_nonblock(client, f"HTTP/1.1 {status} {title}\r\n{head}\r\n".encode() + body)
