"""Quick match. A ticket is paired only while its player keeps renewing it."""

from collections.abc import Iterable, Mapping
from math import ceil
from operator import itemgetter

from msgspec.structs import replace

from sergeant.errors import NotFoundError, RateLimitedError
from sergeant.features.matchmaking import models, store
from sergeant.features.matchmaking.models import Candidate, MatchPreferences, Ticket
from sergeant.features.matchmaking.store import Pairing, QueuedTicket
from sergeant.features.matchmaking.views import TicketView, serialize_ticket
from sergeant.features.ratings.models import POINTS_PER_MU
from sergeant.features.ratings.store import ratings as ratings_store
from sergeant.features.tables.service import quotas, server_tables
from sergeant.features.tables.service.tables import generate_secret
from sergeant.identity import offers, players
from sergeant.identity.principals import PlayerPrincipal
from sergeant.realtime import notices
from sergeant.realtime.long_poll import poll_until
from sergeant.realtime.streams import KEEP_ALIVE_INTERVAL_S, KeepAliveCallback
from sergeant.rules import clock
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import AI_LEVELS, Player
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.table import Origin, Table, TableSettings
from sergeant.runtime import admission
from sergeant.runtime.rate_limits import RateLimit
from sergeant.storage.ids import derive_id, generate_id
from sergeant.storage.redis import game_time
from sergeant.storage.redis.pubsub import RESYNC, Message

MAX_WAIT_S = 3
RENEWAL_TIMEOUT_MS = 5000
TICKET_TTL_MS = 30_000

_TICKET_LIMIT = RateLimit("quick-match tickets", max_count=600, period_s=60)
_RENEWAL_INTERVAL_S = 2.0
_PAIRING_INTERVAL_MS = 500
_PAIRING_BATCH_SIZE = 1500


def join_queue(principal: PlayerPrincipal, preferences: MatchPreferences, idempotency_key: str | None) -> TicketView:
    """Replace the caller's ticket and return it.

    Equal `preferences` keep the queue position. Raises as `check_table_quota` reports, or RateLimitedError.
    """
    player = principal.player
    _TICKET_LIMIT.consume_permit(player.id)

    def issue_ticket(previous: Ticket | None, now: int) -> Ticket:
        if error := quotas.check_table_quota(player):
            raise error
        if cooldown_s := _get_cooldown_s(player.id, now):
            detail = f"You made no move in several quick matches today. You can queue again in {cooldown_s} s."
            raise RateLimitedError(detail, retry_after_s=cooldown_s)
        offers.register_offer(player, offers.TICKET_OFFER_ID)
        keeps_position = previous and previous.status == "waiting" and previous.preferences == preferences
        return previous if previous and keeps_position else Ticket(preferences, player.kind, now)

    return _notify_ticket_change(
        player.id,
        store.update_ticket(player.id, issue_ticket, idempotency_key and derive_id(player.id, idempotency_key)),
    )


def leave_queue(principal: PlayerPrincipal) -> TicketView:
    """Cancel the caller's ticket if it is waiting, and return it. Raises NotFoundError if there is none."""

    def cancel_ticket(ticket: Ticket | None, now: int) -> Ticket:
        ticket = _require_ticket(ticket)
        return replace(ticket, status="cancelled") if ticket.status == "waiting" else ticket

    return _notify_ticket_change(principal.player.id, store.update_ticket(principal.player.id, cancel_ticket))


def withdraw_ticket(player: Player, *, is_removed: bool) -> None:
    """Make the player's waiting ticket lapse, if `is_removed` or another timed match has started for them."""

    def is_invalid(ticket: Ticket | None) -> bool:
        is_waiting = ticket is not None and ticket.status == "waiting"
        return is_waiting and (is_removed or offers.has_offer_lapsed(player, offers.TICKET_OFFER_ID))

    def lapse_ticket(ticket: Ticket | None, now: int) -> Ticket:
        ticket = _require_ticket(ticket)
        return replace(ticket, status="lapsed") if is_invalid(ticket) else ticket

    if is_invalid(store.load_ticket(player.id)):
        ticket = store.update_ticket(player.id, lapse_ticket)
        if ticket.status == "lapsed":
            _notify_ticket_change(player.id, ticket)


def record_no_shows(finished_tables: Iterable[Table]) -> None:
    """Count each quick match that a player forfeited without a move, and end their ticket if they must now wait."""
    for table in finished_tables:
        result = table.match.result
        if result and clock.is_no_show(table, result) and (player := table.seats[result.forfeited or 0]):
            now = game_time.read_clock(offers.SHARD).wall
            store.record_no_show(player.id, table.id, now)
            if _get_cooldown_s(player.id, now):
                withdraw_ticket(player, is_removed=True)


