"""What the server requires of an external Redis, and what it assumes of one."""

import pytest
import redis

from sergeant.storage.redis.shards import format_key, get_shard
from tests.support import Deployment, assert_status, choose_random_action, parse_problem, run_sergeant, wait_until


@pytest.fixture
def store(tmp_path):
    with Deployment(tmp_path / "store", web_count=0, workers=()) as deployment:
        yield deployment


@pytest.fixture
def database(store):
    with redis.Redis.from_url(store.redis_url) as client:
        yield client


def get_start_up_error(command, directory, **settings):
    result = run_sergeant(command, cwd=directory, port=0, **settings)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("command", "change", "reason"),
    [
        ("serve", "CONFIG SET appendonly no", "`appendonly` isn't `yes`"),
        ("web", "CONFIG SET appendfsync everysec", "`appendfsync` isn't `always`"),
        ("worker", "CONFIG SET no-appendfsync-on-rewrite yes", "`no-appendfsync-on-rewrite` isn't `no`"),
        ("web", "CONFIG SET maxmemory 1gb maxmemory-policy allkeys-lru", "`maxmemory-policy` isn't `noeviction`"),
        ("web", "ACL SETUSER default -config", "`appendfsync` is unknown"),
    ],
)
def test_a_redis_that_is_not_known_to_be_durable_needs_an_opt_out(store, database, tmp_path, command, change, reason):
    database.execute_command(*change.split())

    error = get_start_up_error(command, tmp_path, **store.storage_settings)

    assert reason in error and "SERGEANT_ALLOW_NON_DURABLE_REDIS" in error
    with Deployment(tmp_path, workers=(), allow_non_durable_redis="true", **store.storage_settings) as service:
        (primary,) = assert_status(service.create_admin_client().get("/v1/admin/stats"))["redis"]
    assert not primary["durable"] and reason in primary["durability_problem"]


def test_a_web_server_that_starts_first_exits_when_a_non_durable_redis_appears(store, tmp_path):
    store["redis"].kill()
    store["redis"].command += "--appendfsync", "everysec"
    with Deployment(tmp_path, workers=(), **store.storage_settings) as service:
        store.start()

        assert service["web"].wait() != 0
        assert "`appendfsync` isn't `always`" in service.read_output()


@pytest.mark.parametrize(("rule", "name"), [("resetchannels", "SPUBLISH"), ("-zadd", "ZADD")])
def test_a_missing_permission_stops_start_up_and_never_half_a_commit(store, database, tmp_path, rule, name):
    with Deployment(tmp_path, workers=(), **store.storage_settings) as service:
        table, players = service.create_seated_table()
        mover = players[table["waiting_for"][0]]
        action = choose_random_action(mover.get_table(table)["turn"], mover.rng)
        key = format_key(get_shard(table["id"]), f"table:{table['id']}")
        stored_table = database.get(key)

        database.execute_command("ACL", "SETUSER", "default", rule)

        assert parse_problem(mover.submit_action(table, action)) == (503, "unavailable")
        assert database.get(key) == stored_table
        assert f"may not run {name}" in get_start_up_error("serve", tmp_path, **store.storage_settings)

        database.execute_command("ACL", "SETUSER", "default", "allchannels", "+@all")
        assert assert_status(mover.submit_action(table, action))["version"] > table["version"]


def test_services_in_two_databases_of_one_server_do_not_receive_each_others_messages(store, database, tmp_path):
    with Deployment(tmp_path / "original", workers=(), **store.storage_settings) as original:
        table, players = original.create_seated_table()
        for key in database.scan_iter():
            database.copy(key, key, destination_db=1)
        path = f"/v1/tables/{table['id']}/stream"

        with (
            Deployment(
                tmp_path / "copy", workers=(), redis_url=f"{store.redis_url}/1", database_url=original.database_url
            ) as copy,
            players[0].open_stream(path) as original_stream,
            copy.create_client().open_stream(path) as copied_stream,
            copy.create_client().open_stream("/v1/rooms/main/stream") as room_stream,
        ):
            next(original_stream), next(copied_stream), next(room_stream)
            copied_player = copy.create_client(players[0].token)
            copied_player.leave_table(table)
            assert next(copied_stream).data["table"]["status"] == "finished"
            assert_status(copied_player.post("/v1/rooms/main/chat", json={"text": "Hello"}), 201)
            assert next(room_stream).data["events"]

            mover = players[table["waiting_for"][0]]
            mover.make_random_move(mover.get_table(table))
            assert next(original_stream).data["table"]["status"] == "playing"


def test_celerys_own_variables_do_not_override_the_broker(tmp_path, monkeypatch):
    for name in "CELERY_BROKER_URL", "CELERY_BROKER_READ_URL", "CELERY_BROKER_WRITE_URL":
        monkeypatch.setenv(name, f"redis+socket://{tmp_path}/none.sock")
    with Deployment(tmp_path, workers=("scheduler", "clocks")) as deployment:
        table, players = deployment.create_seated_table(clock={"initial_s": 1, "increment_s": 0})

        admin = deployment.create_admin_client()
        wait_until(lambda: 'sergeant_jobs_total{kind="deadline"}' in admin.get("/metrics").text)
        assert players[0].get_table(table)["result"]["reason"] == "timeout"
