"""Issuing and answering challenges, and starting their matches."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from sergeant import text as user_text
from sergeant.errors import ConflictError, NotFoundError, ValidationError
from sergeant.features.challenges import models, store
from sergeant.features.challenges.models import Challenge
from sergeant.features.challenges.views import ChallengeView, serialize_challenges
from sergeant.features.tables.service import quotas, server_tables, tables
from sergeant.features.tables.service.tables import NewTable
from sergeant.identity import offers, players, presence, sanctions
from sergeant.identity.principals import PlayerPrincipal
from sergeant.realtime import notices
from sergeant.realtime.long_poll import poll_until
from sergeant.rules.players import AI_PLAYERS, Player
from sergeant.rules.table import Origin
from sergeant.runtime.rate_limits import RateLimit
from sergeant.storage.ids import derive_id, generate_id
from sergeant.storage.redis.pubsub import Message

MAX_TTL_S = presence.IDLE_TIMEOUT_MS // 1000
"""A challenge expires, so that no clock starts for a player who has since become idle."""
MAX_REASON_LENGTH = 200
MAX_PENDING_CHALLENGES = 20
"""That one player has issued, and that await one player's answer."""
MAX_PENDING_PER_OPPONENT = 5
DEFAULT_AI_LEVEL = "medium"

# By address, since a new guest is free.
_PERSON_CHALLENGE_LIMIT = RateLimit("challenges to one person", max_count=20, period_s=600)


class ChallengeNotFoundError(NotFoundError):
    """The challenge doesn't exist, or the caller isn't one of its players."""

    def __init__(self) -> None:
        super().__init__("You have no such challenge. See GET /v1/challenges.")


def create_challenge(
    principal: PlayerPrincipal,
    opponent_ids: Sequence[str],
    requested: NewTable,
    *,
    ttl_s: int,
    address: str,
    idempotency_key: str | None,
) -> ChallengeView:
    """Challenge one or two players, or return the challenge that `idempotency_key` has already created.

    Raises ValidationError, ForbiddenError if an opponent has blocked the caller, ConflictError if too many are pending,
    RateLimitedError, or the error of `check_table_quota`.
    """
    challenger = principal.player
    ai_levels = tuple(requested.ai) or (DEFAULT_AI_LEVEL,) * (2 - len(opponent_ids))
    if len(opponent_ids) + len(ai_levels) != 2:
        raise ValidationError.from_field("ai", "Must name one level for one opponent, and none for two.")
    config, settings = tables.build_table_settings(requested)
    challenge_id = generate_id() if idempotency_key is None else derive_id("challenge", challenger.id, idempotency_key)

    def create(existing: Challenge | None, now: int) -> Challenge:
        if existing:
            return existing
        _check_can_challenge(challenger, opponent_ids, address)
        table_id = generate_id()
        offers.register_offer(challenger, table_id)
        return Challenge(
            id=challenge_id,
            challenger_id=challenger.id,
            opponent_ids=tuple(opponent_ids),
            ai_levels=ai_levels,
            table_id=table_id,
            config=config,
            settings=settings,
            created_at=now,
            expires_at=now + 1000 * ttl_s,
            has_idempotency_key=idempotency_key is not None,
        )

    challenge = store.update_challenge(challenge_id, create)
    is_same = (challenge.opponent_ids, challenge.ai_levels) == (tuple(opponent_ids), ai_levels)
    if not (is_same and tables.matches_request(challenge.config, challenge.settings, requested)):
        raise ValidationError.from_field(
            "Idempotency-Key", "This key has already made another challenge. Use a new key."
        )
    return _propagate_change(challenge)


def list_challenges(principal: PlayerPrincipal) -> list[ChallengeView]:
    """Return the pending challenges that the caller has issued or received, oldest first."""
    return serialize_challenges(store.list_pending_challenges(principal.player.id))


def poll_challenge(principal: PlayerPrincipal, challenge_id: str, wait_s: float) -> ChallengeView:
    """Return the challenge, waiting up to `wait_s` while it is pending. Raises ChallengeNotFoundError."""

    def read_challenge(messages: list[Message]) -> Challenge:
        return _require_player(next(iter(store.load_challenges([challenge_id])), None), principal.player.id)

    channels = [store.get_challenge_key(challenge_id)]
    challenge = poll_until(principal, channels, wait_s, read_challenge, lambda latest: latest.status != "pending")
    return serialize_challenges([challenge])[0]


def accept_challenge(principal: PlayerPrincipal, challenge_id: str) -> ChallengeView:
    """Accept, and start the match if it is the last acceptance. Raises as `models.accept_challenge` does."""
    player = principal.player

    def accept(challenge: Challenge) -> Challenge:
        accepted = models.accept_challenge(challenge, player.id)
        if accepted is not challenge:
            if error := quotas.check_table_quota(player):
                raise error
            offers.register_offer(player, challenge.table_id)
        return accepted

    return _update_own_challenge(player.id, challenge_id, accept)


def decline_challenge(principal: PlayerPrincipal, challenge_id: str, reason: str) -> ChallengeView:
    """Decline. Raises as `models.decline_challenge` does, or MutedError if `reason` is a muted player's text."""
    player_id = principal.player.id
    reason = user_text.normalize_text("reason", reason, MAX_REASON_LENGTH)
    if reason not in models.DECLINE_CODES:
        sanctions.require_not_muted(player_id)
    return _update_own_challenge(
        player_id, challenge_id, lambda challenge: models.decline_challenge(challenge, player_id, reason)
    )


