"""Expiry, anonymization, renaming and upgrade of accounts, and expiry of sanctions."""

from sergeant.features.accounts.service import cleanup, renames, upgrades
from sergeant.features.admin.service import players as admin_players
from sergeant.features.lobby import service as lobby_service
from sergeant.identity import jobs as identity_jobs
from sergeant.identity.jobs import ERASURE_JOB, UNUSED_GUEST_JOB, ErasurePayload
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_handler


@register_handler(UNUSED_GUEST_JOB)
def expire_unused_guest(job: Job[str]) -> None:
    cleanup.delete_unused_guest(job.payload)


@register_handler(ERASURE_JOB)
def erase_player(job: Job[ErasurePayload]) -> None:
    cleanup.anonymize_player(job.payload.player_id, job.payload.cursor)


@register_handler(identity_jobs.SEAT_RENAME_JOB)
def rename_seats(job: Job[str]) -> None:
    renames.rename_seats(job.payload)
    lobby_service.publish_rename(job.payload)


@register_handler(identity_jobs.HISTORY_RENAME_JOB)
def rename_in_history(job: Job[identity_jobs.PlayerPagePayload]) -> None:
    renames.rename_in_history(job.payload.player_id, job.payload.cursor)


@register_handler(identity_jobs.SANCTION_EXPIRY_JOB)
def clear_ended_sanctions(job: Job[str]) -> None:
    admin_players.clear_ended_sanctions(job.payload)


@register_handler(identity_jobs.ACCOUNT_UPGRADE_JOB)
def upgrade_accounts(job: Job[str]) -> None:
    upgrades.upgrade_accounts(job.payload)
