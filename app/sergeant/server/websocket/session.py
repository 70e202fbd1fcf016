"""Serves one socket's requests, in order. Only a move is answered after later requests have begun."""

import socket
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any
from wsgiref.types import WSGIEnvironment

import gevent
from gevent.lock import Semaphore
from websockets.frames import CloseCode, Frame, Opcode

from sergeant.api import callers, inputs
from sergeant.api.errors import ERROR_SPECS, UnsupportedMediaTypeError
from sergeant.errors import (
    NotFoundError,
    RateLimitedError,
    SergeantError,
    UnauthenticatedError,
    UnavailableError,
    ValidationError,
)
from sergeant.features.tables.routes.play import parse_turn_action
from sergeant.features.tables.service import commits, moves
from sergeant.identity import presence, token_uses
from sergeant.identity.principals import ANONYMOUS, PlayerPrincipal
from sergeant.identity.sanctions import BannedError
from sergeant.realtime import stream_limits
from sergeant.realtime.streams import RETRY_DELAY_S
from sergeant.rules.table import TurnAction
from sergeant.rules.value import Json
from sergeant.runtime import health, metrics
from sergeant.runtime.client_queues import ClientQueues
from sergeant.runtime.request_limits import MAX_CONCURRENT_COST, RequestScope
from sergeant.server.connections import Connection
from sergeant.server.websocket import channels, messages
from sergeant.server.websocket.caller import Caller
from sergeant.server.websocket.messages import RequestId
from sergeant.server.websocket.subscriptions import Subscription
from sergeant.server.websocket.transport import Transport
from sergeant.storage.redis import pubsub
from sergeant.storage.redis.database import StorageUnavailableError

MAX_PENDING_MOVES = 100
"""For each player. A socket isn't read while its player has this many."""

_MAX_CONCURRENT_READS = 4
_SUBSCRIBE_COST = 8
"""As for a list, since the first update may have hundreds of events."""
_PAUSE_S = 0.0005
_SHUTDOWN_POLL_S = 0.02

_ACT_FIELDS = frozenset(messages.ActSchema().fields)
_SCHEMAS = {
    "authenticate": messages.AuthenticateSchema(),
    "unsubscribe": messages.UnsubscribeSchema(),
    "ping": messages.PingSchema(),
    "act": messages.ActSchema(),
}

_pending_moves = ClientQueues(MAX_PENDING_MOVES)


