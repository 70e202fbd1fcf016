"""Rate limits shared by all processes."""

from math import ceil

from msgspec import Struct

from sergeant.errors import RateLimitedError, SergeantError
from sergeant.runtime import rate_limit_store
from sergeant.runtime.metrics import counters


class RateLimit(Struct, frozen=True):
    """A token bucket: it allows a burst of `max_count`, and refills evenly over `period_s`."""

    unit: str
    """A plural noun, such as "chat messages". It is unique, and appears in the error message."""
    max_count: int
    period_s: int

    def consume_permit(self, client_id: str) -> None:
        """Count one use by `client_id` across all processes, in one round trip. Raises RateLimitedError."""
        if wait_s := rate_limit_store.acquire_permit(f"{self.unit}:{client_id}", self.max_count, self.period_s):
            raise self.build_error(wait_s)

    def refund_permit(self, client_id: str) -> None:
        """Undo one `consume_permit`."""
        request = rate_limit_store.PermitRequest(f"{self.unit}:{client_id}", self.max_count, self.period_s, -1)
        rate_limit_store.acquire_permits([request])

    def build_error(self, wait_s: float) -> SergeantError:
        """Count a rejection, and return the RateLimitedError that tells the client to wait `wait_s`."""
        counters["limited", self.unit] += 1
        retry_after_s = ceil(wait_s)
        detail = f"The limit is {self.max_count:,} {self.unit} in {self.period_s:,} s. Try again in {retry_after_s} s."
        return RateLimitedError(detail, retry_after_s=retry_after_s)
