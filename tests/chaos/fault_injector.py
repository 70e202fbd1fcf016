"""Injects temporary faults into the processes of the run's own deployment."""

import os
import random
import signal
import threading
import time
import traceback
from collections import Counter
from contextlib import closing, suppress

import redis
from redis.crc import key_slot

from sergeant.cli.processes.private_redis import is_redis_ready
from sergeant.storage.redis.shards import TAGS
from sergeant.storage.sql.engine import ArchiveUnavailableError, Database
from tests.support.waiting import wait_until

_QUEUES = ("ai", "clocks", "background", "coaching")
_MAX_CONCURRENT_FAULTS = 2
_FAULT_INTERVAL_S = 0.6
_EXIT_DELAY_S = 5
_FAILOVER_TIMEOUT_S = 30
_ROLE_WEIGHTS = {
    "web": 6,
    "redis": 5,
    "ai": 3,
    "scheduler": 3,
    "clocks": 2,
    "background": 2,
    "coaching": 1,
    "archive": 4,
    "postgres": 4,
    "broker": 1,
    "sentinel": 1,
}


class FaultInjector:
    """Kills and pauses the processes of `deployment` in an order that `seed` determines."""

    def __init__(self, deployment, seed):
        self.deployment, self.rng = deployment, random.Random(seed)
        # Faults run in their own threads, which must not disturb the order that `rng` gives.
        self._slot_rng = random.Random(seed)
        self.fault_counts = Counter()
        self.dropped_message_count = 0
        self.failover_count = 0
        self.restart_count = 0
        self.errors = []
        self._active_faults = {}

    def inject_faults(self, fault_count, blackout_s):
        """Inject `fault_count` faults. If `blackout_s` is nonzero, some stop a whole tier for that long."""
        blackouts = {fault_count // 3: "web", 2 * fault_count // 3: "redis"} if blackout_s else {}
        if blackout_s and "postgres" in self.deployment.processes:
            blackouts[fault_count // 2] = "postgres"
        for index in range(fault_count):
            if role := blackouts.get(index):
                self._wait_for_faults(0)
                self._count_fault("blackout", role)
                self._run_blackout(self._list_process_names(role), blackout_s)
                continue
            roles = [role for role in _ROLE_WEIGHTS if self._list_process_names(role)]
            (role,) = self.rng.choices(roles, [_ROLE_WEIGHTS[other_role] for other_role in roles])
            name, duration_s = self.rng.choice(self._list_process_names(role)), self.rng.uniform(0.1, 1)
            fault = self.rng.choice(self._list_faults(role))
            self._wait_for_faults(_MAX_CONCURRENT_FAULTS - 1, role)
            self._count_fault(fault.__name__.strip("_").replace("_", " "), role)
            self._active_faults[role] = threading.Thread(target=self._run_fault, args=(fault, name, duration_s))
            self._active_faults[role].start()
            time.sleep(_FAULT_INTERVAL_S)
        self._wait_for_faults(0)
        time.sleep(_EXIT_DELAY_S)
        self._wait_for_faults(0)

    def _run_fault(self, fault, name, duration_s):
        try:
            if self.deployment.cluster and _get_role(name) == "redis":
                # A write that a primary acknowledged while its replica was down doesn't survive a failover.
                wait_until(self.deployment.cluster.is_healthy, "the replicas to synchronize")
            fault(name, duration_s)
        except Exception:
            self.errors.append(traceback.format_exc())

    def _list_faults(self, role):
        faults = [self._kill_process, self._pause_process]
        if role == "web" or role in _QUEUES:
            faults.append(self._kill_child)
        if role == "archive":
            faults.append(self._lock_archive)
        if role == "ai":
            faults += [self._drop_messages] * 2
        if role == "redis" and self.deployment.sentinel_urls:
            faults += [self._fail_over_by_kill, self._fail_over_by_pause]
        if role == "redis" and self.deployment.cluster:
            faults += [self._fail_over_by_kill, self._fail_over_by_pause, self._migrate_slot]
        return faults

    def _kill_process(self, name, duration_s):
        self.deployment[name].kill()
        time.sleep(duration_s)
        self._restart_process(name)

    def _pause_process(self, name, duration_s):
        self.deployment[name].pause()
        time.sleep(4 * duration_s)
        self.deployment[name].resume()

    def _kill_child(self, name, _duration_s):
        """Kill a gunicorn worker or a Celery pool process, which its parent must replace."""
        parent = self.deployment[name]

        def list_children():
            if not parent.running:
                self.restart_count += 1
                parent.start()
            return parent.list_children()

        with suppress(ProcessLookupError):
            os.kill(min(wait_until(list_children, f"a child of {name}")), signal.SIGKILL)

    def _drop_messages(self, _name, duration_s):
        """Pause the AI workers until messages accumulate in the broker, then delete the messages."""
        workers = [self.deployment[name] for name in self._list_process_names("ai")]
        for worker in workers:
            worker.pause()
        time.sleep(0.5 + duration_s)
        urls = self.deployment.redis_urls
        for url in [urls["broker"]] if "broker" in urls else urls.values():
            with suppress(redis.RedisError), redis.Redis.from_url(url, socket_timeout=1) as broker:
                for queue in _QUEUES:
                    self.dropped_message_count += broker.pipeline().llen(queue).delete(queue).execute()[0]
        for worker in workers:
            worker.resume()

    def _lock_archive(self, _name, duration_s):
        """Hold the SQL database's write lock, as a slow disk or a long transaction would."""
        with (
            suppress(ArchiveUnavailableError),
            closing(Database(self.deployment.database_url)) as database,
            database.begin(write=True),
        ):
            time.sleep(5 * duration_s)

    def _fail_over_by_kill(self, _name, _duration_s):
        self._fail_over(lambda name: self.deployment[name].kill(), self._restart_process)

    def _fail_over_by_pause(self, _name, _duration_s):
        """Cause a split brain: the old primary resumes with its role unchanged."""
        self._fail_over(lambda name: self.deployment[name].pause(), lambda name: self.deployment[name].resume())

    def _migrate_slot(self, _name, duration_s):
        """Move a shard to another primary, with its tables and its other keys on different servers for a while."""
        with self.deployment.cluster.migrate_slot(self._choose_slot()) as move_keys:
            move_keys(":table:")
            time.sleep(2 * duration_s)

    def _choose_slot(self):
        return key_slot(self._slot_rng.choice(TAGS).encode())

    def _fail_over(self, disable, restore):
        fail_over = self._fail_over_cluster if self.deployment.cluster else self._fail_over_sentinel
        fail_over(disable, restore)

    def _fail_over_cluster(self, disable, restore):
        cluster, slot = self.deployment.cluster, self._choose_slot()
        primary, replica = cluster.find_slot_nodes(slot)
        disable(primary)
        try:
            wait_until(lambda: cluster.find_slot_nodes(slot, replica)[0] == replica, "the replica's promotion")
            self.failover_count += 1
        finally:
            restore(primary)
        wait_until(cluster.is_healthy, "the old primary to become a replica")

    def _fail_over_sentinel(self, disable, restore):
        wait_until(self.deployment.can_fail_over, "the replicas to synchronize")
        old_primary = self.deployment.get_primary_name()
        disable(old_primary)
        try:
            # Sentinels that were just killed or paused may consider every replica too stale to promote.
            with suppress(AssertionError):
                wait_until(lambda: self._has_primary_changed(old_primary), timeout=_FAILOVER_TIMEOUT_S)
                self.failover_count += 1
        finally:
            restore(old_primary)
        wait_until(self.deployment.can_fail_over, "the old primary to become a replica")

    def _has_primary_changed(self, name):
        with suppress(redis.RedisError):
            return self.deployment.get_primary_name() != name

    def _run_blackout(self, names, duration_s):
        self.deployment.kill(*names)
        time.sleep(duration_s)
        self.deployment.start()

    def _restart_process(self, name):
        self.deployment[name].start()
        if url := self.deployment.redis_urls.get(name):
            wait_until(lambda: is_redis_ready(url), f"{name} to load its data")
        # Without this delay some process is nearly always starting, and few moves are made between faults.
        time.sleep(1.5)

    def _wait_for_faults(self, max_count, role=None):
        """Wait until at most `max_count` faults are active, and none of them on `role`."""
        while True:
            self._active_faults = {
                other_role: thread for other_role, thread in self._active_faults.items() if thread.is_alive()
            }
            for name, process in self.deployment.processes.items():
                # Restart it as a process manager would. Celery exits if a child is killed during start-up.
                if _get_role(name) not in self._active_faults and not process.running:
                    self.restart_count += 1
                    process.start()
            if len(self._active_faults) <= max_count and role not in self._active_faults:
                return
            time.sleep(0.02)

    def _list_process_names(self, role):
        return [name for name in self.deployment.processes if _get_role(name) == role]

    def _count_fault(self, fault, role):
        self.fault_counts[f"{fault} {role}"] += 1


def _get_role(name):
    return name.partition("-")[0]
