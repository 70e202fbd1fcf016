"""Schemas of the archive's state and its retention period."""

from sergeant.api.schemas.base import BodySchema, ResponseSchema, define_boolean, define_enum, define_integer

_MAX_RETENTION_DAYS = 36_500


class NewRetentionSchema(BodySchema):
    days = define_integer("Null keeps everything.", 1, _MAX_RETENTION_DAYS, required=True, allow_none=True)


class RetentionSchema(ResponseSchema):
    days = define_integer("How long finished matches and tournaments are kept. Null keeps everything.", allow_none=True)


class ArchiveSchema(ResponseSchema):
    """The SQL database that holds finished matches."""

    engine = define_enum(("sqlite", "postgresql"))
    available = define_boolean()
    matches = define_integer("Null while it is unavailable.", allow_none=True)
    retention_days = define_integer("Null if everything is kept, or while it is unavailable.", allow_none=True)
    pending = define_integer("Finished matches, analyses and tournaments that are still in Redis.")
    oldest_pending_ms = define_integer(allow_none=True)
    disk_free_bytes = define_integer("Under the SQLite file and the private Redis. Null with neither.", allow_none=True)
