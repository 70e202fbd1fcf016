"""Authenticates requests."""

from hmac import compare_digest
from typing import Literal
from wsgiref.types import WSGIEnvironment

from flask import Request
from flask import request as current_request

from sergeant.api.addresses import get_client_address
from sergeant.errors import ForbiddenError, SergeantError, UnauthenticatedError, UnavailableError
from sergeant.identity import authentication, token_uses
from sergeant.identity.principals import ADMIN, ANONYMOUS, Principal
from sergeant.identity.token_uses import RequestSource
from sergeant.runtime import admission
from sergeant.runtime.rate_limits import RateLimit
from sergeant.runtime.request_limits import RequestScope
from sergeant.settings import get_settings

type Access = Literal["open", "anyone", "player", "admin"]
"""`open` ignores any token, and `anyone` needs none but rejects an invalid one."""

_MAX_USER_AGENT_LENGTH = 300


def authenticate_request(request: Request, access: Access) -> Principal:
    """Return the caller. Raises UnauthenticatedError, BannedError or ForbiddenError if they lack `access`.

    A rejected request is charged to its address, and raises RateLimitedError instead once that has no allowance.
    """
    if access == "open":
        return ANONYMOUS
    return authenticate_header(request.environ.get("HTTP_AUTHORIZATION"), access, get_request_source(request.environ))


def authenticate_header(authorization: str | None, access: Access, source: RequestSource) -> Principal:
    """Like `authenticate_request`, for the value of an Authorization header that came from `source`."""
    try:
        token = _parse_bearer_token(authorization, access)
        if token is not None and _is_admin_token(token):
            if access == "player":
                raise ForbiddenError("The admin token isn't a player's. Get one from POST /v1/players.")
            return ADMIN
        principal = ANONYMOUS if token is None else authentication.authenticate_player(token)
        if access == "admin":
            raise ForbiddenError("This needs the admin token.")
    except SergeantError as error:
        if not isinstance(error, UnavailableError):
            with RequestScope(source.address, None, "read"):
                pass
        raise
    if principal.role == "player" and principal.digest not in token_uses.reported_digests:
        token_uses.mark_used(principal.player.id, principal.digest, source)
    return principal


def get_request_source(environ: WSGIEnvironment | None = None) -> RequestSource:
    """Return the address and User-Agent of the request with `environ`, or of the current one."""
    environ = environ or current_request.environ
    return RequestSource(get_client_address(environ), environ.get("HTTP_USER_AGENT", "")[:_MAX_USER_AGENT_LENGTH])


def admit_guest() -> None:
    """Raise RateLimitedError or UnavailableError unless this request may create a player."""
    RateLimit("new guests per address", get_settings().guests_per_minute, 60).consume_permit(
        get_client_address(current_request.environ)
    )
    if error := admission.check_storage_capacity():
        raise error


def _parse_bearer_token(header: str | None, access: Access) -> str | None:
    if header is None:
        if access == "anyone":
            return None
        source = "the admin token" if access == "admin" else "a token from POST /v1/players"
        raise UnauthenticatedError(f"Send the header `Authorization: Bearer TOKEN`, with {source}.")
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer":
        raise UnauthenticatedError("Write the header as `Authorization: Bearer TOKEN`.")
    return token.strip()


def _is_admin_token(token: str) -> bool:
    admin_token = get_settings().admin_token
    return admin_token is not None and compare_digest(token.encode(), admin_token.encode())
