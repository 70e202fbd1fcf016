"""Declares an operation once, for both the router and the OpenAPI document."""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from inspect import signature
from typing import Any

from flask import Request, Response
from flask import request as request_proxy
from flask_smorest import Blueprint
from marshmallow import Schema

from sergeant.api import callers, inputs, operation_docs
from sergeant.api.addresses import get_client_address
from sergeant.api.callers import Access
from sergeant.api.responses import build_json_response, build_stream_response
from sergeant.api.schemas.base import OneOf
from sergeant.errors import NotFoundError, SergeantError, UnauthenticatedError
from sergeant.runtime import health, storage_limits
from sergeant.runtime.request_limits import RequestClass, RequestScope, current_request
from sergeant.storage.redis import database

type View = Callable[..., Any]

_LIST_COST = 8

_HEADER_PARSERS: dict[str, Callable[[Request], Any]] = {
    "idempotency_key": inputs.parse_idempotency_key,
    "last_event_id": lambda request: request.environ.get("HTTP_LAST_EVENT_ID") or None,
}


class Resource(Blueprint):  # type: ignore[misc]
    """A group of operations, which share a tag in the spec."""

    ARGUMENTS_PARSER = inputs.ArgumentsParser()

    def __init__(self, name: str, description: str) -> None:
        super().__init__(name, __name__, description=description)

    def operation(
        self,
        method: str,
        path: str,
        *,
        access: Access = "anyone",
        query: type[Schema] | None = None,
        body: type[Schema] | OneOf | None = None,
        body_example: object = None,
        parses_body: bool = False,
        reply: type[Schema] | OneOf | None = None,
        example: object = None,
        status: int = 200,
        streams: bool = False,
        is_move: bool = False,
        cost: int | None = None,
        stored_items: int | None = None,
        max_body_values: int = inputs.MAX_BODY_VALUES,
        errors: Sequence[type[SergeantError]] = (),
    ) -> Callable[[View], View]:
        """Route to the decorated view. Its name is the operation's id, and its docstring the summary and description.

        The view takes the path's variables, and whichever it names of `principal`, `query`, `body`, `idempotency_key`
        and `last_event_id`. flask-smorest parses `query` and `body`, except that a view that `parses_body` itself,
        as moves do for speed, gets unvalidated JSON of up to `max_body_values`. It returns the JSON of `reply`, a
        Stream of them if it `streams`, or a Response. `errors` are those beyond what its access and inputs imply.

        `cost` is the CPU of a typical call, in ordinary reads: 8 by default for a list, and otherwise 1. Large bodies
        and `iterate_in_slices` are charged on top. `stored_items` counts against the client's rate of storing: 1 by
        default for POST, PUT and PATCH. A DELETE is charged but never rejected. A move has neither rate limit, since no
        limit may cost a player their clock, and nor has an admin or an `open` operation.
        """
        request_class: RequestClass = "move" if is_move else "read" if method == "GET" else "write"
        if cost is None:
            cost = _LIST_COST if query is not None and "limit" in query().fields else 1
        if stored_items is None:
            stored_items = int(request_class == "write" and method != "DELETE")
        query_names = frozenset(field.data_key or name for name, field in query().fields.items()) if query else ()

        def register(view: View) -> View:
            parameters = signature(view).parameters
            takes_principal = "principal" in parameters
            parsers = {name: parser for name, parser in _HEADER_PARSERS.items() if name in parameters}
            # Decorators apply from the inside out: the query is parsed, then the body, then storage is charged.
            call_view = view
            if stored_items and access not in ("admin", "open"):
                call_view = _wrap_with_storage_limit(call_view, stored_items, force=method == "DELETE")
            if parses_body:
                parsers = {"body": partial(inputs.parse_json_body, max_values=max_body_values)} | parsers
            elif body is not None:
                call_view = self.arguments(body, location="json", arg_name="body")(call_view)
            if query is not None:
                call_view = self.arguments(query, location="query", arg_name="query")(call_view)

            def respond(request: Request, arguments: dict[str, Any]) -> Response:
                if request.environ.get("QUERY_STRING") and access != "open":
                    inputs.validate_query_names(request, query_names)
                for name, parse_argument in parsers.items():
                    arguments[name] = parse_argument(request)
                result = call_view(**arguments)
                if streams:
                    return build_stream_response(result)
                if isinstance(result, Response):
                    return result
                return Response(status=204) if result is None else build_json_response(result, status)

            def authorize_and_respond(arguments: dict[str, Any]) -> Response:
                request = request_proxy._get_current_object()  # type: ignore[attr-defined]
                principal = callers.authenticate_request(request, access)
                if takes_principal:
                    arguments["principal"] = principal
                if access == "open":
                    return respond(request, arguments)
                if body is not None and principal.role == "anonymous":
                    inputs.buffer_small_body(request)
                address = get_client_address(request.environ)
                if principal.role == "admin":
                    with RequestScope(address, None, "admin", cost), database.ignore_memory_limit():
                        return respond(request, arguments)
                with RequestScope(address, principal.player_id, request_class, cost):
                    return respond(request, arguments)

            def handle_request(**arguments: Any) -> Response:
                try:
                    return authorize_and_respond(arguments)
                except NotFoundError, UnauthenticatedError:
                    health.require_current_primaries()
                    raise

            handle_request.__doc__ = view.__doc__
            input_names = [*parsers, *(["query"] if access != "open" else []), *(["body"] if body else [])]
            docs = {
                "operationId": view.__name__,
                "security": operation_docs.SECURITY[access],
                **operation_docs.describe_request(query, body, body_example, input_names),
                "responses": {
                    **operation_docs.describe_success(reply, example, status, streams),
                    **operation_docs.describe_errors(errors, access, "<" in path, input_names),
                },
            }
            self.add_url_rule(path, view.__name__, self.doc(**docs)(handle_request), methods=[method])
            return view

        return register


def _wrap_with_storage_limit(view: View, count: int, *, force: bool) -> View:
    @wraps(view)
    def call_with_storage_limit(**arguments: Any) -> Any:
        scope = current_request.get()
        if scope and scope.request_class != "admin":
            storage_limits.consume_storage_permits(scope.address, scope.player_id, count, force=force)
        return view(**arguments)

    return call_with_storage_limit
