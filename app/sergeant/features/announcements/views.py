"""The view of an announcement."""

from typing import TypedDict

from sergeant.features.announcements.store import Announcement
from sergeant.rules.times import format_timestamp


class AnnouncementView(TypedDict):
    id: str
    text: str
    created_at: str
    expires_at: str | None


def serialize_announcement(announcement: Announcement) -> AnnouncementView:
    """Return the view of `announcement`."""
    return {
        "id": announcement.id,
        "text": announcement.text,
        "created_at": format_timestamp(announcement.created_at),
        "expires_at": None if announcement.expires_at is None else format_timestamp(announcement.expires_at),
    }
