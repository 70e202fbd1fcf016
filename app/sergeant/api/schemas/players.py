"""The schemas of players."""

from typing import Any

from marshmallow import fields

from sergeant.api.schemas.base import (
    BodySchema,
    ResponseSchema,
    build_metadata,
    define_enum,
    define_nested,
    define_string,
)
from sergeant.text import MAX_NAME_LENGTH


def define_user_text(description: str, max_length: int, **options: Any) -> fields.String:
    """Return a field for user text, whose length `sergeant.text` validates after normalizing it."""
    return fields.String(metadata=build_metadata(description, minLength=1, maxLength=max_length), **options)


class PlayerSchema(ResponseSchema):
    id = define_string()
    name = define_string()
    kind = define_enum(("human", "bot", "ai"), "`ai` is one of the server's own players.")


class NewPlayerSchema(BodySchema):
    name = define_user_text(
        "In any script, but not like one of the AI's. Made up for you if left out.", MAX_NAME_LENGTH
    )
    kind = define_enum(("human", "bot"), load_default="human")


class GuestSchema(ResponseSchema):
    player = define_nested(PlayerSchema)
    token = define_string("Keep it secret. It is shown only now.")
