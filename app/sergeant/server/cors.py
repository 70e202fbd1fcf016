"""Open CORS. It is safe because there are no cookies: a page can only use a token that it was given."""

from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

RESPONSE_HEADERS = [
    ("Access-Control-Allow-Origin", "*"),
    ("Access-Control-Expose-Headers", "Retry-After, X-Request-Id"),
]
_PREFLIGHT_HEADERS = [
    *RESPONSE_HEADERS,
    ("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"),
    ("Access-Control-Allow-Headers", "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, *"),
    ("Access-Control-Max-Age", "86400"),
]


def wrap_with_cors(app: WSGIApplication) -> WSGIApplication:
    """Return `app` with CORS headers on every response, and preflight requests answered."""

    def handle_request(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
            start_response("204 No Content", _PREFLIGHT_HEADERS)
            return []

        def start_with_cors(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            return start_response(status, headers + RESPONSE_HEADERS, exc_info)

        return app(environ, start_with_cors)

    return handle_request
