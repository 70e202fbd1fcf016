"""The match sources that answer challenges by a policy, and that issue them."""

import logging
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import inf

from sergeant.sdk.api_types import Challenge, TableOptions
from sergeant.sdk.client import Client
from sergeant.sdk.connection import ServerError, format_path
from sergeant.sdk.match_sources import POLL_INTERVAL_S, MatchQuota, RetryableRequest
from sergeant.sdk.runner import MatchProgress, MatchSource

log = logging.getLogger(__name__)

MOVES_PER_DEAL = 20
"""About how many increments a seat gets in a deal."""

_BUSY_RETRY_DELAY_S = 5
_MAX_SEARCH_RESULT_COUNT = 1000


@dataclass(frozen=True)
class ChallengePolicy:
    """Which challenges to accept. The clock limits apply to the initial time plus MOVES_PER_DEAL increments."""

    kinds: Collection[str]
    """Challengers of these kinds are accepted, as are those in `player_ids`."""
    player_ids: Collection[str]
    rulesets: Collection[str]
    accepts_house_rules: bool
    min_clock_s: float
    max_clock_s: float

    def find_decline_reason(self, challenge: Challenge) -> str | None:
        """Return the API's code for why `challenge` is unacceptable, or None."""
        challenger, settings = challenge["challenger"], challenge["settings"]
        if challenger["kind"] not in self.kinds and challenger["id"] not in self.player_ids:
            return "no_bots" if "human" in self.kinds else "only_bots" if "bot" in self.kinds else "generic"
        if settings["ruleset"] not in self.rulesets or (settings["house_rules"] and not self.accepts_house_rules):
            return "ruleset"
        clock = settings["clock"]
        clock_s = clock["initial_s"] + MOVES_PER_DEAL * clock["increment_s"] if clock else inf
        return "too_fast" if clock_s < self.min_clock_s else "too_slow" if clock_s > self.max_clock_s else None


def find_player_id(client: Client, id_or_name: str) -> str:
    """Return the id of the player with this id, or else of the only one with this name, preferring one who is online.

    Raises ServerError if there is none, or several.
    """
    id_or_name = id_or_name.strip()
    try:
        client.request_json("GET", format_path("/v1/players/{}", id_or_name))
        return id_or_name
    except ServerError as error:
        if error.code != "not_found":
            raise
    for online in True, None:
        found = list(islice(client.search_players(id_or_name, online=online), _MAX_SEARCH_RESULT_COUNT))
        ids = [player["id"] for player in found if player["name"].casefold() == id_or_name.casefold()]
        if len(ids) == 1:
            return ids[0]
        if ids:
            raise ServerError(
                "conflict", f"Several players are named {id_or_name!r}. Give an id: {', '.join(ids[:9])}."
            )
    raise ServerError("not_found", f"No player has the id or name {id_or_name!r}.")


class _AgreedChallenges:
    """The challenges that the bot has issued or accepted, which are polled until they end."""

    def __init__(self, client: Client) -> None:
        self.ids: set[str] = set()
        self._client = client
        self._request = RetryableRequest()
        self._next_poll_at = 0.0

    def update_challenge(self, challenge: Challenge, progress: MatchProgress) -> None:
        for ids in self.ids, progress.agreed_challenges:
            ids.add(challenge["id"]) if challenge["status"] == "pending" else ids.discard(challenge["id"])
        if challenge["table"]:
            progress.add_table(challenge["table"])

    def poll_challenges(self, progress: MatchProgress) -> list[Challenge]:
        """Update `progress`, and return the challenges that have just ended without a match."""
        if time.monotonic() < self._next_poll_at:
            return []
        self._next_poll_at, failed = time.monotonic() + POLL_INTERVAL_S, []
        for challenge_id in self.ids.copy():
            if challenge := self._request.try_send(partial(self._client.get_challenge, challenge_id)):
                self.update_challenge(challenge, progress)
                failed += [] if challenge["status"] in ("pending", "accepted") else [challenge]
        return failed


