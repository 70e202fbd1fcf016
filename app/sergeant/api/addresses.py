"""The client's IP address."""

from functools import lru_cache
from ipaddress import IPv6Address, ip_network
from wsgiref.types import WSGIEnvironment

from sergeant.settings import get_settings


def get_client_address(environ: WSGIEnvironment) -> str:
    """Return the client's address. Each trusted proxy appends one X-Forwarded-For entry; earlier ones are untrusted."""
    if proxies := get_settings().trusted_proxies:
        forwarded = environ.get("HTTP_X_FORWARDED_FOR", "").split(",")
        if len(forwarded) >= proxies and (address := forwarded[-proxies].strip()):
            return normalize_address(address[:64])
    return normalize_address(environ.get("REMOTE_ADDR", ""))


@lru_cache(maxsize=1024)
def normalize_address(address: str) -> str:
    """Drop any port, and count an IPv6 /64, which one subscriber holds, as one address."""
    if address.count(":") < 2:
        return address.partition(":")[0]
    try:
        parsed = IPv6Address(address.removeprefix("[").partition("]")[0])
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ip_network((parsed, 64), strict=False))
