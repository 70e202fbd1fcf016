"""Fixtures for every test. The helpers behind them are in tests/support."""

import compileall
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support import ROOT, Deployment, Server  # noqa: E402

_MAX_WORKER_COUNT = 8

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--setup",
        choices=["serve", "cluster", "sentinel"],
        default="serve",
        help="What the `server` fixture runs: `sergeant serve`, or two of everything on a Cluster or behind Sentinel.",
    )


def pytest_sessionstart(session):
    """Write bytecode once. Under PYTHONDONTWRITEBYTECODE, every server process would compile the source again."""
    if not hasattr(session.config, "workerinput"):
        for directory in ("app", "workers"):
            compileall.compile_dir(ROOT / directory, quiet=2)


def pytest_xdist_auto_num_workers():
    """One more than the cores, because tests often wait on timers."""
    return min(os.process_cpu_count() + 1, _MAX_WORKER_COUNT)


def pytest_xdist_setupnodes():
    """Fill Numba's cache before the workers start, so that they don't all compile the AI at the same time."""
    subprocess.run([sys.executable, "-c", "import sergeant.ai; sergeant.ai.warm_up()"], check=True)


def pytest_collection_modifyitems(config, items):
    """With another --setup, keep only the tests that use the shared server, since no others depend on it."""
    if config.getoption("--setup") != "serve":
        items[:] = [item for item in items if "server" in item.fixturenames]


@pytest.fixture(scope="session")
def server(request, tmp_path_factory):
    """One real service, shared by all tests. Make your own players and tables, and don't stop it."""
    directory, setup = tmp_path_factory.mktemp("server"), request.config.getoption("--setup")
    with (
        Server(directory)
        if setup == "serve"
        else Deployment(directory, web_count=2, worker_set_count=2, **{setup: True}) as instance
    ):
        yield instance


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Two web servers and the workers, for one module's tests alone, since an admin's actions affect everyone."""
    with Deployment(tmp_path_factory.mktemp("service"), web_count=2) as instance:
        yield instance


@pytest.fixture
def deployment(tmp_path):
    """Redis, a web server and each worker role as separate processes, which one test may kill."""
    with Deployment(tmp_path) as instance:
        yield instance


@pytest.fixture(autouse=True)
def _report_server_output(request):
    """Attach what the test's servers printed to its report, which pytest shows on failure."""
    services = [request.getfixturevalue(name) for name in ("server", "deployment") if name in request.fixturenames]
    offsets = [service.log_path.stat().st_size for service in services]
    yield
    for service, offset in zip(services, offsets, strict=True):
        print(service.read_output(offset)[-10_000:])
