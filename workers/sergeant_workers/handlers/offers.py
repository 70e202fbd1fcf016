"""Withdraws the offers of a player whose timed match has started, or who is banned or deleted."""

from sergeant.features.challenges import service as challenges_service
from sergeant.features.matchmaking import service as matchmaking_service
from sergeant.features.rematches import service as rematches_service
from sergeant.features.tables.service import reservations
from sergeant.identity import players
from sergeant.identity.jobs import OFFER_WITHDRAWAL_JOB
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_handler


@register_handler(OFFER_WITHDRAWAL_JOB)
def withdraw_offers(job: Job[str]) -> None:
    active_player = players.get_active_players([job.payload]).get(job.payload)
    player = active_player or players.get_players_or_placeholders([job.payload])[job.payload]
    is_removed = active_player is None
    reservations.free_waiting_seats(player, is_removed=is_removed)
    matchmaking_service.withdraw_ticket(player, is_removed=is_removed)
    challenges_service.withdraw_challenges(player, is_removed=is_removed)
    rematches_service.withdraw_agreements(player, is_removed=is_removed)
