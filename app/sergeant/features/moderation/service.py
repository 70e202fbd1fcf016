"""Filing reports, and working through their queue."""

import time

from msgspec.structs import asdict, astuple, replace

from sergeant import text as user_text
from sergeant.errors import NotFoundError, ValidationError
from sergeant.features.chat import service as chat_service
from sergeant.features.moderation import store
from sergeant.features.moderation.models import Report, ReportReason, ReportStatus, ReportSubject
from sergeant.features.moderation.views import (
    CountView,
    ReceiptView,
    ReportPageView,
    ReportView,
    serialize_receipt,
    serialize_reports,
)
from sergeant.features.tables.service import access, commits
from sergeant.features.tables.service.access import TableCredentials
from sergeant.identity import store as account_store
from sergeant.identity.principals import PlayerPrincipal
from sergeant.runtime.rate_limits import RateLimit
from sergeant.storage.ids import derive_id, is_id
from sergeant.storage.redis import indexes, journals

_PLAYER_LIMIT = RateLimit("reports per player", max_count=20, period_s=3600)
_ADDRESS_LIMIT = RateLimit("reports per address", max_count=100, period_s=3600)
_DAY_MS = 24 * 3_600_000


def file_report(
    principal: PlayerPrincipal,
    subject: ReportSubject,
    reason: ReportReason,
    comment: str | None,
    *,
    invite: str | None,
    address: str,
) -> ReceiptView:
    """Store a report. The same one again on the same day is stored once.

    Raises ValidationError, RateLimitedError, or NotFoundError unless the caller can see the subject.
    """
    comment, now = _normalize_optional_text("comment", comment), _get_wall_time()
    subject, message_text = _resolve_subject(subject, TableCredentials(principal, invite))
    _PLAYER_LIMIT.consume_permit(principal.player.id)
    _ADDRESS_LIMIT.consume_permit(address)
    report_id = derive_id("report", principal.player.id, repr((astuple(subject), reason, comment)), now // _DAY_MS)
    report = Report(
        **asdict(subject),
        id=report_id,
        position=indexes.format_member(now, report_id),
        created_at=now,
        reporter_id=principal.player.id,
        reason=reason,
        comment=comment,
        message_text=message_text,
    )
    return serialize_receipt(store.insert_report(report))


def list_reports(status: ReportStatus, player_id: str | None, cursor: str | None, limit: int) -> ReportPageView:
    """Return a page of the reports with `status`, about any player or one. Raises ValidationError for a bad cursor."""
    if cursor and not indexes.is_member(cursor):
        raise ValidationError.from_field("cursor", "Must be the `next` of an earlier page.")
    reports, count = store.list_reports(status, player_id, cursor, limit + 1)
    next_cursor = reports[limit - 1].position if len(reports) > limit else None
    return {"items": serialize_reports(reports[:limit]), "next": next_cursor, "count": count}


def update_report(report_id: str, status: ReportStatus, note: str | None) -> ReportView:
    """Close or reopen a report. Raises NotFoundError or ValidationError."""
    note = _normalize_optional_text("note", note)
    report = store.update_report(report_id, status, note, _get_wall_time()) if is_id(report_id) else None
    if report is None:
        raise NotFoundError("There is no such report.")
    return serialize_reports([report])[0]


def close_reports(player_id: str | None, reporter_id: str | None, status: ReportStatus, note: str | None) -> CountView:
    """Close the open reports about `player_id`, by `reporter_id`, or both. Raises ValidationError for neither."""
    if not (player_id or reporter_id):
        raise ValidationError.from_field("player", "Give `player`, `reporter` or both.")
    note = _normalize_optional_text("note", note)
    return {"count": store.close_reports(player_id, reporter_id, status, note, _get_wall_time())}


def _resolve_subject(subject: ReportSubject, credentials: TableCredentials) -> tuple[ReportSubject, str | None]:
    """Check that the subject exists. Return it with a message's author as its player, and the message's text."""
    if subject.table_id:
        access.authorize_viewer(commits.refresh_table(subject.table_id).table, credentials)
    if subject.message_id is not None:
        if bool(subject.table_id) == bool(subject.room_id):
            raise ValidationError.from_field("message", "Needs either the `room` or the `table` where it was posted.")
        journal = (
            journals.get_table_chat_journal(subject.table_id)
            if subject.table_id
            else journals.get_room_chat_journal(subject.room_id or "")
        )
        message = chat_service.get_message(journal, subject.message_id)
        return replace(subject, player_id=message["player"]["id"]), message["text"]
    if subject.room_id or not (subject.player_id or subject.table_id):
        raise ValidationError.from_field("body", "Must name a `player`, a `table`, or a `message` and where it is.")
    if subject.player_id:
        account_store.require_account(account_store.load_account(subject.player_id))
    return subject, None


def _normalize_optional_text(field: str, text: str | None) -> str | None:
    return user_text.normalize_text(field, text, user_text.MAX_MESSAGE_LENGTH) if text and text.strip() else None


def _get_wall_time() -> int:
    return int(1000 * time.time())
