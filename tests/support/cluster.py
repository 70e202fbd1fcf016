"""Operations on a test's own Redis Cluster, given each node's URL by name."""

from contextlib import contextmanager
from urllib.parse import urlsplit

import redis

from tests.support.waiting import wait_until

PRIMARY_COUNT = 3

_SLOT_RANGES = [(0, 5460), (5461, 10922), (10923, 16383)]
_HOST = "127.0.0.1"


class Cluster:
    """The first three nodes start as the primaries. Any others start as their replicas, in the same order."""

    def __init__(self):
        self.urls = {}
        self.bus_ports = {}

    def form(self):
        """Join the running nodes, unless they are joined already, and wait until the Cluster is healthy."""
        names = list(self.urls)
        if not int(self._read_info(names[0])["cluster_slots_assigned"]):
            for epoch, (name, slots) in enumerate(zip(names, _SLOT_RANGES, strict=False), start=1):
                self.execute(name, "CLUSTER", "ADDSLOTSRANGE", *slots)
                self.execute(name, "CLUSTER", "SET-CONFIG-EPOCH", epoch)
            for name in names:
                self.execute(name, "CLUSTER", "MEET", _HOST, self._get_port(names[0]), self.bus_ports[names[0]])
            for primary, replica in zip(names, names[PRIMARY_COUNT:], strict=False):
                primary_id = self.execute(primary, "CLUSTER", "MYID")
                wait_until(lambda name=replica, node_id=primary_id: node_id in self.execute(name, "CLUSTER", "NODES"))
                self.execute(replica, "CLUSTER", "REPLICATE", primary_id)
        wait_until(self.is_healthy, "the cluster to form")

    def execute(self, name, *command):
        """Return the raw reply of the node `name`."""
        with redis.Redis.from_url(self.urls[name], protocol=2, socket_timeout=10, decode_responses=True) as client:
            client.response_callbacks.clear()
            return client.execute_command(*command)

    def is_healthy(self):
        """Return whether all nodes agree that every slot has a primary, and any replica is synchronized."""
        try:
            layouts = [self._read_layout(name) for name in self.urls]
            return (
                all(self._read_info(name)["cluster_state"] == "ok" for name in self.urls)
                and all(layout == layouts[0] for layout in layouts)
                and {name for *_, names in layouts[0] for name in names} == set(self.urls)
                and not any(
                    "master_link_status:down" in self.execute(name, "INFO", "replication") for name in self.urls
                )
            )
        except redis.RedisError:
            return False

    def find_slot_nodes(self, slot, observer=None):
        """Return the names of the slot's primary and then its replicas, as the node `observer` sees them."""
        layout = self._read_layout(observer or next(iter(self.urls)))
        return next(names for first, last, names in layout if first <= slot <= last)

    @contextmanager
    def migrate_slot(self, slot):
        """Start moving `slot` to another primary, and finish on exit. Yields a function that moves matching keys."""
        source = self.find_slot_nodes(slot)[0]
        target = next(names[0] for *_, names in self._read_layout(source) if names[0] != source)
        source_id, target_id = (self.execute(name, "CLUSTER", "MYID") for name in (source, target))

        def move_keys(substring=""):
            keys = [key for key in self.execute(source, "CLUSTER", "GETKEYSINSLOT", slot, 10**6) if substring in key]
            if keys:
                self.execute(source, "MIGRATE", _HOST, self._get_port(target), "", 0, 10_000, "KEYS", *keys)

        self.execute(target, "CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        self.execute(source, "CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        yield move_keys
        move_keys()
        for name in target, source:
            self.execute(name, "CLUSTER", "SETSLOT", slot, "NODE", target_id)

    def _read_info(self, name):
        return dict(line.split(":", 1) for line in self.execute(name, "CLUSTER", "INFO").splitlines())

    def _read_layout(self, observer):
        names = {self._get_port(name): name for name in self.urls}
        slot_ranges = self.execute(observer, "CLUSTER", "SLOTS")
        return sorted((first, last, [names[node[1]] for node in nodes]) for first, last, *nodes in slot_ranges)

    def _get_port(self, name):
        return urlsplit(self.urls[name]).port
