"""`sergeant serve`, `web` and `worker`, run as an operator runs them."""

import os
import signal
import socket
import stat
import subprocess
from contextlib import nullcontext

import pytest
import redis

from sergeant.cli.processes.roles import WORKER_ROLES
from tests.support import SERGEANT, Deployment, Server, play_to_end, play_until, run_sergeant, wait_until

ONE_DEAL = {"ai": ["easy", "easy"], "max_deals": 1}


@pytest.fixture(scope="module")
def serve(server, tmp_path_factory):
    """A running `sergeant serve`, whatever --setup makes of `server`."""
    with nullcontext(server) if isinstance(server, Server) else Server(tmp_path_factory.mktemp("serve")) as running:
        yield running


def get_error_line(result):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


def list_live_processes(groups):
    """Return the command lines of the live members of these process groups."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat=,args="], text=True)
    rows = [line.split(maxsplit=2) for line in listing.splitlines()]
    return [row[2] for row in rows if int(row[0]) in groups and not row[1].startswith("Z")]


def play_a_match(server):
    player = server.create_guest()
    assert play_to_end(player.create_table(**ONE_DEAL), player)["status"] == "finished"


def test_a_port_in_use_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as occupied_socket:
        port = occupied_socket.getsockname()[1]
        reason = get_error_line(run_sergeant("serve", "--port", port, cwd=tmp_path))
    assert f"port {port}: Address already in use" in reason


def test_a_locked_data_directory_is_reported_and_its_server_is_unaffected(serve):
    reason = get_error_line(run_sergeant("serve", "--port", 0, "--data-dir", serve.data_dir))
    assert f"{serve.data_dir} is in use" in reason
    play_a_match(serve)


def test_a_file_is_rejected_as_data_directory(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "Can't use" in get_error_line(run_sergeant("serve", "--port", 0, "--data-dir", tmp_path / "notes"))


@pytest.mark.parametrize("command", ["serve", "web", "worker"])
def test_a_bad_setting_stops_a_command_before_it_does_anything(command, tmp_path):
    reason = get_error_line(run_sergeant(command, cwd=tmp_path, web_workers="many"))
    assert "SERGEANT_WEB_WORKERS must be a whole number" in reason
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["web", "worker"])
def test_a_single_role_needs_a_redis_url(command):
    assert "Set SERGEANT_REDIS_URL" in get_error_line(run_sergeant(command))


def test_the_private_redis_is_durable_capped_and_closed_to_others(serve):
    with redis.Redis.from_url(serve.redis_url, decode_responses=True) as client:
        config = client.config_get("appendonly", "appendfsync", "maxmemory*", "port")
    assert (config["appendonly"], config["appendfsync"], config["port"]) == ("yes", "always", "0")
    assert (config["maxmemory-policy"], int(config["maxmemory"])) == ("noeviction", 2 * 1024**3)
    for path in (serve.data_dir, *serve.data_dir.iterdir(), serve.data_dir / "redis/redis.sock"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    assert len(serve.admin_token) >= 32
    assert serve.admin_token not in serve.read_output()


def test_every_stop_signal_ends_all_children_and_preserves_matches(tmp_path):
    with Server(tmp_path) as server:
        admin_token = server.admin_token
        table, players = server.create_seated_table(max_deals=1)
        for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            before = play_until(
                table, players, lambda current, previous=table: current["version"] > previous["version"] + 5
            )
            groups = server.process.list_children()
            assert len(groups) == len(WORKER_ROLES) + 2
            assert server.stop(signal_number) == (-signal_number if signal_number == signal.SIGKILL else 0)
            wait_until(lambda groups=groups: not list_live_processes(groups), "the children to end")

            server.start()
            table = players[before["you"]].get_table(table)
            assert (table["version"], table["deal"]) == (before["version"], before["deal"])
        assert play_to_end(table, *players)["status"] == "finished"
        assert server.admin_token == admin_token
    assert "Traceback" not in server.read_output()


def test_every_killed_child_is_restarted(tmp_path):
    with Server(tmp_path) as server:
        player = server.create_guest()
        table = player.create_table(**ONE_DEAL)
        killed_children = server.process.list_children()
        for pid in killed_children:
            os.kill(pid, signal.SIGKILL)

        wait_until(
            lambda: len(server.process.list_children().keys() - killed_children) == len(killed_children), "the restarts"
        )
        wait_until(lambda: not list_live_processes(killed_children), "the killed processes' children to end")
        server.wait_for_path("/readyz", [server.process])
        assert play_to_end(table, player)["status"] == "finished"
        assert "The redis process was killed by signal 9. Restarting it." in server.read_output()


def test_serve_tolerates_shadowing_modules_and_a_long_unusual_data_path(tmp_path):
    (tmp_path / "workers").mkdir()
    for name in ("app.py", "workers/__init__.py", "gunicorn.conf.py", "celeryconfig.py", "redis.py"):
        (tmp_path / name).write_text("raise SystemExit('the wrong file was imported')")
    with Server(tmp_path, data_dir=tmp_path / ("long " * 30) / "Zoë's #1?") as server:
        play_a_match(server)
        socket_directory = (server.data_dir / "redis/redis.sock").resolve().parent
        assert stat.S_IMODE(socket_directory.stat().st_mode) == 0o700
    assert not socket_directory.exists()


def test_serve_uses_an_external_redis(tmp_path):
    with (
        Deployment(tmp_path / "redis", web_count=0, workers=()) as external,
        Server(tmp_path / "server", redis_url=external.redis_url) as server,
        redis.Redis.from_url(external.redis_url) as client,
    ):
        play_a_match(server)
        assert client.dbsize() > 0
        assert not (server.data_dir / "redis").exists()


def test_an_unreachable_redis_is_reported(tmp_path):
    result = run_sergeant("serve", "--port", 0, cwd=tmp_path, redis_url=f"unix://:secret@{tmp_path}/none.sock")
    assert "Can't reach the Redis at SERGEANT_REDIS_URL" in get_error_line(result)
    assert "secret" not in result.stderr


def test_worker_runs_the_roles_that_readiness_requires(tmp_path):
    with Deployment(tmp_path, workers=()) as deployment:
        assert deployment.create_client().get("/readyz").status_code == 503
        partial_worker = deployment.add_process("some", [*SERGEANT, "worker", "--only", "scheduler", "--only", "ai"])
        deployment.start()
        play_a_match(deployment)
        assert sorted(args.split()[-1] for args in partial_worker.list_children().values()) == ["ai", "scheduler"]
        assert partial_worker.stop() == 0

        deployment.add_process("all", [*SERGEANT, "worker"]).start()
        deployment.wait_for_path("/readyz", [deployment["all"]])
