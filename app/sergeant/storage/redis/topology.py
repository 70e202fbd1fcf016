"""Discovers which Redis server owns each shard, and how many replicas must acknowledge its writes.

A single server owns every shard. Behind Sentinel, that is the primary that the Sentinels report.
"""

import threading
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import Struct
from redis.connection import Connection, parse_url
from redis.crc import key_slot
from redis.exceptions import ClusterDownError, MasterDownError, ReadOnlyError, RedisError
from redis.exceptions import TimeoutError as RedisTimeoutError

from sergeant.redis_url import Address, SentinelUrl
from sergeant.storage.redis.info import Info, count_online_replicas, parse_info
from sergeant.storage.redis.node import TIMEOUT_S, Command, Node
from sergeant.storage.redis.shards import TAGS

_PROBE_TIMEOUT_S = 1.0
_OUTAGE_LOCK_TIMEOUT_S = 0.1

type _Endpoint = Address | None
"""None is the server in the URL."""


class Layout(Struct, frozen=True):
    owners: list[Node]
    """The primary of each shard."""
    required_acks: dict[Node, int]
    """For each primary, how many replicas must hold a write before it is acknowledged."""


class Topology:
    def __init__(self, url: str, max_acks: int) -> None:
        self._max_acks = max_acks
        self._sentinel = SentinelUrl.parse(url)
        if self._sentinel:
            url = self._sentinel.format_url("redis", self._sentinel.addresses[0])
        self._options: dict[str, Any] = {"connection_class": Connection, **parse_url(url), "protocol": 2}
        database_number = int(self._options.get("db", 0))
        self.channel_suffix = f"@{database_number}" if database_number else ""
        """Ends every channel's name, because the databases of one server share their channels."""
        self._nodes: dict[_Endpoint, Node] = {}
        self._probe_nodes: dict[_Endpoint, Node] = {}
        self._seed_nodes: list[_Endpoint] = [*self._sentinel.addresses] if self._sentinel else [None]
        self._last_known_primary: Address | None = None
        self._layout: Layout | None = None
        self._discovery_lock = threading.Lock()
        self._unreachable = False

    def get_layout(self) -> Layout:
        """Return the cached layout, discovering it if necessary. Raises RedisError."""
        return self._layout or self._load_layout()

    def get_owners(self) -> list[Node]:
        """Return the primary of each shard. Raises RedisError."""
        return self.get_layout().owners

    def invalidate_layout(self) -> None:
        """Make the next use discover the layout again."""
        self._layout = None

    def refresh(self) -> None:
        """Discover changes that cause no error, such as a new replica. Errors are ignored."""
        if self._layout:
            with suppress(RedisError):
                self._layout = self._discover()

    def _load_layout(self) -> Layout:
        """Discover the layout, one caller at a time. During an outage the other callers fail fast."""
        if not self._discovery_lock.acquire(blocking=False):
            if self._discovery_lock.acquire(timeout=_OUTAGE_LOCK_TIMEOUT_S if self._unreachable else TIMEOUT_S):
                self._discovery_lock.release()
            if layout := self._layout:
                return layout
            raise RedisTimeoutError("Redis hasn't been found again yet.")
        try:
            layout = self._layout = self._discover()
        except RedisError:
            self._unreachable = True
            raise
        finally:
            self._discovery_lock.release()
        self._unreachable = False
        return layout

    def _discover(self) -> Layout:
        endpoints = [self._query_sentinels(self._sentinel)] * len(TAGS) if self._sentinel else self._query_cluster()
        required_acks = {}
        for endpoint, listed_replicas in dict(endpoints).items():
            info = self._read_info(endpoint)
            if info["role"] != "master":
                raise ReadOnlyError("That Redis server is a replica.")
            # A primary that has been replaced sees no replicas, so its own count isn't enough.
            required_acks[self.get_node(endpoint)] = min(
                self._max_acks, max(listed_replicas, count_online_replicas(info))
            )
        return Layout([self.get_node(endpoint) for endpoint, _ in endpoints], required_acks)

    def _query_cluster(self) -> list[tuple[_Endpoint, int]]:
        """Return each shard's primary and replica count, from the first seed node that answers."""
        if self._seed_nodes == [None] and self._read_info(None).get("cluster_enabled") != "1":
            return [(None, 0)] * len(TAGS)
        (ranges,) = self._query_seed_nodes(("CLUSTER", "SLOTS"))
        if isinstance(ranges, RedisError):
            raise ranges
        slot_ranges = [
            (first, last, [self._parse_address(*server[:2]) for server in servers]) for first, last, *servers in ranges
        ]
        members = [address for *_, addresses in slot_ranges for address in addresses]
        self._seed_nodes = list(dict.fromkeys([*self._seed_nodes, *members]))
        slots = [key_slot(tag.encode()) for tag in TAGS]
        shard_addresses = [
            addresses for slot in slots for first, last, addresses in slot_ranges if first <= slot <= last
        ]
        if len(shard_addresses) < len(TAGS):
            raise ClusterDownError("Some of the Cluster's slots have no primary.")
        return [(primary, len(replicas)) for primary, *replicas in shard_addresses]

    def _query_sentinels(self, sentinel: SentinelUrl) -> tuple[_Endpoint, int]:
        """Return the primary and its live replica count. Without a quorum, assume the maximum."""
        queries = [("SENTINEL", subcommand, sentinel.service) for subcommand in ("GET-MASTER-ADDR-BY-NAME", "REPLICAS")]
        try:
            primary, replicas, quorum = self._query_seed_nodes(*queries, ("SENTINEL", "CKQUORUM", sentinel.service))
        except RedisError:
            if self._last_known_primary is None:
                raise
            return self._last_known_primary, self._max_acks
        if not isinstance(primary, list) or not isinstance(replicas, list):
            raise MasterDownError(f"The Sentinels name no primary for {sentinel.service}: {replicas}")
        self._last_known_primary = self._parse_address(*primary)
        flags = [replica[replica.index(b"flags") + 1] for replica in replicas]
        has_quorum = not isinstance(quorum, RedisError)
        return self._last_known_primary, sum(
            not has_quorum or b"s_down" not in replica_flags for replica_flags in flags
        )

    def _query_seed_nodes(self, *commands: Command) -> list[Any]:
        """Return the replies of the first seed node that answers. Those that fail move to the end of the list."""
        *others, last = seed_nodes = self._seed_nodes
        for endpoint in others:
            with suppress(RedisError):
                return self._get_probe_node(endpoint).run(commands)
            self._seed_nodes = [seed for seed in seed_nodes if seed != endpoint] + [endpoint]
        return self._get_probe_node(last).run(commands)

    def _read_info(self, endpoint: _Endpoint) -> Info:
        (reply,) = self._get_probe_node(endpoint).run([("INFO", "replication", "cluster")])
        if isinstance(reply, RedisError):
            raise reply
        return parse_info(reply)

    def _parse_address(self, host: bytes | None, port: bytes | int) -> Address:
        return host.decode() if host else self._options["host"], int(port)

    def get_node(self, endpoint: _Endpoint) -> Node:
        """Return the connection pool of the server at `endpoint`."""
        return self._nodes.get(endpoint) or self._nodes.setdefault(endpoint, self._create_node(endpoint, TIMEOUT_S))

    def _get_probe_node(self, endpoint: _Endpoint) -> Node:
        """Return a separate pool with a short timeout, so that discovery never queues behind requests."""
        return self._probe_nodes.get(endpoint) or self._probe_nodes.setdefault(
            endpoint, self._create_node(endpoint, _PROBE_TIMEOUT_S)
        )

    def _create_node(self, endpoint: _Endpoint, timeout_s: float) -> Node:
        options: dict[str, Any] = {"socket_timeout": timeout_s, "socket_connect_timeout": timeout_s, **self._options}
        if endpoint:
            options["host"], options["port"] = self._parse_address(endpoint[0].encode(), endpoint[1])
        if self._sentinel and endpoint in self._sentinel.addresses:
            options |= {"db": 0, "username": None, "password": self._sentinel.password}
        return Node(partial(options.pop("connection_class"), **options))