class ChallengeAcceptor(MatchSource):
    """Answers each challenge to the bot. With no `policy` it declines all, so that no challenger is left waiting."""

    def __init__(self, client: Client, quota: MatchQuota, policy: ChallengePolicy | None) -> None:
        self._client = client
        self._quota = quota
        self._policy = policy
        self._agreed = _AgreedChallenges(client)
        self._request = RetryableRequest()

    def request_matches(self, progress: MatchProgress) -> float | None:
        self._agreed.poll_challenges(progress)
        # The others wait for the next call, so that a flood of challenges can't delay the bot's moves.
        has_answered = bool(progress.open_challenges) and self._answer_challenge(progress.open_challenges[0], progress)
        wait_s = self._quota.get_wait_s(progress) if self._policy else None
        if wait_s is None and not progress.tables and not self._agreed.ids:
            return None
        if has_answered:
            return 0
        return POLL_INTERVAL_S if self._agreed.ids or progress.open_challenges else wait_s

    def close(self) -> None:
        for challenge_id in self._agreed.ids:
            with suppress(ServerError):
                self._client.decline_challenge(challenge_id, "later")

    def _answer_challenge(self, challenge: Challenge, progress: MatchProgress) -> bool:
        reason = self._policy.find_decline_reason(challenge) if self._policy else "generic"
        if reason is None and not self._quota.has_capacity(progress):
            reason = "later"
        decline = partial(self._client.decline_challenge, challenge["id"], reason or "")
        try:
            answered = self._request.try_send(
                decline if reason else partial(self._client.accept_challenge, challenge["id"])
            )
        except ServerError as error:
            # The challenge may have ended meanwhile, which is no reason to stop answering others.
            log.info("Couldn't answer the challenge of %s: %s", challenge["challenger"]["name"], error)
            return False
        if answered:
            self._agreed.update_challenge(answered, progress)
            verdict = f"Declined ({reason})" if reason else "Accepted"
            log.info(
                "%s a challenge from %s (%s).", verdict, challenge["challenger"]["name"], challenge["challenger"]["id"]
            )
        return answered is not None


class ChallengeIssuer(MatchSource):
    """Challenges the same opponents, one challenge at a time. It asks again only after a bot's `later`."""

    def __init__(self, client: Client, quota: MatchQuota, opponent_ids: Sequence[str], options: TableOptions) -> None:
        self._client = client
        self._quota = quota
        self._agreed = _AgreedChallenges(client)
        self._request = RetryableRequest()
        self._create_challenge = lambda: client.create_challenge(
            opponent_ids, idempotency_key=self._request.idempotency_key, **options
        )
        self._next_attempt_at = 0.0

    def request_matches(self, progress: MatchProgress) -> float | None:
        for failed in self._agreed.poll_challenges(progress):
            decline = failed["decline"]
            if decline is None:
                raise ServerError(failed["status"], f"The challenge has {failed['status']}.")
            if (decline["player"]["kind"], decline["reason"]) != ("bot", "later"):
                raise ServerError(
                    "declined", f"{decline['player']['name']} declined the challenge: {decline['reason']}"
                )
            self._next_attempt_at = time.monotonic() + _BUSY_RETRY_DELAY_S
        if self._agreed.ids or time.monotonic() < self._next_attempt_at:
            return POLL_INTERVAL_S
        if not self._quota.has_capacity(progress):
            return self._quota.get_wait_s(progress)
        if challenge := self._request.try_send(self._create_challenge):
            self._agreed.update_challenge(challenge, progress)
            log.info("Challenged %s.", " and ".join(opponent["name"] for opponent in challenge["opponents"]))
        return POLL_INTERVAL_S

    def close(self) -> None:
        for challenge_id in self._agreed.ids:
            with suppress(ServerError):
                self._client.cancel_challenge(challenge_id)