def poll_ticket(principal: PlayerPrincipal, wait_s: float) -> TicketView:
    """Renew the caller's ticket and return it, waiting up to `wait_s` for a change. Raises NotFoundError if none."""
    player_id = principal.player.id

    def renew_ticket(messages: list[Message]) -> tuple[Ticket, bool]:
        ticket = _require_ticket(store.renew_ticket(player_id))
        return ticket, ticket.status != "waiting" or RESYNC not in messages

    channels = [store.get_ticket_key(player_id)]
    ticket, _ = poll_until(principal, channels, min(wait_s, MAX_WAIT_S), renew_ticket, is_ready=itemgetter(1))
    return _open_table_and_serialize(ticket)


def create_ticket_renewer(principal: PlayerPrincipal) -> KeepAliveCallback:
    """Return a callback that renews the caller's ticket from their notice stream."""
    is_waiting = False

    def keep_alive(has_messages: bool) -> float:
        nonlocal is_waiting
        if has_messages or is_waiting:
            ticket = store.renew_ticket(principal.player.id)
            is_waiting = ticket is not None and ticket.status == "waiting"
        return _RENEWAL_INTERVAL_S if is_waiting else KEEP_ALIVE_INTERVAL_S

    return keep_alive


def pair_queue(queue: str) -> None:
    """Pair the queue's renewed tickets, expire its stale ones, and schedule the next pass unless it is empty."""
    now, queued = store.load_queue(queue, _PAIRING_BATCH_SIZE)
    if not queued:
        return
    store.schedule_pairing(queue, now + _PAIRING_INTERVAL_MS)
    renewed = {player_id: entry for player_id, entry in queued.items() if now - entry.renewed_at <= RENEWAL_TIMEOUT_MS}
    expired_ids = [player_id for player_id, entry in queued.items() if now - entry.renewed_at > TICKET_TTL_MS]
    active_players = players.get_active_players([*renewed, *AI_LEVELS])
    offer_states = offers.load_offer_states(active_players.values(), offers.TICKET_OFFER_ID)
    for player_id, state in offer_states.items():
        if state.has_lapsed:
            del renewed[player_id]
    can_pair = renewed and not admission.check_can_start_match()
    pairings = _compute_pairings(renewed, active_players, now) if can_pair else {}
    lapsed_ids = store.commit_pairings(queued, pairings, offer_states, expired_ids, now)
    notices.send_notices(
        ((player_id, {"type": "queue_changed", "status": "lapsed"}) for player_id in lapsed_ids), deduplicate=False
    )


def open_paired_table(table_id: str) -> None:
    """Create the table of a pairing, if it doesn't exist yet."""
    if pairing := store.load_pairing(table_id):
        preferences, seated = pairing.preferences, pairing.players
        deal_count = RULESETS[preferences.ruleset].default_max_deals or models.DEAL_COUNT
        config = create_match_config(preferences.ruleset, generate_secret(), deal_count)
        settings = TableSettings(preferences.clock, server_tables.choose_room(seated))
        server_tables.open_full_table(table_id, config, settings, seated, Origin("quick", preferences.rated))
        store.delete_pairing(table_id)


def _compute_pairings(
    queued: Mapping[str, QueuedTicket], active_players: Mapping[str, Player], now: int
) -> dict[str, Pairing]:
    preferences = next(iter(queued.values())).ticket.preferences
    skills = {
        player_id: POINTS_PER_MU * rating.mu
        for player_id, rating in ratings_store.load_ratings(preferences.ruleset, list(active_players)).items()
    }
    candidates = [
        Candidate(player_id, entry.ticket, skills[player_id], max(0, now - entry.ticket.created_at) / 1000)
        for player_id, entry in queued.items()
        if player_id in active_players
    ]
    tables = models.pair_candidates(candidates, {ai_id: skills[ai_id] for ai_id in AI_LEVELS})
    return {
        generate_id(): Pairing(preferences, tuple(active_players[player_id] for player_id in seats)) for seats in tables
    }


def _get_cooldown_s(player_id: str, now: int) -> int:
    return max(0, ceil((models.get_cooldown_end(store.list_no_show_times(player_id, now)) - now) / 1000))


def _require_ticket(ticket: Ticket | None) -> Ticket:
    if ticket is None:
        raise NotFoundError("You aren't queued. Queue with POST /v1/matchmaking.")
    return ticket


def _notify_ticket_change(player_id: str, ticket: Ticket) -> TicketView:
    notices.send_notices([(player_id, {"type": "queue_changed", "status": ticket.status})], deduplicate=False)
    return _open_table_and_serialize(ticket)


def _open_table_and_serialize(ticket: Ticket) -> TicketView:
    if ticket.table:
        open_paired_table(ticket.table)  # So that the table exists by the time that its id is known.
    return serialize_ticket(ticket)
