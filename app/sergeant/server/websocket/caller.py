"""Who a socket's client is, for as long as their token stays valid."""

from collections.abc import Callable

import gevent
from gevent.lock import Semaphore

from sergeant.identity import authentication
from sergeant.identity.principals import Principal
from sergeant.identity.store import get_account_key
from sergeant.storage.redis.pubsub import Message, Subscriber


class Caller(Subscriber):
    """A principal, and a subscription to their account. `on_change` runs in a new greenlet after each message.

    It also runs when the process starts to shut down.
    """

    __slots__ = ("_lock", "_message_count", "_on_change", "is_verified", "principal")

    def __init__(self, principal: Principal, on_change: Callable[[], None]) -> None:
        super().__init__([get_account_key(principal.player_id)] if principal.player_id else [])
        self.principal, self._on_change = principal, on_change
        self.is_verified = principal.role != "player"
        """False while the account may have changed since the token was checked."""
        self._message_count = 0
        self._lock = Semaphore()

    def deliver(self, message: Message) -> None:
        super().deliver(message)
        self._message_count += 1
        self.is_verified = self.principal.role != "player"
        gevent.spawn(self._on_change)

    def verify_token(self) -> None:
        """Check the token if the account may have changed.

        Raises UnauthenticatedError, BannedError or StorageUnavailableError.
        """
        with self._lock:
            while not self.is_verified and self.principal.role == "player":
                message_count = self._message_count
                self.wait(0)
                authentication.reauthenticate_player(self.principal)
                self.is_verified = message_count == self._message_count
