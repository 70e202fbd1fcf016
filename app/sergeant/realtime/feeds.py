"""Reads a journal as a long poll or a stream."""

from collections.abc import Callable, Iterator
from typing import TypedDict

from sergeant.identity import players
from sergeant.identity.principals import Principal
from sergeant.realtime.long_poll import poll_until
from sergeant.realtime.single_flight import coalesce_call
from sergeant.realtime.streams import Feed, KeepAliveCallback, Stream, StreamItem
from sergeant.rules.times import format_timestamp
from sergeant.rules.value import Json
from sergeant.storage.redis import journals
from sergeant.storage.redis.journals import Journal, JournalEntry
from sergeant.storage.redis.pubsub import RESYNC, Message

MAX_EVENTS = 200


class FeedUpdate(TypedDict):
    events: list[Json]
    last: int
    more: bool
    reset: bool


def serialize_entries(entries: list[JournalEntry]) -> list[Json]:
    """Return each entry as an event. A `player` is stored as an id, so that no journal contains a name."""
    views = players.serialize_players_by_id(entry.body["player"] for entry in entries if "player" in entry.body)
    events = [{"seq": entry.seq, "at": format_timestamp(entry.at), **entry.body} for entry in entries if entry.body]
    return [event | {"player": views[event["player"]]} if "player" in event else event for event in events]


class JournalFeed(Feed):
    """One reader's position in a journal. If `after` is None, it starts at the end.

    `serialize` converts entries to events for all readers, and `filter_events` then selects this reader's. Either may
    raise a SergeantError.
    """

    def __init__(
        self,
        journal: Journal,
        after: int | None,
        serialize: Callable[[list[JournalEntry]], list[Json]] = serialize_entries,
        filter_events: Callable[[list[Json]], list[Json]] | None = None,
    ) -> None:
        self._journal, self._seq, self._serialize, self._filter_events = journal, after, serialize, filter_events
        self._started = False

    def poll(self, principal: Principal, wait_s: float) -> FeedUpdate:
        """Return the next update, waiting up to `wait_s` for one that has events."""
        return poll_until(
            principal,
            [self._journal.key],
            wait_s,
            lambda messages: self._read_update(messages[-1]),
            lambda update: _has_changes(update) or update["more"],
        )

    def stream(self, principal: Principal, keep_alive: KeepAliveCallback | None = None) -> Stream:
        """Return a stream of updates."""
        return Stream(principal, [self._journal.key], self, self._seq, keep_alive)

    def read_updates(self, messages: list[Message]) -> Iterator[StreamItem]:
        """Yield the updates since the last one. The first call yields one even if it is empty."""
        more = True
        while more:
            update = self._read_update(messages[-1])
            if _has_changes(update) or not self._started:
                yield update["last"], update
            self._started, more = True, update["more"]

    def _read_update(self, message: Message = RESYNC) -> FeedUpdate:
        # Only a read that began after the message was published may be shared.
        update = coalesce_call((message, self._seq), self._load_update) if message[1] else self._load_update()
        if self._filter_events:
            update = update | {"events": self._filter_events(update["events"])}
        # Only now, since a filter that fails in an outage must get the same events again.
        self._seq = update["last"]
        return update

    def _load_update(self) -> FeedUpdate:
        after = self._seq
        page = journals.read_entries_after(self._journal, after or 0, 0 if after is None else MAX_EVENTS)
        last = page.entries[-1].seq if page.entries else page.last_seq
        missed = bool(after and not page.first_seq - 1 <= after <= page.last_seq)
        return {"events": self._serialize(page.entries), "last": last, "more": last < page.last_seq, "reset": missed}


def _has_changes(update: FeedUpdate) -> bool:
    return bool(update["events"] or update["reset"])
