"""The view of a rematch offer."""

from typing import Literal, TypedDict

from sergeant.features.rematches.models import OFFER_TTL_MS, Offer
from sergeant.rules.times import format_timestamp

type RematchStatus = Literal["none", "offered", "declined", "started"]


class RematchView(TypedDict):
    status: RematchStatus
    agreed: list[int]
    declined: int | None
    withdrawn: bool
    expires_at: str | None
    table: str | None


def serialize_offer(offer: Offer) -> RematchView:
    """Return the view of an offer whose table doesn't exist yet."""
    status: RematchStatus = "offered" if offer.agreed else "none" if offer.declined is None else "declined"
    return {
        "status": status,
        "agreed": sorted(offer.agreed),
        "declined": offer.declined,
        "withdrawn": offer.is_withdrawn,
        "expires_at": format_timestamp(offer.opened_at + OFFER_TTL_MS) if offer.agreed else None,
        "table": None,
    }
