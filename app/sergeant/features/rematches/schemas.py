"""The schema of a rematch offer."""

from sergeant.api.schemas.base import (
    ResponseSchema,
    define_boolean,
    define_enum,
    define_list,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.game import define_seat


class RematchSchema(ResponseSchema):
    status = define_enum(("none", "offered", "declined", "started"), "An offer lapses to `none` after five minutes.")
    agreed = define_list(define_seat(), "The seats that have agreed. An AI isn't asked.")
    declined = define_seat(allow_none=True)
    withdrawn = define_boolean("Whether the seat that `declined` was taking back its own agreement.")
    expires_at = define_timestamp("When an open offer lapses, which sends no notice.", allow_none=True)
    table = define_string("The new table's id, once started.", allow_none=True)
