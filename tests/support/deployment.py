"""A service's roles as separate processes, each of which a test may kill, pause or restart."""

import secrets
from urllib.parse import urlsplit

import redis

from sergeant.cli.processes.private_redis import build_redis_command, is_redis_ready
from sergeant.cli.processes.redis_servers import find_redis_server
from sergeant.cli.processes.roles import WORKER_ROLES, build_worker_command
from tests.support.cluster import PRIMARY_COUNT, Cluster
from tests.support.ports import reserve_port
from tests.support.postgres import Postgres
from tests.support.processes import ROOT, SERGEANT, Process, build_environment
from tests.support.service import Service
from tests.support.waiting import wait_until

_CLUSTER_NODE_TIMEOUT_MS = 2000
_SENTINEL_SERVICE = "sergeant"
_SENTINEL_CONF = """\
port {sentinel_port}
bind 127.0.0.1
loglevel warning
sentinel monitor {name} 127.0.0.1 {port} 2
sentinel down-after-milliseconds {name} 2000
sentinel failover-timeout {name} 5000
"""


class Deployment(Service):
    """`with Deployment(tmp_path, cluster=True, web_count=2) as deployment:`, then `deployment["clocks"].kill()`.

    The processes are `redis`, `web` and the `workers` by name. More web servers are `web-1` and so on, at `urls`.
    More sets of workers are `ai-1` and so on. A `cluster` has the primaries `redis`, `redis-1` and `redis-2`, and a
    separate `broker`. With `sentinel`, those three start as a primary and two replicas, watched by three `sentinel`s.
    With `cluster_replicas`, `redis-3` to `redis-5` start as replicas of the Cluster's primaries.
    With `redis_url=` among the settings, no Redis is started. The archive is a SQLite file, or with `postgres` a
    process of that name. Pass `**storage_settings` to another deployment or command that shares both stores.
    """

    def __init__(
        self,
        directory,
        cluster=False,
        cluster_replicas=False,
        sentinel=False,
        postgres=False,
        web_count=1,
        workers=WORKER_ROLES,
        worker_set_count=1,
        **settings,
    ):
        super().__init__(
            directory, {"admin_token": secrets.token_hex(16), "ai_workers": 1, "web_workers": 1} | settings
        )
        self.admin_token = self.settings["admin_token"]
        self.processes = {}
        self.redis_urls = {}
        self.urls = []
        self.sentinel_urls = {}
        self.cluster = Cluster() if cluster else None

        if cluster:
            failover_options = {"cluster_node_timeout": _CLUSTER_NODE_TIMEOUT_MS} if cluster_replicas else {}
            for name in _build_names("redis", PRIMARY_COUNT * (2 if cluster_replicas else 1)):
                bus_port = self.cluster.bus_ports[name] = reserve_port(self.port_reservations)
                self.cluster.urls[name] = self.add_redis(
                    name, cluster_enabled="yes", cluster_port=bus_port, **failover_options
                )
            self.settings["broker_url"] = self.add_redis("broker")
        elif sentinel:
            self._add_replicas_and_sentinels()
        elif "redis_url" not in settings:
            self.add_redis("redis")
        self.redis_url = self.settings.setdefault("redis_url", self.redis_urls.get("redis"))
        if postgres:
            self.processes["postgres"] = Postgres(self.log_path, self.port_reservations)
        default_database_url = self["postgres"].url if postgres else f"sqlite:///{directory / 'archive.sqlite3'}"
        self.database_url = self.settings.setdefault("database_url", default_database_url)
        self.storage_settings = {"redis_url": self.redis_url, "database_url": self.database_url}

        for name in _build_names("web", web_count):
            port = reserve_port(self.port_reservations)
            self.urls.append(f"http://127.0.0.1:{port}")
            self.add_process(name, [*SERGEANT, "web", "--port", port])
        self.url = self.urls[0] if web_count else None
        for role in workers:
            for name in _build_names(role, worker_set_count):
                self.add_process(name, build_worker_command(role))

    def __getitem__(self, name):
        return self.processes[name]

    def add_process(self, name, command, cwd=ROOT):
        """Add a process with this deployment's settings, for `start()` to start."""
        self.processes[name] = Process(name, command, self.log_path, cwd=cwd, env=build_environment(**self.settings))
        return self.processes[name]

    def add_redis(self, name, replica_of=None, **options):
        """Add a durable Redis on a free port, and return its URL."""
        port = reserve_port(self.port_reservations)
        (self.directory / name).mkdir()
        # In a file, which Sentinel rewrites, so that a server keeps its role across a restart.
        config = f"replicaof 127.0.0.1 {replica_of}\n" if replica_of else ""
        (self.directory / name / "redis.conf").write_text(config)
        program, *arguments = build_redis_command(port=port, bind="127.0.0.1", loglevel="warning", **options)
        self.add_process(name, [program, "redis.conf", *arguments], self.directory / name)
        self.redis_urls[name] = f"redis://127.0.0.1:{port}"
        return self.redis_urls[name]

    def start(self):
        """Start each process that isn't running, Redis first, and wait until the service is ready."""
        self._start_processes(self.redis_urls)
        wait_until(lambda: all(map(is_redis_ready, self.redis_urls.values())), "Redis to answer")
        if self.cluster:
            self.cluster.form()
        if self.sentinel_urls:
            wait_until(self._are_replicas_linked, "the replicas to copy the primary")
            self._start_processes(self.sentinel_urls)
            wait_until(self.can_fail_over, "the Sentinels to find the replicas and each other")
        self._start_processes(self.processes)
        path = "/readyz" if set(WORKER_ROLES) <= set(self.processes) else "/healthz"
        for url in self.urls:
            self.wait_for_path(path, self.processes.values(), url)

    def kill(self, *names):
        """SIGKILL these processes, or all of them."""
        for name in names or self.processes:
            self[name].kill()

    def get_primary_name(self):
        """Return the name of the process that the first Sentinel reports as the primary."""
        with redis.Redis.from_url(self.sentinel_urls["sentinel"], protocol=2) as sentinel:
            _, port = sentinel.sentinel_get_master_addr_by_name(_SENTINEL_SERVICE, return_responses=True)
        return next(name for name, url in self.redis_urls.items() if urlsplit(url).port == port)

    def can_fail_over(self):
        """Return whether every Sentinel sees the other two, and two synchronized replicas."""
        try:
            for url in self.sentinel_urls.values():
                with redis.Redis.from_url(url, protocol=2, socket_timeout=2) as sentinel:
                    state, replicas = (
                        sentinel.sentinel_master(_SENTINEL_SERVICE),
                        sentinel.sentinel_slaves(_SENTINEL_SERVICE),
                    )
                linked_replicas = [
                    replica
                    for replica in replicas
                    if replica["flags"] == "slave" and replica["master-link-status"] == "ok"
                ]
                if state["flags"] != "master" or state["num-other-sentinels"] < 2 or len(linked_replicas) < 2:
                    return False
        except redis.RedisError:
            return False
        return True

    def _are_replicas_linked(self):
        """Sentinels start after this, since they would take ten seconds to discover a replica that links later."""
        for url in self.redis_urls.values():
            with redis.Redis.from_url(url) as server:
                if server.info("replication").get("master_link_status") == "down":
                    return self[next(iter(self.sentinel_urls))].running
        return True

    def _add_replicas_and_sentinels(self):
        port = urlsplit(self.add_redis("redis", repl_diskless_sync_delay=0)).port
        for name in _build_names("redis", 3)[1:]:
            self.add_redis(name, replica_of=port, repl_diskless_sync_delay=0)
        for name in _build_names("sentinel", 3):
            sentinel_port, directory = reserve_port(self.port_reservations), self.directory / name
            directory.mkdir()
            (directory / "sentinel.conf").write_text(
                _SENTINEL_CONF.format(sentinel_port=sentinel_port, port=port, name=_SENTINEL_SERVICE)
            )
            self.add_process(name, [find_redis_server(), "sentinel.conf", "--sentinel"], directory)
            self.sentinel_urls[name] = f"redis://127.0.0.1:{sentinel_port}"
        hosts = ",".join(urlsplit(url).netloc for url in self.sentinel_urls.values())
        self.settings["redis_url"] = f"redis+sentinel://{hosts}/{_SENTINEL_SERVICE}"

    def _start_processes(self, names):
        for name in names:
            if not self[name].running:
                self[name].start()


def _build_names(prefix, count):
    return [f"{prefix}-{index}" if index else prefix for index in range(count)]