class Session:
    """The state of one socket, whose handshake had `environ`. Until it authenticates or subscribes, it is evictable."""

    __slots__ = (
        "_connection",
        "_fragments",
        "_is_binary",
        "_is_verifying",
        "_pending_move_count",
        "_refusal_count",
        "_source",
        "caller",
        "read_permits",
        "subscriptions",
        "transport",
    )

    def __init__(self, client: socket.socket, connection: Connection, environ: WSGIEnvironment) -> None:
        self._connection, self._source = connection, callers.get_request_source(environ)
        self._fragments: bytearray | None = None
        self._is_binary = self._is_verifying = False
        self._pending_move_count = self._refusal_count = 0
        self.caller = Caller(ANONYMOUS, self._handle_caller_change)
        self.subscriptions: dict[str, Subscription] = {}
        self.read_permits = Semaphore(_MAX_CONCURRENT_READS)
        """Bounds the updates that are being read when the send buffer fills."""
        self.transport = Transport(client, self._mark_active)

    def serve(self, data: bytes, authorization: str | None) -> None:
        """Answer requests until the connection ends. `data` followed the handshake, and may have `authorization`."""
        try:
            with self.caller:
                if authorization:
                    self._run_request("authenticate", None, {}, partial(self._authenticate_header, authorization))
                if pubsub.is_closing():
                    self._handle_caller_change()
                for frame in self.transport.iterate_frames(data):
                    while self._refusal_count:
                        self._refusal_count -= 1
                        self._pause()
                    if frame.opcode is Opcode.TEXT and frame.fin:
                        self._handle_message(frame.data)
                    else:
                        self._handle_other_frame(frame)
        finally:
            self.transport.abort()
            self.caller.__exit__()
            for subscription in list(self.subscriptions.values()):
                subscription.close()
            if self._connection.is_stream:
                stream_limits.release_stream(self._source.address, self.caller.principal.player_id)

    def send_error(self, error: Exception, request_id: RequestId, **subject: str) -> None:
        """Send `error`, and close the connection if it shows that the caller's token is no longer valid."""
        is_revoked = isinstance(error, UnauthenticatedError | BannedError) and not self.caller.is_verified
        error = messages.convert_error(error)
        self.transport.send_text(messages.encode_error(error, request_id, **({} if is_revoked else subject)))
        if is_revoked:
            self.transport.close(CloseCode.POLICY_VIOLATION, error.code)

    def _handle_other_frame(self, frame: Frame) -> None:
        if frame.opcode is Opcode.PONG and self.transport.is_pong_expected:
            self.transport.is_pong_expected = False
            return
        self._pause()
        if frame.opcode in (Opcode.TEXT, Opcode.BINARY):
            self._fragments, self._is_binary = bytearray(), frame.opcode is Opcode.BINARY
        elif frame.opcode is not Opcode.CONT:
            return
        assert self._fragments is not None
        self._fragments += frame.data
        if frame.fin:
            data, self._fragments = self._fragments, None
            if self._is_binary:
                self.send_error(UnsupportedMediaTypeError("Send JSON as a text message, not a binary one."), None)
            else:
                self._handle_message(data)

    def _handle_message(self, data: Any) -> None:
        request_id, request = None, {}
        try:
            request = messages.parse_request(data)
            request_id, request_type = messages.parse_request_id(request), request.get("type")
            if request_type == "act":
                self._submit_action(request, request_id)
                return
            if not isinstance(request_type, str) or request_type not in _HANDLERS:
                raise ValidationError.from_field("type", f"Must be one of: act, {', '.join(_HANDLERS)}.")
        except Exception as error:
            table_id = request.get("table")
            self.send_error(error, request_id, **({"table": table_id} if isinstance(table_id, str) else {}))
            self._pause()
            return
        name = request.get("channel") if request_type == "subscribe" else None
        subject = {"channel": name} if isinstance(name, str) else {}
        self._run_request(request_type, request_id, subject, partial(_HANDLERS[request_type], self, request))

    def _run_request(
        self, request_type: str, request_id: RequestId, subject: dict[str, str], handle: Callable[[], bool]
    ) -> None:
        """Call `handle`, and send its error, or `ok` if it returns True."""
        started_at, failure = perf_counter(), None
        try:
            try:
                if handle():
                    self.transport.send_text(messages.encode_ok(request_id))
            except NotFoundError, UnauthenticatedError:
                health.require_current_primaries()
                raise
        except Exception as error:
            failure = messages.convert_error(error)
            self.send_error(failure, request_id, **subject)
        _record_request(f"socket.{request_type}", failure, started_at)
        if failure or request_type in ("ping", "unsubscribe"):
            self._pause()

    def _pause(self) -> None:
        """Charge a read for a frame that may have needed no I/O, and let other clients run before the next."""
        scope = RequestScope(self._source.address, self.caller.principal.player_id, "read")
        try:
            with scope:
                gevent.sleep(_PAUSE_S)
        except RateLimitedError:
            gevent.sleep(_PAUSE_S * MAX_CONCURRENT_COST)

    def _authenticate(self, request: Json) -> bool:
        self._authenticate_header(f"Bearer {inputs.validate_input(_SCHEMAS['authenticate'], request)['token']}")
        return True

    def _authenticate_header(self, authorization: str) -> bool:
        if self.subscriptions or self.caller.principal.role == "player":
            message = "`authenticate` comes once, before any subscription. Open another socket to change player."
            raise ValidationError.from_field("type", message)
        principal = callers.authenticate_header(authorization, "player", self._source)
        address, caller = self._source.address, Caller(principal, self._handle_caller_change)
        with RequestScope(address, principal.player_id, "read"):
            caller.__enter__()
            try:
                # The token may have been revoked before the subscription began.
                caller.verify_token()
                self._release_stream()
                stream_limits.acquire_stream(address, principal.player_id)
            except BaseException:
                caller.__exit__()
                raise
        self.caller.__exit__()
        self.caller, self._connection.is_stream = caller, True
        return False

    def _release_stream(self) -> None:
        if self._connection.is_stream:
            self._connection.is_stream = False
            stream_limits.release_stream(self._source.address, None)

    def _subscribe(self, request: Json) -> bool:
        address, principal, name = self._source.address, self.caller.principal, request.get("channel")
        if isinstance(name, str) and name in self.subscriptions:
            self.subscriptions[name].close()
        with RequestScope(address, principal.player_id, "read", _SUBSCRIBE_COST) as scope:
            self.caller.verify_token()
            stream = channels.create_stream(principal, request)
            if not self._connection.is_stream:
                stream_limits.acquire_stream(address, None)
                self._connection.is_stream = True
            Subscription(self, request["channel"], stream, scope).open(request.get("id"))
        return False

    def _unsubscribe(self, request: Json) -> bool:
        if subscription := self.subscriptions.get(inputs.validate_input(_SCHEMAS["unsubscribe"], request)["channel"]):
            subscription.close()
        return True

    def _ping(self, request: Json) -> bool:
        inputs.validate_input(_SCHEMAS["ping"], request)
        return True

    def _submit_action(self, request: Json, request_id: RequestId) -> None:
        started_at, principal = perf_counter(), channels.require_player(self.caller.principal)
        table_id = request.get("table")
        if type(table_id) is not str or "action" not in request or not _ACT_FIELDS.issuperset(request):
            inputs.validate_input(_SCHEMAS["act"], request)
        turn_action = parse_turn_action(request["action"], ("turn",))
        if pubsub.is_closing():
            raise UnavailableError("The server is stopping. Connect again, and send the same request.")
        if not self.caller.is_verified:
            self.caller.verify_token()
        _pending_moves.acquire(principal.player.id, 1)
        self._pending_move_count += 1
        move = principal, request["table"], turn_action
        moves.submit_action_async(*move, partial(self._answer_move, move, request_id, started_at))

    def _answer_move(
        self, move: tuple[PlayerPrincipal, str, TurnAction], request_id: RequestId, started_at: float, result: object
    ) -> None:
        if isinstance(result, commits.TableNotLiveError):
            gevent.spawn(self._answer_archived_move, move, request_id, started_at)
            return
        _pending_moves.release(move[0].player.id, 1)
        self._pending_move_count -= 1
        failure = None
        if isinstance(result, Exception):
            if (failure := messages.convert_error(result)) is not result:
                health.report_failed_move()
            self.send_error(failure, request_id, table=move[1])
            # A refusal that is the client's fault is charged as a read, before its next frame.
            self._refusal_count += ERROR_SPECS[failure.code].status < 500
        elif request_id is not None:
            self.transport.send_text(messages.encode_ok(request_id))
        _record_request("socket.act", failure, started_at)

    def _answer_archived_move(
        self, move: tuple[PlayerPrincipal, str, TurnAction], request_id: RequestId, started_at: float
    ) -> None:
        result = None
        try:
            with RequestScope(self._source.address, move[0].player.id, "move"):
                health.require_current_primaries()
                moves.submit_action(*move)
        except Exception as error:
            result = messages.convert_error(error)
        self._answer_move(move, request_id, started_at, result)

    def _handle_caller_change(self) -> None:
        """Close the connection if the token is no longer valid, or once the moves are answered at shutdown."""
        if self._is_verifying:
            return
        self._is_verifying = True
        while self.transport.is_open and not (self.caller.is_verified or pubsub.is_closing()):
            try:
                self.caller.verify_token()
            except StorageUnavailableError:
                gevent.sleep(RETRY_DELAY_S)
            except Exception as error:
                self.send_error(error, None)
                self.transport.close(CloseCode.INTERNAL_ERROR, "")
        self._is_verifying = False
        if pubsub.is_closing():
            while self._pending_move_count:
                gevent.sleep(_SHUTDOWN_POLL_S)
            self.transport.close(CloseCode.GOING_AWAY, "The server is stopping. Connect again.")
        if not self.transport.is_open:
            self.caller.__exit__()  # A verification that was in progress may have subscribed again.

    def _mark_active(self) -> None:
        principal = self.caller.principal
        if principal.role == "player":
            presence.mark_active(principal.player.id)
            if principal.digest not in token_uses.reported_digests:
                token_uses.mark_used(principal.player.id, principal.digest, self._source)


_HANDLERS: dict[str, Callable[[Session, Json], bool]] = {
    "authenticate": Session._authenticate,
    "subscribe": Session._subscribe,
    "unsubscribe": Session._unsubscribe,
    "ping": Session._ping,
}


def _record_request(operation: str, error: SergeantError | None, started_at: float) -> None:
    metrics.counters["requests", operation, str(ERROR_SPECS[error.code].status) if error else "200"] += 1
    metrics.observe_duration("request", operation, perf_counter() - started_at)
