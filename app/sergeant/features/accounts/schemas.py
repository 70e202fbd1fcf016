"""Schemas of accounts, tokens and credentials."""

from typing import Any

from marshmallow import fields, validate

from sergeant.api.schemas.base import (
    BodySchema,
    ResponseSchema,
    SanctionSchema,
    build_metadata,
    define_boolean,
    define_enum,
    define_integer,
    define_list,
    define_nested,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.pages import PageQuery
from sergeant.api.schemas.players import GuestSchema, PlayerSchema, define_user_text
from sergeant.features.accounts.models import MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH
from sergeant.text import MAX_NAME_LENGTH, MAX_TITLE_LENGTH


class PlayerChangeSchema(BodySchema):
    name = define_user_text("In any script, but not like the AI's or an admin's.", MAX_NAME_LENGTH, required=True)


class NewTokenSchema(BodySchema):
    label = define_user_text("To tell it from your others.", MAX_TITLE_LENGTH, load_default=None)


class DeviceSchema(ResponseSchema):
    client = define_string("The browser or program, such as `Firefox` or `curl`.", allow_none=True)
    system = define_string("The operating system, such as `Android`.", allow_none=True)


class TokenSchema(ResponseSchema):
    id = define_string()
    label = define_string(allow_none=True)
    created_at = define_timestamp()
    current = define_boolean("Whether this request was made with it.")
    device = define_nested(DeviceSchema, "What used it last, by its own account. Null if unused.", allow_none=True)
    last_used_at = define_timestamp("To within five minutes. Null if unused.", allow_none=True)


class IssuedTokenSchema(TokenSchema):
    token = define_string("Keep it secret. It is shown only now.")


class PlayersQuery(PageQuery):
    name = define_string(
        "The start of the name, in any letter case, with or without accents.",
        validate=validate.Length(max=64),
        load_default="",
    )
    kind = define_enum(("human", "bot", "ai"), "Left out, it is people and bots.")
    online = fields.Boolean(metadata=build_metadata("Whether they have been seen in the last minute."))


class FoundPlayerSchema(PlayerSchema):
    online = define_boolean("Whether they have been seen in the last minute.")


class OwnAccountSchema(ResponseSchema):
    player = define_nested(PlayerSchema)
    username = define_string("Null for a guest. Other players never see it.", allow_none=True)
    recovery_codes_left = define_integer()
    can_reset_password = define_boolean("Whether this token may set a password without the current one.")
    mute = define_nested(SanctionSchema, "Null unless you are muted.", allow_none=True)


def _define_secret(description: str, **options: Any) -> fields.String:
    return define_string(description, validate=validate.Length(max=MAX_PASSWORD_LENGTH), **options)


def _define_new_password() -> fields.String:
    return _define_secret(f"The new password: at least {MIN_PASSWORD_LENGTH} characters, in any script.", required=True)


def _define_username() -> fields.String:
    description = f"Up to {MAX_NAME_LENGTH} characters in any script. Its letter case doesn't matter."
    return define_string(description, validate=validate.Length(1, 4 * MAX_NAME_LENGTH), required=True)


def _define_device_key() -> fields.String:
    return define_string(
        "Keep it after signing out, and send it when you sign in: strangers' guesses then can't delay you."
    )


class NewCredentialsSchema(BodySchema):
    username = _define_username()
    password = _define_new_password()


class NewSessionSchema(NewTokenSchema):
    username = _define_username()
    password = _define_secret("", required=True)
    device_key = _define_secret("From an earlier reply on this device. An invalid one is ignored.", load_default=None)


class RecoverySchema(NewCredentialsSchema):
    recovery_code = _define_secret("One that hasn't been used.", required=True)


class NewPasswordSchema(BodySchema):
    current_password = _define_secret("Needed unless an admin issued this token.", load_default=None)
    password = _define_new_password()
    keep_tokens = define_boolean("Whether your other tokens go on working.", load_default=False)


class PasswordProofSchema(BodySchema):
    password = _define_secret("Your current password.", required=True)


class SessionSchema(GuestSchema):
    device_key = _define_device_key()


class PasswordChangeSchema(ResponseSchema):
    device_key = _define_device_key()


class CredentialsSchema(PasswordChangeSchema):
    username = define_string()
    recovery_codes = define_list(define_string(), "Each resets the password once. They are shown only now.")
