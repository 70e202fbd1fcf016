"""Validates Redis URLs, and parses the Sentinel form, which redis-py doesn't know.

That form is `redis+sentinel://[user:password@]host:port,host:port/service[/db][?sentinel_password=...]`.
"""

from typing import Self
from urllib.parse import parse_qs, urlsplit

from msgspec import Struct

type Address = tuple[str, int]


class SentinelUrl(Struct, frozen=True):
    addresses: list[Address]
    service: str
    password: str | None
    """The password of the Sentinels."""
    userinfo: str
    """`user:password@` for the servers that they monitor, or empty."""
    database: str

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """Return the parts of a Sentinel URL, or None for another scheme. Raises ValueError if it is malformed."""
        url = urlsplit(text)
        if url.scheme != "redis+sentinel":
            return None
        userinfo, separator, hosts = url.netloc.rpartition("@")
        sentinels = [urlsplit(f"//{host}") for host in hosts.split(",")]
        addresses = [(sentinel.hostname or "", sentinel.port or 0) for sentinel in sentinels]
        service, _, database = url.path.strip("/").partition("/")
        if not service or not all(host and port for host, port in addresses):
            raise ValueError("A Sentinel URL needs a service name, and a host and port for each Sentinel.")
        password = parse_qs(url.query).get("sentinel_password", [None])[0]
        return cls(addresses, service, password, userinfo + separator, database or "0")

    def format_url(self, scheme: str, address: Address) -> str:
        """Return an ordinary URL for `address`, with this one's credentials and database."""
        host, port = address
        return f"{scheme}://{self.userinfo}{f'[{host}]' if ':' in host else host}:{port}/{self.database}"


def is_redis_url(text: str) -> bool:
    """Return whether `text` is a well-formed `redis`, `rediss`, `unix` or `redis+sentinel` URL."""
    try:
        url = urlsplit(text)
        path = url.path.strip("/")
        match url.scheme:
            case "redis" | "rediss":
                return bool(url.hostname) and url.port != 0 and (not path or path.isdecimal())
            case "unix":
                return bool(path) and not url.hostname
        return SentinelUrl.parse(text) is not None
    except ValueError:
        return False
