"""HTTP requests to a server, with timeouts and the retries that the API documents."""

import logging
import random
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, Self
from urllib.parse import quote, urlencode

import msgspec
import urllib3

log = logging.getLogger(__name__)

RESPONSE_TIMEOUT_S = 3.0
"""The initial time allowed for a response, beyond a long poll's `wait`. A silent connection is replaced after it."""
MAX_RESPONSE_TIMEOUT_S = 30.0

_CONNECT_TIMEOUT_S = 3.0
_STREAM_TIMEOUT_S = 600.0
_MAX_BACKOFF_S = 2.0
_CHUNK_SIZE = 2**16
_PAGE_SIZE = 100
_RETRYABLE_STATUSES = {HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600)}
_WRONG_SERVER_HINT = "Is that the address of a Sergeant server?"


class ServerError(Exception):
    """A request failed. `code` is the API's, `unreachable` if there was no response, or `unknown`."""

    def __init__(self, code: str, detail: str, is_retryable: bool = False, retry_after_s: int = 0) -> None:
        super().__init__(code, detail, is_retryable, retry_after_s)
        self.code = code
        self.detail = detail
        self.is_retryable = is_retryable
        """Whether the same request may succeed later."""
        self.retry_after_s = retry_after_s

    def __str__(self) -> str:
        return self.detail


