"""The errors that only HTTP has, and the status and description of every error."""

from typing import NamedTuple

from sergeant import errors
from sergeant.errors import SergeantError
from sergeant.identity.sanctions import BannedError


class MalformedJsonError(SergeantError):
    code = "malformed_json"


class TooLargeError(SergeantError):
    code = "too_large"


class UnsupportedMediaTypeError(SergeantError):
    code = "unsupported_media_type"


class MethodNotAllowedError(SergeantError):
    code = "method_not_allowed"


class InternalError(SergeantError):
    code = "internal_error"


class ErrorSpec(NamedTuple):
    status: int
    description: str


ERROR_SPECS = {
    error_type.code: ErrorSpec(status, description)
    for error_type, status, description in (
        (MalformedJsonError, 400, "The body isn't valid JSON."),
        (TooLargeError, 413, "The body is too large."),
        (UnsupportedMediaTypeError, 415, "The body isn't sent as application/json."),
        (errors.ValidationError, 422, "A field is missing, unknown or wrong. `fields` says which."),
        (MethodNotAllowedError, 405, "The path doesn't take this method."),
        (errors.UnauthenticatedError, 401, "The token is missing or isn't valid."),
        (errors.ForbiddenError, 403, "The caller may not do this."),
        (errors.NotSeatedError, 403, "The caller has no seat at this table."),
        (BannedError, 403, "The caller is banned."),
        (errors.NotFoundError, 404, "There is no such thing, or the caller may not know of it."),
        (errors.StaleTurnError, 409, "That turn isn't the caller's open one."),
        (errors.NotPlayingError, 409, "The match isn't in progress."),
        (errors.NotFinishedError, 409, "The match isn't over."),
        (errors.AlreadyStartedError, 409, "It has already started."),
        (errors.TableFullError, 409, "All three seats are taken."),
        (errors.AlreadySeatedError, 409, "The caller already has a seat here."),
        (errors.TooManyTablesError, 409, "The caller is seated at too many unfinished tables."),
        (errors.ConflictError, 409, "It can't be done in the present state."),
        (errors.WrongActionError, 422, "The turn needs another type of action."),
        (errors.CardNotHeldError, 422, "The caller doesn't hold that card."),
        (errors.MustFollowSuitError, 422, "The caller holds a card of the suit led."),
        (errors.MustTrumpError, 422, "The caller can't follow suit and holds a trump."),
        (errors.MustBeatError, 422, "The caller holds a legal card that takes the lead in the trick."),
        (errors.CannotReturnCardError, 422, "The card was just pulled, or fewer than two of its suit would remain."),
        (errors.ContractNotAllowedError, 422, "The rules lack that contract, or the caller has already named it."),
        (errors.WrongCardCountError, 422, "Too many or too few cards, or one named twice."),
        (errors.CannotClaimError, 422, "A claim isn't allowed now."),
        (errors.RateLimitedError, 429, "Too many requests. Wait for `Retry-After` seconds."),
        (errors.UnavailableError, 503, "The server can't do this just now. Wait for `Retry-After` seconds."),
        (InternalError, 500, "A fault in the server."),
    )
}
"""By error code."""
