"""Moves and table feeds on the socket."""

from contextlib import ExitStack

import pytest

from tests.support import choose_random_action, play_to_end, play_until
from tests.support.socket_client import get_channel, list_events, open_socket, parse_error, read_to_end


def drop_times(table):
    return table | {"server_time": None, "deadline": None, "seats": [seat["score"] for seat in table["seats"]]}


@pytest.mark.parametrize("view", ["always", "turn"])
def test_a_match_on_sockets_shows_each_viewer_what_http_does(server, view):
    table, players = server.create_seated_table(max_deals=2)
    viewers = [*players, server.create_client()]
    with ExitStack() as stack:
        sockets = [stack.enter_context(open_socket(viewer)) for viewer in viewers]
        histories = [[socket.subscribe(get_channel(table), view=view)] for socket in sockets]
        while not histories[0][-1].get("ended"):
            tables = [history[-1]["table"] for history in histories]
            (seat,) = [seat for seat, seen in enumerate(tables) if seen and seen["turn"]]
            assert drop_times(tables[seat]) == drop_times(players[seat].get_table(table))
            if view == "always" or len(histories[0]) == 1:
                assert [seen["you"] for seen in tables] == [0, 1, 2, None]
            else:
                assert tables.count(None) == 3
            action = choose_random_action(tables[seat]["turn"], players[seat].rng)
            assert sockets[seat].request("act", table=table["id"], action=action)["type"] == "ok"
            for socket, history in zip(sockets, histories, strict=True):
                history.append(socket.receive(type="update"))

        for viewer, socket, history in zip(viewers, sockets, histories, strict=True):
            assert list_events(history) == viewer.get_events(table)["events"]
            assert drop_times(history[-1]["table"]) == drop_times(viewer.get_table(table))
            assert socket.list_unread() == []


def test_a_vote_gives_each_voter_the_table_once(server):
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda view: view["turn"].get("can_claim"))
    first_voter, second_voter = (player for seat, player in enumerate(players) if seat != table["you"])

    with open_socket(second_voter) as socket:
        socket.subscribe(get_channel(table), view="turn", after=table["version"])
        players[table["you"]].answer_turn(table, type="claim")
        assert socket.receive()["table"]["turn"]["type"] == "vote"
        first_voter.answer_turn(first_voter.get_table(table), type="vote", accept=True)
        assert socket.receive()["table"] is None


def test_an_act_without_an_id_is_answered_only_when_refused(server):
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda view: view["turn"]["type"] == "play")
    player = players[table["you"]]
    action = choose_random_action(table["turn"], player.rng)

    with open_socket(player) as socket:
        for attempt in action, action, action | {"turn": 0}:
            socket.send("act", table=table["id"], action=attempt)
        refusal = socket.receive()
        assert (parse_error(refusal), refusal["id"], refusal["table"]) == ((409, "stale_turn"), None, table["id"])
        assert socket.list_unread() == []
    assert player.get_table(table)["version"] == table["version"] + 1


def test_a_refused_act_has_the_problem_that_http_gives(server):
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda view: view["turn"]["type"] == "play")
    actor, turn_id = players[table["you"]], table["turn"]["id"]
    other_card = players[table["you"] - 1].get_table(table)["deal"]["hand"][0]
    legal = choose_random_action(table["turn"], actor.rng)
    cases = [
        (actor, table["id"], {"turn": turn_id, "type": "play", "card": other_card}),
        (actor, table["id"], {"turn": turn_id, "type": "trump", "suit": "S"}),
        (actor, table["id"], {"turn": turn_id, "type": "play", "card": "banana"}),
        (actor, table["id"], {"type": "claim"}),
        (actor, "a" * 12, legal),
        (actor, "no-such-id", legal),
        (players[table["you"] - 1], table["id"], legal),
        (server.create_guest(), table["id"], legal),
    ]
    for player, table_id, action in cases:
        with open_socket(player) as socket:
            problem = socket.request("act", table=table_id, action=action)["problem"]
        assert problem == player.submit_action(table_id, action).json()


def test_one_socket_plays_many_tables_at_once(server):
    bot = server.create_guest(kind="bot")
    tables = [bot.create_table(ai=["easy", "easy"], max_deals=1) for _ in range(20)]

    with open_socket(bot) as socket:
        for table in tables:
            socket.send("subscribe", channel=get_channel(table), view="turn")
        results = []
        while len(results) < len(tables):
            if view := socket.receive()["table"]:
                results += [view["result"]["reason"]] if view["result"] else []
                if view["turn"]:
                    socket.send("act", table=view["id"], action=choose_random_action(view["turn"], bot.rng))
    assert set(results) <= {"deal_limit", "twelve_tricks"}


def test_a_subscription_resumes_resets_and_pages_as_a_stream_does(server):
    table = {"version": 0}
    while table["version"] <= 520:
        table, players = server.create_seated_table(ruleset="sergeant-major")
        table = play_until(table, players, lambda view: view["version"] > 520)
    table = players[0].leave_table(table)
    events = players[0].get_events(table)["events"] + players[0].get_events(table, after=500)["events"]

    with open_socket(players[0]) as socket:

        def read_updates(**cursor):
            return read_to_end(socket, table, socket.subscribe(get_channel(table), view="turn", **cursor))

        updates = read_updates()
        assert ([update["more"] for update in updates], list_events(updates)) == ([True, False], events)
        assert list_events(read_updates(after=510, at=events[509]["at"])) == events[510:]
        for cursor in {"after": 9999}, {"after": 510, "at": "2020-01-01T00:00:00.000Z"}:
            updates = read_updates(**cursor)
            assert (updates[0]["reset"], list_events(updates)) == (True, events)
        (last,) = read_updates(after=table["version"])
        assert (last["events"], last["table"]["result"]) == ([], table["result"])


def test_a_private_table_needs_a_seat_or_its_invite(server):
    table, players = server.create_seated_table(private=True, max_deals=1)

    with open_socket(server.create_guest()) as socket:
        for channel in get_channel(table), f"{get_channel(table)}/chat":
            refusal = socket.request("subscribe", channel=channel, invite="wrong")
            assert (parse_error(refusal), refusal["channel"]) == ((404, "not_found"), channel)
        first = socket.subscribe(get_channel(table), invite=table["invite"])
        play_to_end(table, *players)
        updates = read_to_end(socket, table, first)
    assert {card for update in updates[:-1] for card in update["table"]["deal"]["hand"]} == set()


def test_a_subscription_ends_with_an_error_when_its_viewer_loses_access(server):
    host, guest = server.create_guest(), server.create_guest()
    table = host.create_table(private=True)
    guest.join_table(table, invite=table["invite"])

    with open_socket(guest) as socket:
        socket.subscribe(get_channel(table))
        guest.leave_table(table)
        error = socket.receive()
        assert (parse_error(error), error["channel"]) == ((404, "not_found"), get_channel(table))
        assert socket.list_unread() == []


def test_unsubscribing_stops_updates_and_subscribing_again_replaces(server):
    host = server.create_guest()
    table = host.create_table()

    with open_socket(host) as socket, open_socket(host) as observer:
        for subscriber in socket, socket, observer:
            subscriber.subscribe(get_channel(table))
        server.create_guest().join_table(table)
        observer.receive(type="update")
        assert [event["seq"] for event in list_events([socket.receive(), *socket.list_unread()])] == [2]
        for _ in range(2):
            assert socket.request("unsubscribe", channel=get_channel(table))["type"] == "ok"
        server.create_guest().join_table(table)
        observer.receive(type="update")
        assert socket.list_unread() == []
