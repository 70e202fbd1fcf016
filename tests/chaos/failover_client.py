"""An HTTP client that retries each request on the next web server."""

import time
import uuid

import httpx

from tests.support.client import Client

_REQUEST_TIMEOUT_S = 5


class RunStoppedError(Exception):
    """The run's stop event is set."""


class FailoverClient:
    """A client of all the web servers at `urls`, for use by one thread."""

    def __init__(self, urls, stop_event, token=None, first_index=0):
        self._clients = [Client(url, token) for url in urls]
        self.stop_event = stop_event
        self._index = first_index

    @property
    def http_client(self):
        return self._clients[self._index % len(self._clients)]

    def switch_server(self):
        """Select the next web server. Raises RunStoppedError if `stop_event` is set."""
        if self.stop_event.is_set():
            raise RunStoppedError
        self._index += 1
        time.sleep(0.1)

    def request(self, method, path, body=None, **params):
        """Retry with one idempotency key, and return the first response that isn't a 503."""
        headers = {"Idempotency-Key": uuid.uuid4().hex}
        while True:
            try:
                response = self.http_client.request(
                    method, path, json=body, params=params, headers=headers, timeout=_REQUEST_TIMEOUT_S
                )
                if response.status_code != 503:
                    assert response.status_code < 500, f"{method} {path}: {response.text}"
                    return response
            except httpx.TransportError:
                pass
            self.switch_server()

    def request_json(self, method, path, body=None, **params):
        """Like `request`, but assert success and return the JSON body."""
        response = self.request(method, path, body, **params)
        assert response.is_success, f"{method} {path}: {response.text}"
        return response.json() if response.content else None

    def close(self):
        for client in self._clients:
            client.close()
