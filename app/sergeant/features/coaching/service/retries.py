"""Retries: tables against the AI that start at a position of a finished match.

A retry has its parent's secret, and its log starts with its parent's steps. So its events and its record are those of
an ordinary match, and need no special reader.
"""

import secrets
from collections.abc import Iterable

from msgspec.structs import replace

from sergeant.errors import ValidationError
from sergeant.features.tables.service import access, commits, quotas, server_tables
from sergeant.features.tables.service.access import TableCredentials
from sergeant.features.tables.store import log, table_store
from sergeant.identity.principals import PlayerPrincipal
from sergeant.rules import seating
from sergeant.rules.players import AI_PLAYERS, Player
from sergeant.rules.steps import Move
from sergeant.rules.table import ClockReading, LogEntry, Origin, Table, TableSettings, TableTransition
from sergeant.rules.value import SEATS
from sergeant.rules.view_types import TableView
from sergeant.rules.views import serialize_table
from sergeant.runtime.rate_limits import RateLimit
from sergeant.runtime.time_slices import iterate_in_slices
from sergeant.storage.ids import derive_id, generate_id

MAX_DEAL_NUMBER = 100
"""It bounds the log that one commit writes."""
DEFAULT_AI_LEVEL = "medium"
RETRY_LIMIT = RateLimit("retries", max_count=30, period_s=600)


def create_retry(
    principal: PlayerPrincipal,
    parent_id: str,
    invite: str | None,
    action_index: int,
    level: str | None,
    idempotency_key: str | None,
) -> TableView:
    """Open a table just before the action `action_index` of the finished table `parent_id`, with the caller to act.

    The same `idempotency_key` and arguments return the same table. Raises ValidationError if there is no such action
    in the first MAX_DEAL_NUMBER deals, RateLimitedError, or as `require_disclosed` and `check_table_quota` do.
    """
    player, parent = principal.player, commits.refresh_table(parent_id).table
    access.require_disclosed(parent, TableCredentials(principal, invite))
    RETRY_LIMIT.consume_permit(player.id)
    copied_entries, seat = _replay_until(parent, action_index)
    players = [player if index == seat else _choose_opponent(parent, index, level) for index in SEATS]
    # Private, since a private parent's cards would otherwise become public.
    settings = TableSettings(None, server_tables.choose_room(players), secrets.token_urlsafe(12))
    origin = Origin("retry", parent=parent.id, copied_action_count=action_index)
    table_id = generate_id() if idempotency_key is None else derive_id("retry", player.id, idempotency_key)

    def open_table(now: ClockReading) -> TableTransition:
        if error := quotas.check_table_quota(player):
            raise error
        table, entries = seating.open_table(table_id, now, parent.match.config, settings, players, origin)
        version = table.version + sum(len(entry.events) for entry in copied_entries)
        entries += copied_entries
        return replace(table, match=entries[-1].match, version=version, turn=version), entries

    snapshot = commits.create_table_once(table_id, open_table, "random" if idempotency_key is None else "request")
    if snapshot.table.origin != origin or _list_ids(snapshot.table.seats) != _list_ids(players):
        raise ValidationError.from_field(
            "Idempotency-Key", "This key has already created a retry with other settings. Use a new key."
        )
    return serialize_table(snapshot.table, seat, snapshot.now)


def _replay_until(table: Table, action_index: int) -> tuple[list[LogEntry], int]:
    """The log entries from the first deal's start until that action, and the seat that took it."""
    segments = table_store.load_history(table.id, 1, table.version + 1)[1]
    steps = (item for segment in segments for item in log.replay_segment(segment, table.match.config))
    entries: list[LogEntry] = []
    action_count = 0
    for before, step, events in iterate_in_slices(steps):
        if before.deal is None:
            continue
        if before.deal.number > MAX_DEAL_NUMBER:
            raise ValidationError.from_field("action", f"Must be in the first {MAX_DEAL_NUMBER} deals.")
        if entries:
            entries[-1] = replace(entries[-1], match=before)
        if isinstance(step, Move):
            if action_count == action_index:
                return entries, step.seat
            action_count += 1
        entries.append(LogEntry(step, [sequenced.event for sequenced in events], before))
    raise ValidationError.from_field("action", f"Must be below {action_count}, the number of the match's actions.")


def _choose_opponent(parent: Table, seat: int, level: str | None) -> Player:
    original = parent.seats[seat]
    return original if level is None and original and original.kind == "ai" else AI_PLAYERS[level or DEFAULT_AI_LEVEL]


def _list_ids(players: Iterable[Player | None]) -> list[str]:
    return [player.id for player in players if player]
