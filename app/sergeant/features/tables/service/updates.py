"""A table's events, by long poll or by stream."""

from collections.abc import Iterator

from sergeant.features.tables.service import access, commits
from sergeant.features.tables.service.access import TableCredentials
from sergeant.features.tables.store import finality, log, table_store
from sergeant.features.tables.store.table_store import Snapshot
from sergeant.features.tables.views import UpdateView
from sergeant.realtime.long_poll import poll_until
from sergeant.realtime.streams import Feed, Stream, StreamItem
from sergeant.rules.events import SequencedEvent
from sergeant.rules.match import list_pending_seats
from sergeant.rules.players import Player
from sergeant.rules.value import Trio
from sergeant.rules.view_types import EventView
from sergeant.rules.views import serialize_event, serialize_table
from sergeant.storage.ids import is_id
from sergeant.storage.redis.pubsub import RESYNC, Message

MAX_EVENTS = 500

type EventCursor = tuple[int, int | None]
"""The `seq` of the last event that a viewer has, and its time if the viewer sent it."""


def poll_table(credentials: TableCredentials, table_id: str, after: EventCursor, wait_s: float) -> UpdateView:
    """Return the Update that follows `after`, waiting up to `wait_s` for an event. Raises as `authorize_viewer`."""
    feed = TableFeed(credentials, table_id, after)

    def is_ready(update: UpdateView) -> bool:
        return bool(update["events"] or update["reset"] or feed.ended or feed.has_new_names)

    channels = [table_store.get_table_key(table_id)]
    update = poll_until(
        credentials.principal,
        channels,
        wait_s,
        lambda messages: feed.apply_messages(messages) or feed.read_log(),
        is_ready,
    )
    # After a timeout, the clocks in the last Update are out of date.
    return feed.read_log() if wait_s and not is_ready(update) else update


def stream_table(
    credentials: TableCredentials, table_id: str, after: EventCursor, *, turns_only: bool = False
) -> Stream:
    """Return the stream of Updates that follow `after`. `turns_only` is that of TableFeed."""
    feed = TableFeed(credentials, table_id, after, turns_only=turns_only)
    return Stream(credentials.principal, [table_store.get_table_key(table_id)], feed, after[0])


class TableFeed(Feed):
    """One viewer's cursor in one table's log.

    With `turns_only`, an Update has `table` only if it is first, last or a reset, or opens the viewer's turn.
    """

    __slots__ = (
        "_credentials",
        "_etag",
        "_has_started",
        "_last_at",
        "_seat",
        "_seats",
        "_seq",
        "_table_id",
        "_turn",
        "_turns_only",
        "ended",
        "has_new_names",
    )

    def __init__(
        self, credentials: TableCredentials, table_id: str, after: EventCursor, *, turns_only: bool = False
    ) -> None:
        if not is_id(table_id):
            raise commits.TableNotFoundError
        self._credentials, self._table_id = credentials, table_id
        self._seq, self._last_at = after
        self._etag: bytes | None = None
        self._has_started = False
        self._turns_only, self._turn = turns_only, 0
        self._seat: int | None = None
        self._seats: Trio[Player | None] | None = None
        self.ended = False
        self.has_new_names = False
        """Whether the latest Update has a renamed player, which is a change with no event."""

    def read_updates(self, messages: list[Message]) -> Iterator[StreamItem]:
        """Yield the Updates that are new after `messages`. Raises as `authorize_viewer` does."""
        is_first = not self._has_started
        update = self.apply_messages(messages) or self.read_log()
        if update["events"] or update["reset"] or (self.has_new_names and update["table"]) or is_first:
            yield self._seq, update
        while update["more"]:
            update = self.read_log()
            yield self._seq, update

    def convert_message(self, message: Message) -> UpdateView | None:
        """Return the Update that `message` carries, or None if it has a gap or needs a check in storage."""
        if not message[1]:
            return None
        commit = table_store.decode_commit_message(message[1])
        table, events, seat = commit.snapshot.table, commit.events, self._seat
        if commit.previous_etag != self._etag or not events or table.match.result:
            return None
        if seat is None or table.seats != self._seats or not commit.public_events:
            may_be_embargoed = table.match.config.duplicate and table.get_seat(self._credentials.player_id) is None
            return None if may_be_embargoed else self._build_update(commit.snapshot, commit.etag, events)
        # Most commits are a card played in front of a viewer who keeps their seat, and so needs no new authorization.
        has_table = not self._turns_only or (seat in commit.pending_seats and table.turn != self._turn)
        self._seq, self._last_at, self._etag, self._turn = table.version, events[-1].at, commit.etag, table.turn
        view = serialize_table(table, seat, commit.snapshot.now, for_json=True) if has_table else None
        return {"events": commit.public_events, "more": False, "reset": False, "table": view}

    def apply_messages(self, messages: list[Message]) -> UpdateView | None:
        """Return the Update that `messages` carry, or None unless they directly follow the previous Update."""
        if not messages or RESYNC in messages:
            return None
        etag, events = self._etag, []
        for _, message in messages:
            commit = table_store.decode_commit_message(message)
            if commit.previous_etag != etag:
                return None
            etag = commit.etag
            events += commit.events
        public_events = commit.public_events if len(messages) == 1 else None
        return self._build_update(commit.snapshot, commit.etag, events, public_events)

    def read_log(self, *, reset: bool = False) -> UpdateView:
        """Return the next Update from storage, or the first one if `reset`. Raises TableNotFoundError."""
        after = 0 if reset else self._seq
        loaded, segments = table_store.load_history(self._table_id, after, after + MAX_EVENTS)
        if loaded.stored is None or (loaded.stored.table.dissolved and not self._has_started):
            raise commits.TableNotFoundError
        snapshot = Snapshot(loaded.stored.table, loaded.now)
        if commits.is_overdue(snapshot):
            commits.refresh_table(self._table_id)
            return self.read_log(reset=reset)

        table = snapshot.table
        if after == table.version:
            events, at = [], loaded.stored.changed_at
        else:
            replayed = [
                event
                for _, _, step_events in log.replay_segments(segments, table.match.config)
                for event in step_events
            ]
            events = [event for event in replayed if after < event.seq <= after + MAX_EVENTS]
            at = next((event.at for event in replayed if event.seq == after), 0)
        # A failover can roll back events that were sent. The events that reuse their numbers have later times.
        if after > table.version or (after and self._last_at not in (None, at)):
            return self.read_log(reset=True)
        if after and not events:
            self._last_at = at
        return self._build_update(snapshot, loaded.etag, events, reset=reset)

    def _build_update(
        self,
        snapshot: Snapshot,
        etag: bytes,
        events: list[SequencedEvent],
        public_events: list[EventView] | None = None,
        *,
        reset: bool = False,
    ) -> UpdateView:
        table = snapshot.table
        seat = self._seat = access.authorize_viewer(table, self._credentials)
        if table.match.result is not None:
            finality.require_replicated_result(table)
        if events:
            self._seq, self._last_at = events[-1].seq, events[-1].at
        self.has_new_names, self._seats = not events and self._seats not in (None, table.seats), table.seats
        more = self._seq < table.version
        self.ended = not more and table.match.result is not None
        is_new_turn = table.turn != self._turn and seat in list_pending_seats(table.match)
        has_table = not self._turns_only or is_new_turn or reset or self.ended or not self._has_started
        self._etag, self._has_started, self._turn = None if more else etag, True, table.turn
        return {
            "events": public_events or [serialize_event(event, seat) for event in events],
            "more": more,
            "reset": reset,
            "table": serialize_table(table, seat, snapshot.now, for_json=True) if has_table else None,
        }
