"""One chaos run: starts a deployment, generates load, injects faults and checks the invariants."""

import sys
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from sergeant.server import gunicorn_config
from tests.chaos import checks
from tests.chaos.failover_client import FailoverClient
from tests.chaos.fault_injector import FaultInjector
from tests.chaos.load_generator import CLOCK, LoadGenerator
from tests.chaos.lossy_app import create_lossy_app
from tests.support import Deployment, wait_until

SETUPS = ("single", "cluster", "sentinel")

_FINISH_TIMEOUT_S = 300


@dataclass
class ChaosResult:
    statistics: dict
    violations: list


def run_chaos(directory, setup="single", table_count=100, fault_count=200, seed=1, blackouts=True, break_commit=False):
    """Return the run's statistics and violations.

    The archive is SQLite on a single Redis, and PostgreSQL otherwise.
    `seed` determines the faults and the tables' settings. Timing, and therefore the moves, differ between runs.
    """
    topology = {} if setup == "single" else {setup: True, "cluster_replicas": setup == "cluster"}
    deployment = Deployment(
        directory,
        web_count=2,
        worker_set_count=1 if setup == "single" else 2,
        postgres=setup != "single",
        archive_delay_s=0,
        **topology,
    )
    if break_commit:
        _break_commit(deployment)
    with deployment, closing(LoadGenerator(deployment, table_count, seed)) as load:
        started_at, injector = time.monotonic(), FaultInjector(deployment, seed)
        load.start()
        wait_until(lambda: len(load.streamed_events) >= table_count or load.errors, "the tables to open")
        injector.inject_faults(fault_count, blackout_s=CLOCK["initial_s"] + 10 if blackouts else 0)
        actions_during_faults = sum(map(len, load.acknowledged_actions.copy().values()))
        load.stop_opening_tables(_FINISH_TIMEOUT_S)
        with suppress(AssertionError):
            wait_until(lambda: not load.unfinished_ids or load.errors, timeout=_FINISH_TIMEOUT_S)
        load.close()

        timed_out = threading.Event()
        timer = threading.Timer(_FINISH_TIMEOUT_S, timed_out.set)
        timer.start()
        try:
            with closing(FailoverClient(deployment.urls, timed_out)) as client:
                violations = [
                    *injector.errors,
                    *checks.find_violations(load, client),
                    *checks.find_archive_violations(load, deployment),
                ]
        finally:
            timer.cancel()
        statistics = {
            "seconds": round(time.monotonic() - started_at),
            "faults": injector.fault_counts.total(),
            **{f"  {fault}": count for fault, count in sorted(injector.fault_counts.items())},
            "broker messages dropped": injector.dropped_message_count,
            "failovers": injector.failover_count,
            "processes that exited": injector.restart_count,
            "matches finished": len(load.finished_ids),
            "tournaments": len(load.tournament_ids),
            "actions acknowledged": sum(map(len, load.acknowledged_actions.values())),
            "  during faults": actions_during_faults,
            **dict(sorted(load.counts.items())),
        }
        return ChaosResult(statistics, violations)


def _break_commit(deployment):
    """Make the deployment's web servers run `lossy_app`."""
    web_names = [name for name in deployment.processes if name.startswith("web")]
    for name, url in zip(web_names, deployment.urls, strict=True):
        options = [f"--config=python:{gunicorn_config.__name__}", f"--bind={urlsplit(url).netloc}"]
        application = f"{create_lossy_app.__module__}:{create_lossy_app.__name__}()"
        deployment.add_process(name, [sys.executable, "-m", "gunicorn", *options, "--no-control-socket", application])