class Connection:
    """Requests to the server at `url`, each retried for up to `retry_timeout_s`. Use one in each thread."""

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        retry_timeout_s: float = 0,
        response_timeout_s: float = MAX_RESPONSE_TIMEOUT_S,
    ) -> None:
        url = url.strip().rstrip("/").removesuffix("/v1")
        self.url = url if "://" in url else f"http://{url}"
        self.token = token
        self.retry_timeout_s = retry_timeout_s
        self._min_response_timeout_s = self._response_timeout_s = response_timeout_s
        self._http = urllib3.PoolManager(retries=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the open sockets. A later request opens a new one."""
        self._http.clear()

    @contextmanager
    def disable_retries(self) -> Iterator[None]:
        """Within the block, send each request only once."""
        retry_timeout_s, self.retry_timeout_s = self.retry_timeout_s, 0
        try:
            yield
        finally:
            self.retry_timeout_s = retry_timeout_s

    def request_json(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        idempotency_key: str | None = None,
    ) -> Any:
        """Send any API request, without the `query` values that are None, and return its decoded response.

        After a network error, a 429 or a 5xx it is repeated with the same `idempotency_key`, which is random by
        default. Raises ServerError for any other failure, or once `retry_timeout_s` has passed.
        """
        content = self.request_bytes(method, path, body, query=query, idempotency_key=idempotency_key)
        try:
            return msgspec.json.decode(content) if content else None
        except msgspec.DecodeError:
            raise ServerError("unknown", f"The response from {self.url} isn't JSON. {_WRONG_SERVER_HINT}") from None

    def request_bytes(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        idempotency_key: str | None = None,
    ) -> bytes:
        """Like `request_json`, but return the response's body as it is."""
        return self._send_with_retries(method, path, body, query or {}, idempotency_key, is_streamed=False).data

    def iterate_items(self, path: str, query: Mapping[str, Any]) -> Iterator[Any]:
        """Yield every item of the paged list at `path`. Raises as `request_json` does."""
        cursor = None
        while True:
            page = self.request_json("GET", path, query={**query, "limit": _PAGE_SIZE, "cursor": cursor})
            yield from page["items"]
            if (cursor := page["next"]) is None:
                return

    def stream_records(self, player_id: str | None, query: Mapping[str, Any]) -> tuple[Iterator[bytes], int | None]:
        """Return the NDJSON chunks of one player's records, or of everyone's, and their estimated number.

        Raises ServerError, also from the iterator if the download is interrupted.
        """
        path = format_path("/v1/players/{}/records", player_id) if player_id else "/v1/admin/records"
        response = self._send_with_retries("GET", path, None, query, None, is_streamed=True)
        if response.headers.get("Content-Type") != "application/x-ndjson":
            response.close()
            raise ServerError("unknown", f"{self.url} answered with no records. {_WRONG_SERVER_HINT}")

        def iterate_chunks() -> Iterator[bytes]:
            try:
                yield from response.stream(_CHUNK_SIZE, decode_content=True)
            except urllib3.exceptions.HTTPError as error:
                raise ServerError("unreachable", f"The download was interrupted: {error}") from None
            finally:
                response.close()

        return iterate_chunks(), int(response.headers.get("X-Estimated-Count", 0)) or None

    def _send_with_retries(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None,
        query: Mapping[str, Any],
        idempotency_key: str | None,
        is_streamed: bool,
    ) -> urllib3.BaseHTTPResponse:
        headers = {"Content-Type": "application/json", "Accept-Encoding": "gzip"}
        if method == "POST":
            headers["Idempotency-Key"] = idempotency_key or uuid.uuid4().hex
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        query_text = urlencode({name: msgspec.to_builtins(value) for name, value in query.items() if value is not None})
        url = self.url + path + (f"?{query_text}" if query_text else "")
        content = None if body is None else msgspec.json.encode(body)
        wait_s = _STREAM_TIMEOUT_S if is_streamed else (body or {}).get("wait") or query.get("wait") or 0
        deadline, backoff_s, last_code = time.monotonic() + self.retry_timeout_s, 0.1, None
        while True:
            try:
                return self._send_once(method, url, content, headers, wait_s, is_streamed)
            except ServerError as error:
                delay_s = error.retry_after_s + _jitter.uniform(backoff_s / 2, backoff_s)
                if not error.is_retryable or time.monotonic() + delay_s > deadline:
                    raise
                if error.code != last_code:
                    log.warning("%s Trying again.", error)
                time.sleep(delay_s)
                backoff_s, last_code = min(2 * backoff_s, _MAX_BACKOFF_S), error.code

    def _send_once(
        self, method: str, url: str, content: bytes | None, headers: dict[str, str], wait_s: float, is_streamed: bool
    ) -> urllib3.BaseHTTPResponse:
        timeout = urllib3.Timeout(connect=_CONNECT_TIMEOUT_S, read=wait_s + self._response_timeout_s)
        started_at = time.monotonic()
        try:
            response = self._http.request(
                method, url, body=content, headers=headers, timeout=timeout, preload_content=not is_streamed
            )
            if response.status >= HTTPStatus.MULTIPLE_CHOICES:
                raise _parse_error(url, response)
        except urllib3.exceptions.LocationValueError:
            raise ServerError("unreachable", f"{self.url} isn't an http or https address.") from None
        except urllib3.exceptions.HTTPError as error:
            if isinstance(error, urllib3.exceptions.ReadTimeoutError):
                # The server may be slow rather than silent, and a fixed timeout would then never succeed.
                self._set_response_timeout(1.5 * self._response_timeout_s)
            raise ServerError("unreachable", f"No answer from {self.url}: {error.__cause__ or error}.", True) from None
        self._set_response_timeout(2 * (time.monotonic() - started_at - wait_s))
        return response

    def _set_response_timeout(self, timeout_s: float) -> None:
        self._response_timeout_s = max(self._min_response_timeout_s, min(timeout_s, MAX_RESPONSE_TIMEOUT_S))


# Not the global generator, whose sequence a seeded caller depends on.
_jitter = random.SystemRandom()


def format_path(template: str, *ids: str) -> str:
    """Return `template` with each `{}` replaced by one of `ids`, escaped as a single path segment."""
    return template.format(*(quote(item.strip(), safe="") for item in ids))


def _parse_error(url: str, response: urllib3.BaseHTTPResponse) -> ServerError:
    # A proxy in front of the server answers in its own format.
    problem = response.json() if response.headers.get("Content-Type") == "application/problem+json" else {}
    retry_after = response.headers.get("Retry-After", "")
    return ServerError(
        problem.get("code", "unknown"),
        problem.get("detail", f"{url} answered {response.status} {response.reason}."),
        response.status in _RETRYABLE_STATUSES,
        int(retry_after) if retry_after.isdecimal() else 0,
    )
