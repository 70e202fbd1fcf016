"""The socket with slow readers, limits, outages and shutdown."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support import Deployment, choose_random_action, play_to_end, play_until, wait_until
from tests.support.socket_client import assert_closed, get_channel, list_events, open_socket, parse_error, read_to_end

MAX_TABLES = 2
MAX_SUBSCRIPTIONS = MAX_TABLES + 50


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    settings = {"max_tables_per_player": MAX_TABLES, "requests_per_second": 100}
    with Deployment(tmp_path_factory.mktemp("socket"), workers=(), **settings) as instance:
        yield instance


def count_requests(service, operation):
    lines = service.create_admin_client().get("/metrics").text.splitlines()
    prefix = f'sergeant_requests_total{{operation="{operation}"'
    return sum(float(line.split()[-1]) for line in lines if line.startswith(prefix))


def test_a_reader_that_stalls_falls_behind_in_the_log_and_then_misses_nothing(server):
    long_table, players = server.create_seated_table(ruleset="sergeant-major", max_deals=3)
    play_to_end(long_table, *players)
    table, players = server.create_seated_table(max_deals=2)
    request_count, counts = 1000, [count_requests(server, "socket.subscribe")]

    def has_stopped_reading():
        time.sleep(1.5)  # Longer than the interval at which counters are flushed.
        counts.append(count_requests(server, "socket.subscribe"))
        return counts[-1] == counts[-2] > counts[0] + 1

    with open_socket(players[0], max_queue=1) as socket:
        first = socket.subscribe(get_channel(table))
        for _ in range(request_count):
            socket.send("subscribe", channel=get_channel(long_table))
        wait_until(has_stopped_reading)
        assert counts[-1] - counts[0] < request_count
        play_to_end(table, *players)
        updates = read_to_end(socket, table, first)

    assert list_events(updates) == players[0].get_events(table)["events"]
    assert len(updates) < 5


def test_a_players_subscriptions_are_capped_across_sockets_and_freed_by_a_disconnect(deployment):
    ann = deployment.create_guest()
    tables = [ann.create_table() for _ in range(MAX_TABLES)]
    channels = [f"{get_channel(table)}{suffix}" for table in tables for suffix in ("", "/chat")]

    with ExitStack() as stack:
        sockets = [stack.enter_context(open_socket(ann)) for _ in range(MAX_SUBSCRIPTIONS // len(channels))]
        for socket in sockets:
            for channel in channels:
                socket.subscribe(channel)
        refusal = sockets[0].request("subscribe", channel="me")
        assert (parse_error(refusal), refusal["retry_after_s"]) == ((429, "rate_limited"), 5)
        sockets[1].connection.close()
        wait_until(lambda: sockets[0].request("subscribe", channel="me")["type"] == "update")
    admin = deployment.create_admin_client()
    wait_until(lambda: admin.get("/v1/admin/stats").json()["open_streams"] == 0)


@pytest.mark.parametrize("message", ["{", '{"type": "act", "table": "x", "action": {"turn": 1, "type": "claim"}}'])
def test_refused_messages_use_up_the_read_rate_but_never_stop_a_move(deployment, message):
    table, players = deployment.create_seated_table()
    player = players[table["waiting_for"][0]]
    action = choose_random_action(player.get_table(table)["turn"], player.rng)

    with ExitStack() as stack, ThreadPoolExecutor(10) as pool:
        socket, *flooders = (stack.enter_context(open_socket(player)) for _ in range(11))

        def is_rate_limited(flooder):
            for _ in range(20):
                flooder.connection.send(message)
            reply = flooder.request("subscribe", channel="me")
            return reply["type"] == "error" and parse_error(reply) == (429, "rate_limited")

        wait_until(lambda: any(list(pool.map(is_rate_limited, flooders))))
        assert socket.request("act", table=table["id"], action=action)["type"] == "ok"


def test_a_subscription_survives_a_redis_outage_which_refuses_moves_and_stops_clocks(deployment):
    table, players = deployment.create_seated_table(max_deals=1, clock={"initial_s": 600, "increment_s": 0})
    player = players[table["waiting_for"][0]]

    with open_socket(player) as socket:
        first = socket.subscribe(get_channel(table))
        move = {"table": table["id"], "action": choose_random_action(first["table"]["turn"], player.rng)}
        started_at = time.monotonic()
        deployment.kill("redis")
        refusal = socket.request("act", **move)
        assert (parse_error(refusal), refusal["retry_after_s"]) == ((503, "unavailable"), 1)
        time.sleep(2)
        deployment.start()
        wait_until(lambda: socket.request("act", **move)["type"] == "ok")
        elapsed_ms = (time.monotonic() - started_at) * 1000
        seat = first["table"]["you"]
        charged_ms = (
            first["table"]["seats"][seat]["time_left_ms"] - player.get_table(table)["seats"][seat]["time_left_ms"]
        )
        assert charged_ms < elapsed_ms - 1500
        play_to_end(table, *players)
        assert list_events(read_to_end(socket, table, first)) == player.get_events(table)["events"]


def test_shutdown_closes_sockets_and_a_client_resumes_after_the_restart(deployment):
    table, players = deployment.create_seated_table(max_deals=1)

    with open_socket(players[0]) as socket, open_socket(deployment.create_client()) as idle:
        first = socket.subscribe(get_channel(table))
        offset = deployment.log_path.stat().st_size
        deployment["web"].stop()
        assert_closed(socket, 1001)
        assert_closed(idle, 1001)
    assert "graceful timeout" not in deployment.read_output(offset)

    deployment.start()
    play_until(table, players, lambda view: view["version"] > 20)
    with open_socket(players[0]) as socket:
        resumed = socket.subscribe(get_channel(table), after=first["table"]["version"])
    assert list_events([first, resumed]) == players[0].get_events(table)["events"]
    assert "Traceback" not in deployment.read_output()
