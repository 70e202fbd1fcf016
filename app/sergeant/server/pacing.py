"""Bounds the responses that one client gets in one iteration of the event loop.

A request that does no I/O, such as a 404 or a static file, is never in progress beside another, so `request_limits`
can't queue it. Without this, a loop on hundreds of connections would make every iteration slow for everyone.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from sergeant.api.addresses import get_client_address
from sergeant.runtime.client_queues import ClientQueues
from sergeant.runtime.request_limits import current_request

MAX_RESPONSES_PER_ITERATION = 16

_PAUSE_S = 0.0005


def wrap_with_pacing(app: WSGIApplication, get_loop_iteration: Callable[[], int]) -> WSGIApplication:
    """Return `app`, with a client's further responses held back until later iterations. Moves are never held."""
    queues, response_counts, counted_iteration = ClientQueues(MAX_RESPONSES_PER_ITERATION), Counter[str](), -1

    def handle_request(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        nonlocal counted_iteration
        response, scope = app(environ, start_response), current_request.get()
        if scope and scope.request_class in ("move", "admin"):
            return response
        if (iteration := get_loop_iteration()) != counted_iteration:
            response_counts.clear()
            counted_iteration = iteration
        client_id = (scope and scope.player_id) or get_client_address(environ)
        response_counts[client_id] += 1
        if response_counts[client_id] > MAX_RESPONSES_PER_ITERATION or client_id in queues:
            queues.acquire(client_id, 1)
            time.sleep(_PAUSE_S)
            queues.release(client_id, 1)
        return response

    return handle_request
