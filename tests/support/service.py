"""The base class of `Server` and `Deployment`, with their URLs, clients and log."""

from contextlib import ExitStack

import httpx
import redis

from sergeant.storage.redis.topology import Topology
from tests.support.client import Client, assert_status
from tests.support.waiting import wait_until

STARTUP_TIMEOUT_S = 300
"""A first start compiles the AI."""


class Service:
    """As a context manager, it starts on entry, and on exit closes its clients and ends its processes."""

    def __init__(self, directory, settings):
        directory.mkdir(parents=True, exist_ok=True)
        self.directory = directory
        self.settings = settings
        self.log_path = directory / "output.log"
        self.log_path.touch()
        self.url = None
        self.urls = []
        self.admin_token = None
        self.port_reservations = ExitStack()
        self._clients = []

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            print(self.read_output())
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    def start(self):
        raise NotImplementedError

    def kill(self):
        raise NotImplementedError

    def close(self):
        for client in self._clients:
            client.close()
        self.kill()
        self.port_reservations.close()

    def read_output(self, offset=0):
        """Return the processes' output from byte `offset`."""
        return self.log_path.read_bytes()[offset:].decode(errors="replace")

    def create_client(self, token=None, url=None):
        """Return a client with `token`, or an anonymous one. With no `url`, web servers are assigned round-robin."""
        self._clients.append(Client(url or self.urls[len(self._clients) % len(self.urls)], token))
        return self._clients[-1]

    def create_admin_client(self):
        return self.create_client(self.admin_token)

    def connect_to_primary(self, shard):
        """Return a client of the Redis primary that holds `shard`, in any topology."""
        address = dict(Topology(self.redis_url, 0).get_owners()[shard].new_connection().repr_pieces())
        return redis.Redis.from_url(
            f"redis://{address['host']}:{address['port']}" if "port" in address else self.redis_url
        )

    def create_guest(self, name=None, kind="human", url=None):
        """Create a player, and return their client."""
        client = self.create_client(url=url)
        guest = assert_status(client.post("/v1/players", json={"kind": kind} | ({"name": name} if name else {})), 201)
        client.player = guest["player"]
        client.token = guest["token"]
        return client

    def create_seated_table(self, **settings):
        """Seat three new players at a new table. Return the table, and their clients indexed by seat."""
        players = [self.create_guest() for _ in range(3)]
        table = players[0].create_table(**settings)
        for player in players[1:]:
            player.join_table(table, **({"invite": table["invite"]} if table.get("invite") else {}))
        return players[0].get_table(table), players

    def wait_for_path(self, path, processes, url=None):
        """Wait until `path` returns 200. Fails immediately if one of `processes` exits."""

        def is_available():
            assert not [process.name for process in processes if not process.running], self.read_output()
            try:
                return client.get(path, timeout=2).status_code == 200
            except httpx.TransportError:
                return False

        with Client(url or self.url) as client:
            wait_until(is_available, f"{path} to answer", STARTUP_TIMEOUT_S)
