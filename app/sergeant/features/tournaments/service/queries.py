"""Reading and following tournaments."""

from collections.abc import Iterator
from typing import get_args

from sergeant.errors import NotFoundError
from sergeant.features.tournaments import store, views
from sergeant.features.tournaments.models import progress
from sergeant.features.tournaments.models.entries import list_active_player_ids, set_entry_status
from sergeant.features.tournaments.models.standings import compute_standings
from sergeant.features.tournaments.models.tournament import Tournament, TournamentStatus
from sergeant.features.tournaments.views import RoundTableView, TournamentSummaryView, TournamentView
from sergeant.identity import players
from sergeant.identity.principals import Principal
from sergeant.pages import Page
from sergeant.realtime.long_poll import poll_until
from sergeant.realtime.single_flight import coalesce_call
from sergeant.realtime.streams import Feed, Stream, StreamItem
from sergeant.storage.redis.pubsub import Message

_MESSAGE_INTERVAL_S = 0.5


class TournamentNotFoundError(NotFoundError):
    """No tournament has the requested id."""

    def __init__(self) -> None:
        super().__init__("There is no such tournament. See GET /v1/tournaments.")


def require_tournament(tournament_id: str) -> Tournament:
    """Return the tournament. Raises TournamentNotFoundError."""
    tournament = store.load_tournament(tournament_id)
    if tournament is None:
        raise TournamentNotFoundError
    return tournament


def poll_tournament(principal: Principal, tournament_id: str, after: int, wait_s: float) -> TournamentView:
    """Return the tournament, waiting up to `wait_s` while its version is `after`. Raises TournamentNotFoundError."""
    tournament = poll_until(
        principal,
        [store.get_tournament_key(tournament_id)],
        wait_s,
        lambda messages: _load_after_message(messages[-1], tournament_id),
        lambda tournament: tournament.version != after or progress.is_final(tournament),
    )
    return serialize_tournament(tournament, principal)


def stream_tournament(principal: Principal, tournament_id: str, after: int | None) -> Stream:
    """Return the stream of the tournament's versions after `after`, which ends when the tournament does."""
    feed = _TournamentFeed(principal, tournament_id)
    # Each message is the whole of the standings, so changes are coalesced.
    return Stream(principal, [store.get_tournament_key(tournament_id)], feed, after, min_interval_s=_MESSAGE_INTERVAL_S)


def list_tournaments(status: TournamentStatus | None, cursor: str | None, limit: int) -> Page[TournamentSummaryView]:
    """Return a page of summaries of the tournaments with `status`, or of all, newest first."""
    statuses = [status] if status else get_args(TournamentStatus.__value__)
    tournament_ids, next_cursor = store.list_tournament_ids(statuses, cursor, limit)
    tournaments = [
        tournament for tournament in store.load_tournaments(tournament_ids) if status in (None, tournament.status)
    ]
    organisers = players.serialize_players_by_id(tournament.organiser for tournament in tournaments)
    return {
        "items": [views.serialize_summary(tournament, organisers[tournament.organiser]) for tournament in tournaments],
        "next": next_cursor,
    }


def list_round_tables(tournament_id: str, round_number: int | None) -> list[RoundTableView]:
    """Return the tables of round `round_number`, or of the latest. Raises TournamentNotFoundError."""
    tournament = require_tournament(tournament_id)
    opened_rounds = [round_ for round_ in tournament.rounds if round_.opened]
    round_number = round_number or len(opened_rounds)
    if not 1 <= round_number <= len(opened_rounds):
        return []
    tables = opened_rounds[round_number - 1].tables
    player_views = players.serialize_players_by_id(player_id for table in tables for player_id in table.seats)
    return views.serialize_round_tables(tournament, round_number, player_views)


def serialize_tournament(tournament: Tournament, principal: Principal) -> TournamentView:
    """Return the tournament with its standings and the caller's entry."""
    public_fields = coalesce_call(
        ("tournament", tournament.id, tournament.version), lambda: _serialize_public_fields(tournament)
    )
    return {**public_fields, "you": views.serialize_own_entry(tournament, principal.player_id)}


class _TournamentFeed(Feed):
    def __init__(self, principal: Principal, tournament_id: str) -> None:
        self._principal, self._id = principal, tournament_id
        self._version: int | None = None

    def read_updates(self, messages: list[Message]) -> Iterator[StreamItem]:
        tournament = _load_after_message(messages[-1], self._id)
        if tournament.version != self._version:
            view = serialize_tournament(tournament, self._principal)
            self._version, self.ended = tournament.version, progress.is_final(tournament)
            yield tournament.version, view


def _load_after_message(message: Message, tournament_id: str) -> Tournament:
    return (
        coalesce_call(message, lambda: require_tournament(tournament_id))
        if message[1]
        else require_tournament(tournament_id)
    )


def _serialize_public_fields(tournament: Tournament) -> TournamentView:
    if not tournament.ended:
        # The next pairing withdraws those who are deleted or banned. Until then they are only shown so.
        entrant_ids = list_active_player_ids(tournament)
        tournament = set_entry_status(
            tournament, set(entrant_ids).difference(players.get_active_players(entrant_ids)), "withdrawn"
        )
    rows = compute_standings(tournament)
    player_views = players.serialize_players_by_id([tournament.organiser, *(row.player_id for row in rows)])
    return {
        **views.serialize_summary(tournament, player_views[tournament.organiser]),
        "standings": [views.serialize_standing(row, player_views[row.player_id]) for row in rows],
        "you": None,
    }
