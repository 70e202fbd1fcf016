"""The feed of a player's notices."""

from sergeant.features.matchmaking import service as matchmaking_service
from sergeant.identity.principals import PlayerPrincipal
from sergeant.realtime.feeds import FeedUpdate, JournalFeed
from sergeant.realtime.streams import Stream
from sergeant.storage.redis import journals


def poll_notices(principal: PlayerPrincipal, after: int | None, wait_s: float) -> FeedUpdate:
    """Return the caller's notices after seq `after`, waiting up to `wait_s` for one."""
    return JournalFeed(journals.get_inbox_journal(principal.player.id), after).poll(principal, wait_s)


def stream_notices(principal: PlayerPrincipal, after: int | None) -> Stream:
    """Stream the caller's notices after seq `after`. The stream also renews their quick-match ticket."""
    return JournalFeed(journals.get_inbox_journal(principal.player.id), after).stream(
        principal, matchmaking_service.create_ticket_renewer(principal)
    )