def cancel_challenge(principal: PlayerPrincipal, challenge_id: str) -> ChallengeView:
    """Cancel the caller's challenge. Raises as `models.cancel_challenge` does."""
    player_id = principal.player.id
    return _update_own_challenge(
        player_id, challenge_id, lambda challenge: models.cancel_challenge(challenge, player_id)
    )


def decline_challenges_from(principal: PlayerPrincipal, challenger_id: str) -> None:
    """Decline each pending challenge that `challenger_id` has issued to the caller."""
    for challenge in store.list_pending_challenges(principal.player.id):
        if challenge.challenger_id == challenger_id:
            with suppress(ConflictError):
                decline_challenge(principal, challenge.id, "generic")


def withdraw_challenges(player: Player, *, is_removed: bool) -> None:
    """End the player's pending challenges: all if `is_removed`, and otherwise those where their offer has lapsed."""

    def close_if_lapsed(challenge: Challenge) -> Challenge:
        has_lapsed = not challenge.is_awaiting(player.id) and offers.has_offer_lapsed(player, challenge.table_id)
        return models.close_challenge(challenge, "lapsed") if is_removed or has_lapsed else challenge

    for challenge in store.list_pending_challenges(player.id):
        _update_own_challenge(player.id, challenge.id, close_if_lapsed)


def process_challenge(challenge_id: str) -> None:
    """Repeat whatever the latest change may have left undone, and apply an expiry that is due."""
    for challenge in store.load_challenges([challenge_id]):
        _propagate_change(challenge)


def _check_can_challenge(challenger: Player, opponent_ids: Sequence[str], address: str) -> None:
    if len({challenger.id, *opponent_ids}) <= len(opponent_ids):
        raise ValidationError.from_field("opponents", "Must be different players, other than yourself.")
    opponents = players.get_active_players(opponent_ids)
    for opponent_id in opponent_ids:
        if opponent_id not in opponents or opponents[opponent_id].kind == "ai":
            message = f"No person or bot has the id {opponent_id}. See GET /v1/players, or use `ai` for an AI seat."
            raise ValidationError.from_field("opponents", message)
    players.require_not_blocked(challenger.id, opponents.values())
    if error := quotas.check_table_quota(challenger):
        raise error
    pending = store.list_pending_challenges(challenger.id)
    issued = [challenge for challenge in pending if challenge.challenger_id == challenger.id]
    if len(issued) >= MAX_PENDING_CHALLENGES:
        raise ConflictError(f"You have {MAX_PENDING_CHALLENGES} pending challenges. Cancel one first.")
    for opponent in opponents.values():
        received = [item for item in store.list_pending_challenges(opponent.id) if item.is_awaiting(opponent.id)]
        own_count = sum(challenge.challenger_id == challenger.id for challenge in received)
        if own_count >= MAX_PENDING_PER_OPPONENT or len(received) >= MAX_PENDING_CHALLENGES:
            raise ConflictError(f"{opponent.name} has too many challenges to answer. Try again later.")
        if opponent.kind == "human":
            _PERSON_CHALLENGE_LIMIT.consume_permit(f"{opponent.id}:{address}")


def _require_player(challenge: Challenge | None, player_id: str) -> Challenge:
    if challenge is None or player_id not in challenge.player_ids:
        raise ChallengeNotFoundError
    return challenge


def _update_own_challenge(
    player_id: str, challenge_id: str, update_function: Callable[[Challenge], Challenge]
) -> ChallengeView:
    return _propagate_change(
        store.update_challenge(
            challenge_id, lambda challenge, _: update_function(_require_player(challenge, player_id))
        )
    )


def _propagate_change(challenge: Challenge) -> ChallengeView:
    """Start the match if it is due, update the indexes and notify the players. It is idempotent."""
    if challenge.is_starting:
        challenge = _start_match(challenge)
    (view,) = serialize_challenges([challenge])
    store.update_indexes(challenge, view)
    # These index writes may have overwritten those of a later change.
    for latest in store.load_challenges([challenge.id]):
        if latest != challenge:
            return _propagate_change(latest)
    if challenge.status == "pending" and not challenge.accepted_ids:
        notice = {"type": "challenge_received", "challenge": challenge.id, "player": challenge.challenger_id}
        notices.send_notices((player_id, notice) for player_id in challenge.opponent_ids)
    else:
        change = {
            "type": "challenge_changed",
            "challenge": challenge.id,
            "status": view["status"],
            "table": view["table"],
        }
        notices.send_notices((player_id, change) for player_id in challenge.player_ids)
    return view


def _start_match(challenge: Challenge) -> Challenge:
    player_ids = [*challenge.player_ids, *(AI_PLAYERS[level].id for level in challenge.ai_levels)]
    # Not a new kind of origin, which clients generated from an earlier spec would reject.
    origin = Origin("hosted", parent=challenge.id)
    has_started = server_tables.open_offered_table(
        challenge.table_id, challenge.config, challenge.settings, player_ids, origin
    )

    def set_outcome(latest: Challenge | None, now: int) -> Challenge:
        if latest and latest.status == "accepted":
            return latest
        return replace(challenge, status="accepted" if has_started else "lapsed")

    return store.update_challenge(challenge.id, set_outcome)
