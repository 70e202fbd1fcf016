"""Writes and reads the audit log of admin actions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypedDict, cast

import structlog

from sergeant import logs
from sergeant.errors import SergeantError, UnavailableError, ValidationError
from sergeant.pages import Page
from sergeant.rules.times import format_timestamp
from sergeant.rules.value import Json
from sergeant.runtime import audit_store

logger = structlog.get_logger()


class AuditEntryView(TypedDict):
    id: str
    at: str
    action: str
    subject: str | None
    details: Json
    address: str
    request_id: str | None


@contextmanager
def record_action(action: str, subject: str | None, details: Json, address: str) -> Iterator[None]:
    """Log an action before it runs, so that no crash can omit it. The entry is deleted if the action is rejected."""
    entry = {"action": action, "subject": subject, "details": details, "address": address}
    entry_id = audit_store.append_entry(entry | {"request_id": logs.request_id.get()})
    try:
        yield
    except SergeantError as error:
        if not isinstance(error, UnavailableError):
            audit_store.delete_entry(entry_id)
        raise
    logger.info("admin action", action=action, subject=subject, address=address)


def list_entries(cursor: str | None, limit: int) -> Page[AuditEntryView]:
    """Return a page of the log, newest first. Raises ValidationError if `cursor` is malformed."""
    if cursor and not audit_store.is_entry_id(cursor):
        raise ValidationError.from_field("cursor", "Must be the `next` of an earlier page.")
    entries = audit_store.list_newest_entries(cursor, limit + 1)
    return {
        "items": [_serialize_entry(entry) for entry in entries[:limit]],
        "next": entries[limit - 1].id if len(entries) > limit else None,
    }


def _serialize_entry(entry: audit_store.AuditEntry) -> AuditEntryView:
    return cast("AuditEntryView", {"id": entry.id, "at": format_timestamp(entry.at), **entry.fields})
