"""Schemas of challenges."""

from typing import get_args

from marshmallow import validate

from sergeant.api.schemas.base import (
    BodySchema,
    QuerySchema,
    ResponseSchema,
    define_enum,
    define_integer,
    define_list,
    define_nested,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.players import PlayerSchema, define_user_text
from sergeant.api.schemas.requests import define_wait
from sergeant.features.challenges import service
from sergeant.features.challenges.models import DECLINE_CODES, ChallengeStatus
from sergeant.features.tables.schemas.requests import NewTableSchema
from sergeant.features.tables.schemas.table import SettingsSchema
from sergeant.rules.players import AI_PLAYERS

CHALLENGE_STATUSES = get_args(ChallengeStatus.__value__)

_REASON_DESCRIPTION = f"One of {', '.join(f'`{code}`' for code in DECLINE_CODES)}, or else plain text."


class NewChallengeSchema(NewTableSchema):
    """The settings of a new table. With one opponent, `ai` names the level of the third seat, `medium` by default."""

    class Meta:
        exclude = ("secret",)

    opponents = define_list(
        define_string(validate=validate.Length(max=64)),
        "The ids of one or two people or bots.",
        validate=validate.Length(1, 2),
        required=True,
    )
    expires_in_s = define_integer("How long they have to answer.", 1, service.MAX_TTL_S, load_default=service.MAX_TTL_S)


class NewDeclineSchema(BodySchema):
    reason = define_user_text(_REASON_DESCRIPTION, service.MAX_REASON_LENGTH, load_default=DECLINE_CODES[0])


class DeclineSchema(ResponseSchema):
    player = define_nested(PlayerSchema)
    reason = define_string(_REASON_DESCRIPTION)


class ChallengeSchema(ResponseSchema):
    id = define_string()
    status = define_enum(
        CHALLENGE_STATUSES,
        "It has `lapsed` if a person who had agreed started another timed match, or a player was banned or deleted.",
    )
    challenger = define_nested(PlayerSchema)
    opponents = define_list(PlayerSchema)
    accepted = define_list(define_string(), "The ids of the opponents who have accepted.")
    ai = define_list(define_enum(AI_PLAYERS), "The level of the third seat, if there is one opponent.")
    settings = define_nested(SettingsSchema)
    created_at = define_timestamp()
    expires_at = define_timestamp()
    decline = define_nested(DeclineSchema, "Null unless it was declined.", allow_none=True)
    table = define_string("The table's id, once everyone has accepted.", allow_none=True)


class ChallengeQuery(QuerySchema):
    wait = define_wait("The most seconds to wait while it is pending.")
