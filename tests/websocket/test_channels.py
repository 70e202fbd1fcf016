"""The socket's channels other than tables."""

from sergeant.identity import offers
from sergeant.storage.redis.shards import format_key
from tests.features.tournaments.driver import TournamentDriver
from tests.support import assert_status, wait_until
from tests.support.community import find_event, get_json, list_items
from tests.support.socket_client import open_socket, parse_error


def iterate_channel_events(socket, channel):
    while True:
        yield from socket.receive(channel=channel)["events"]


def test_table_chat_is_delivered_resumed_and_filtered_by_blocks(server):
    table, (ann, bob, cat) = server.create_seated_table()
    channel = f"tables/{table['id']}/chat"

    def say(player, text):
        assert_status(player.post(f"/v1/{channel}", json={"text": text}), 201)

    with open_socket(ann) as socket:
        start = socket.subscribe(channel)["last"]
        say(bob, "one")
        assert socket.receive()["events"][0]["message"]["text"] == "one"
        assert socket.subscribe(channel, after=start)["events"][0]["message"]["text"] == "one"
        assert_status(ann.put(f"/v1/me/blocks/{bob.id}"), 204)
        say(bob, "two")
        say(cat, "three")
        assert next(iterate_channel_events(socket, channel))["message"]["text"] == "three"


def test_a_room_subscriber_is_present_and_sees_its_tables(server):
    ann = server.create_guest()

    with open_socket(ann) as socket:
        socket.subscribe("rooms/main")
        events = iterate_channel_events(socket, "rooms/main")
        find_event(events, type="player_entered", player=ann.player)
        table = ann.create_table()
        next(event for event in events if event["type"] == "table_changed" and event["table"]["id"] == table["id"])
        assert ann.player in list_items(ann, "/v1/rooms/main/players", limit=100)
        assert parse_error(socket.request("subscribe", channel="rooms/nowhere")) == (404, "not_found")


def test_notices_need_a_player(server):
    ann, bob = server.create_guest(), server.create_guest()

    with open_socket(server.create_client()) as socket:
        assert parse_error(socket.request("subscribe", channel="me")) == (401, "unauthenticated")
    with open_socket(ann) as socket:
        socket.subscribe("me")
        assert_status(bob.post("/v1/challenges", json={"opponents": [ann.id], "ai": ["easy"]}), 201)
        find_event(iterate_channel_events(socket, "me"), type="challenge_received")


def test_a_subscription_to_notices_renews_the_quick_match_ticket(server):
    ann = server.create_guest()

    with open_socket(ann) as socket, server.connect_to_primary(offers.SHARD) as primary:
        socket.subscribe("me")
        assert ann.post("/v1/matchmaking", json={"ruleset": "sergeant-major"}).is_success
        queue_keys = list(primary.scan_iter(format_key(offers.SHARD, "queue:*")))
        renewal_times = set()
        wait_until(
            lambda: (
                renewal_times.update(primary.zscore(key, ann.id) or 0 for key in queue_keys)
                or max(renewal_times) - min(renewal_times - {0}) > 3000
            )
        )
        assert ann.delete("/v1/matchmaking").is_success


def test_a_duplicate_table_is_embargoed_for_spectators(server):
    players = [server.create_guest(kind="bot") for _ in range(6)]
    driver = TournamentDriver(server, players, duplicate=True, entry="open")
    driver.start()
    table, other_table = driver.wait_for_tables(1)

    with open_socket(driver.get_players(other_table)[0]) as socket:
        assert parse_error(socket.request("subscribe", channel=f"tables/{table['id']}")) == (403, "forbidden")


def test_a_tournament_is_followed_to_its_end(server):
    players = [server.create_guest(kind="bot") for _ in range(3)]
    driver = TournamentDriver(server, players)
    channel = f"tournaments/{driver.id}"

    with open_socket(players[0]) as socket:
        updates = [socket.subscribe(channel)]
        driver.start()
        driver.play_round(1)
        while not updates[-1].get("ended"):
            updates.append(socket.receive(channel=channel))
        assert socket.subscribe(channel, after=updates[-1]["version"])["ended"] is True

    expected = get_json(players[0], driver.path)
    assert "id" not in updates[-1]
    assert [updates[-1][name] for name in ("status", "standings", "you")] == [
        expected[name] for name in ("status", "standings", "you")
    ]
