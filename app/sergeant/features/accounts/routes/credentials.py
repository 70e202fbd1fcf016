"""HTTP operations for usernames, passwords and sessions."""

from sergeant.api import callers, examples
from sergeant.api.operation import Resource
from sergeant.errors import ConflictError
from sergeant.features.accounts import schemas
from sergeant.features.accounts.service import credentials, tokens
from sergeant.features.accounts.views import CredentialsView, PasswordChangeView, SessionView
from sergeant.identity.principals import PlayerPrincipal
from sergeant.rules.value import Json

blueprint = Resource("accounts", "Optional usernames and passwords, to keep a player across devices.")

# It makes each client's password operations run one at a time.
_HASHING_COST = 16
_EXAMPLE_LOGIN = {"username": "night-owl", "password": "seven of clubs wins"}
_EXAMPLE_SESSION = {"player": examples.PLAYER, "token": "TOKEN", "device_key": "DEVICE_KEY"}
_EXAMPLE_CREDENTIALS = {"username": "night-owl", "recovery_codes": ["K7QM-3XWD-ZP2A-HN5T"], "device_key": "DEVICE_KEY"}


@blueprint.operation(
    "PUT",
    "/v1/me/credentials",
    access="player",
    body=schemas.NewCredentialsSchema,
    body_example=_EXAMPLE_LOGIN,
    reply=schemas.CredentialsSchema,
    example=_EXAMPLE_CREDENTIALS,
    cost=_HASHING_COST,
    errors=[ConflictError],
)
def set_credentials(principal: PlayerPrincipal, body: Json) -> CredentialsView:
    """Add a username and password

    You stay the same player, with your history. The same request again replaces the recovery codes.
    """
    return credentials.set_credentials(
        principal, body["username"], body["password"], callers.get_request_source().address
    )


@blueprint.operation(
    "POST",
    "/v1/sessions",
    body=schemas.NewSessionSchema,
    body_example=_EXAMPLE_LOGIN,
    reply=schemas.SessionSchema,
    example=_EXAMPLE_SESSION,
    status=201,
    cost=_HASHING_COST,
)
def sign_in(body: Json) -> SessionView:
    """Sign in

    A wrong username or password is a 401. If you have 20 tokens, the new one replaces the least recently used.
    """
    return credentials.sign_in(
        body["username"], body["password"], body["device_key"], body["label"], callers.get_request_source()
    )


@blueprint.operation("DELETE", "/v1/sessions/current", access="player", errors=[ConflictError])
def sign_out(principal: PlayerPrincipal) -> None:
    """Sign out

    It revokes this token, unless that is a guest's only one.
    """
    tokens.revoke_token(principal, None)


@blueprint.operation(
    "PUT",
    "/v1/me/password",
    access="player",
    body=schemas.NewPasswordSchema,
    body_example={"current_password": _EXAMPLE_LOGIN["password"], "password": "eight tricks at last"},
    reply=schemas.PasswordChangeSchema,
    example={"device_key": "DEVICE_KEY"},
    cost=_HASHING_COST,
    errors=[ConflictError],
)
def change_password(principal: PlayerPrincipal, body: Json) -> PasswordChangeView:
    """Change my password

    Your other tokens are revoked, unless you keep them.
    """
    address = callers.get_request_source().address
    return credentials.change_password(
        principal, body["current_password"], body["password"], address, keep_tokens=body["keep_tokens"]
    )


@blueprint.operation(
    "POST",
    "/v1/me/recovery-codes",
    access="player",
    body=schemas.PasswordProofSchema,
    body_example={"password": _EXAMPLE_LOGIN["password"]},
    reply=schemas.CredentialsSchema,
    example=_EXAMPLE_CREDENTIALS,
    status=201,
    cost=_HASHING_COST,
    errors=[ConflictError],
)
def replace_recovery_codes(principal: PlayerPrincipal, body: Json) -> CredentialsView:
    """Make new recovery codes

    The old ones stop working.
    """
    return credentials.replace_recovery_codes(principal, body["password"], callers.get_request_source().address)


@blueprint.operation(
    "POST",
    "/v1/recoveries",
    body=schemas.RecoverySchema,
    body_example=_EXAMPLE_LOGIN | {"recovery_code": "K7QM-3XWD-ZP2A-HN5T"},
    reply=schemas.SessionSchema,
    example=_EXAMPLE_SESSION,
    status=201,
    cost=_HASHING_COST,
)
def recover_account(body: Json) -> SessionView:
    """Set a new password with a recovery code

    It uses up the code, revokes all your tokens and signs you in.
    """
    return credentials.recover_account(
        body["username"], body["recovery_code"], body["password"], callers.get_request_source()
    )
