"""The ways for a bot to get matches, other than challenges. Each is a `MatchSource`."""

import logging
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import inf

from sergeant.sdk.api_types import Entry, QueueOptions, TableOptions, Tournament
from sergeant.sdk.client import Client
from sergeant.sdk.connection import ServerError
from sergeant.sdk.runner import MatchProgress, MatchSource

log = logging.getLogger(__name__)

POLL_INTERVAL_S = 1
"""Well within the five seconds in which the queue must have heard from a player to seat it."""

# Between batches of new tables, the bot moves at those that it has.
_TABLE_BATCH_SIZE = 20
_TOURNAMENT_POLL_INTERVAL_S = 3


@dataclass
class MatchQuota:
    """The numbers of matches to play. They include those found unfinished at the start."""

    max_concurrent: int
    max_total: float

    def has_capacity(self, progress: MatchProgress) -> bool:
        """Return whether another match may start now."""
        active_count = len(progress.tables) + len(progress.agreed_challenges)
        return active_count < self.max_concurrent and len(progress.finished_tables) + active_count < self.max_total

    def get_wait_s(self, progress: MatchProgress) -> float | None:
        """Return the result of `request_matches` for a source that has nothing to poll."""
        return None if len(progress.finished_tables) + len(progress.tables) >= self.max_total else inf


class RetryableRequest:
    """A request that is retried without blocking, since sleeping would let the clocks at other tables run."""

    def __init__(self) -> None:
        self.idempotency_key = uuid.uuid4().hex
        """The same for every attempt until one succeeds."""
        self._next_attempt_at = 0.0
        self._has_warned = False

    def try_send[T](self, send_request: Callable[[], T]) -> T | None:
        """Return the result of `send_request`, or None to be called again. Raises its ServerError if that is final."""
        if time.monotonic() < self._next_attempt_at:
            return None
        try:
            response = send_request()
        except ServerError as error:
            if not error.is_retryable and error.code != "too_many_tables":
                raise
            if not self._has_warned:
                log.warning("%s Trying again.", error)
            self._next_attempt_at, self._has_warned = time.monotonic() + (error.retry_after_s or POLL_INTERVAL_S), True
            return None
        self.idempotency_key = uuid.uuid4().hex
        return response


class AiTableSource(MatchSource):
    """Opens tables against the server's AI."""

    def __init__(self, client: Client, quota: MatchQuota, options: TableOptions) -> None:
        self._quota = quota
        self._request = RetryableRequest()
        self._create_table = lambda: client.create_table(idempotency_key=self._request.idempotency_key, **options)

    def request_matches(self, progress: MatchProgress) -> float | None:
        for _ in range(_TABLE_BATCH_SIZE):
            if not self._quota.has_capacity(progress):
                return self._quota.get_wait_s(progress)
            if not (table := self._request.try_send(self._create_table)):
                return POLL_INTERVAL_S
            progress.add_table(table["id"])
        return 0


class QuickMatchSource(MatchSource):
    """Queues for matches that the server pairs, one ticket at a time."""

    def __init__(self, client: Client, quota: MatchQuota, options: QueueOptions) -> None:
        self._client = client
        self._quota = quota
        self._join_request, self._renew_request = RetryableRequest(), RetryableRequest()
        self._join_queue = lambda: client.join_queue(idempotency_key=self._join_request.idempotency_key, **options)
        self._is_queued = False
        self._next_renewal_at = 0.0

    def request_matches(self, progress: MatchProgress) -> float | None:
        if self._is_queued and time.monotonic() >= self._next_renewal_at:
            self._next_renewal_at = time.monotonic() + POLL_INTERVAL_S
            if (ticket := self._renew_request.try_send(self._client.get_ticket)) and ticket["status"] != "waiting":
                self._is_queued = False
                if ticket["table"]:
                    progress.add_table(ticket["table"])
        if not self._is_queued:
            if not self._quota.has_capacity(progress):
                return self._quota.get_wait_s(progress)
            if self._join_request.try_send(self._join_queue):
                self._is_queued = True
                log.info("Queued for a quick match.")
        return POLL_INTERVAL_S

    def close(self) -> None:
        if self._is_queued:
            with suppress(ServerError):
                self._client.leave_queue()


class InvitationSource(MatchSource):
    """Takes a seat at one table."""

    def __init__(self, client: Client, table_id: str, invite: str) -> None:
        self._request = RetryableRequest()
        self._join_table = lambda: client.join_table(table_id, invite)
        self._is_seated = False

    def request_matches(self, progress: MatchProgress) -> float | None:
        if not self._is_seated:
            if not (table := self._request.try_send(self._join_table)):
                return POLL_INTERVAL_S
            self._is_seated = True
            progress.add_table(table["id"])
            log.info("Seated at table %s.", table["id"])
        return None


class TournamentSource(MatchSource):
    """Enters a tournament and waits until it ends. Its tables arrive like any others."""

    def __init__(self, client: Client, tournament_id: str) -> None:
        self._request = RetryableRequest()
        self._enter_tournament = lambda: client.enter_tournament(tournament_id)
        self._get_tournament = lambda: client.get_tournament(tournament_id)
        self._entry: Entry | None = None
        self._is_over = False

    def request_matches(self, progress: MatchProgress) -> float | None:
        if not self._entry:
            self._entry = self._request.try_send(self._enter_tournament)
            if not self._entry:
                return POLL_INTERVAL_S
            log.info("Entered the tournament. The entry is %s.", self._entry["status"])
        if not self._is_over and not progress.tables and (tournament := self._request.try_send(self._get_tournament)):
            self._is_over = _report_if_over(tournament, self._entry["player"]["id"])
        return None if self._is_over else _TOURNAMENT_POLL_INTERVAL_S


def _report_if_over(tournament: Tournament, player_id: str) -> bool:
    entry_status = tournament["you"]["status"] if tournament["you"] else "removed"
    if tournament["status"] in ("finished", "cancelled"):
        log.info("The tournament is %s.", tournament["status"])
    elif entry_status not in ("active", "pending"):
        log.info("The entry is %s.", entry_status)
    else:
        return False
    for row in tournament["standings"]:
        if row["player"]["id"] == player_id:
            log.info("Rank %d of %d, with %g points.", row["rank"], len(tournament["standings"]), row["points"])
    return True
