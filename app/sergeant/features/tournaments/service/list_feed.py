"""The feed of changes to the list of tournaments."""

from collections.abc import Iterable

from sergeant.features.tournaments import store, views
from sergeant.identity import players
from sergeant.identity.principals import Principal
from sergeant.realtime import feeds
from sergeant.realtime.feeds import FeedUpdate, JournalFeed
from sergeant.realtime.streams import Stream
from sergeant.rules.value import Json
from sergeant.storage.redis import journals
from sergeant.storage.redis.journals import JournalEntry


def publish_tournament_changes(tournament_ids: Iterable[str]) -> None:
    """Publish a `tournament_changed` event for each id."""
    journal = journals.get_tournament_list_journal()
    journals.append_entries(
        [(journal, {"type": "tournament_changed", "id": tournament_id}) for tournament_id in tournament_ids]
    )


def poll_tournament_list(principal: Principal, after: int | None, wait_s: float) -> FeedUpdate:
    """Return the changes after seq `after`, waiting up to `wait_s` for one."""
    return _create_feed(after).poll(principal, wait_s)


def stream_tournament_list(principal: Principal, after: int | None) -> Stream:
    """Stream the changes after seq `after`."""
    return _create_feed(after).stream(principal)


def _create_feed(after: int | None) -> JournalFeed:
    return JournalFeed(journals.get_tournament_list_journal(), after, _serialize_events)


def _serialize_events(entries: list[JournalEntry]) -> list[Json]:
    """The journal stores only ids, so each tournament has one event: its latest, with its current summary."""
    latest_events = {event["id"]: event for event in feeds.serialize_entries(entries)}
    tournaments = store.load_tournaments(list(latest_events))
    organisers = players.serialize_players_by_id(tournament.organiser for tournament in tournaments)
    events = [
        latest_events[tournament.id]
        | {"tournament": views.serialize_summary(tournament, organisers[tournament.organiser])}
        for tournament in tournaments
    ]
    return sorted(events, key=lambda event: event["seq"])
