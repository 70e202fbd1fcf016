from concurrent.futures import ThreadPoolExecutor

from tests.support import assert_status, play_to_end, play_until


def get_stream_path(table):
    return f"/v1/tables/{table['id']}/stream"


def test_a_stream_carries_the_same_events_as_the_log_and_ends_with_the_match(server):
    table, players = server.create_seated_table(ruleset="sergeant-major", max_deals=2)

    with players[2].open_stream(get_stream_path(table)) as stream, ThreadPoolExecutor(1) as pool:
        first = next(stream)
        remainder = pool.submit(list, stream)
        finished = play_to_end(table, *players)
        messages = [first, *remainder.result()]

    assert [event for message in messages for event in message.data["events"]] == players[2].get_events(table)["events"]
    assert all(
        int(message.id) == message.data["events"][-1]["seq"] == message.data["table"]["version"] for message in messages
    )
    assert messages[-1].data["table"]["result"] == finished["result"]
    assert players[2].get(get_stream_path(table), headers={"Last-Event-ID": messages[-1].id}).status_code == 204


def test_a_stream_that_drops_and_resumes_misses_and_repeats_nothing(server):
    table, players = server.create_seated_table(max_deals=2)
    events, headers = [], {}

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play_to_end, table, *players)
        while not events or events[-1]["type"] != "match_finished":
            with players[0].open_stream(get_stream_path(table), params={"after": 0}, headers=headers) as stream:
                message = next(message for message in stream if message.data["events"])
            events += message.data["events"]
            headers = {"Last-Event-ID": message.id}

    assert [event["seq"] for event in events] == list(range(1, playing.result()["version"] + 1))


def test_one_view_is_enough_to_resume_in_every_phase(server):
    phases = set()
    while phases != {"exchange", "trump", "discard", "play", "claim"}:
        table, players = server.create_seated_table(max_deals=2)
        while waiting := server.create_client().get_table(table)["waiting_for"]:
            new_client = server.create_client(players[waiting[0]].token)
            view = new_client.get_table(table)
            if view["turn"].get("can_claim") and "claim" not in phases:
                new_client.answer_turn(view, type="claim")
            else:
                new_client.make_random_move(view)
            phases.add(view["deal"]["phase"])
            new_client.close()
        assert players[0].get_table(table)["result"]["reason"] in ("deal_limit", "twelve_tricks")


def test_a_stream_sends_its_first_update_even_with_no_new_events(server):
    host = server.create_guest()
    table = host.create_table()

    with host.open_stream(get_stream_path(table), params={"after": table["version"]}) as stream:
        first = next(stream)
        server.create_guest().join_table(table)
        second = next(stream)

    assert (first.id, first.data["events"], first.data["table"]["id"]) == ("1", [], table["id"])
    assert [event["type"] for event in second.data["events"]] == ["seat_taken"]


def test_a_long_poll_waits_for_an_event_or_returns_empty(server):
    host = server.create_guest()
    table = host.create_table()
    assert host.get_events(table, after=1, wait=0.2)["events"] == []

    with ThreadPoolExecutor(1) as pool:
        polling = pool.submit(host.get_events, table, after=1, wait=30)
        server.create_guest().join_table(table)

    assert [event["seq"] for event in polling.result()["events"]] == [2]


def test_a_seq_beyond_the_tables_version_causes_a_reset(server):
    table, players = server.create_seated_table()

    update = players[0].get_events(table, after=table["version"] + 1, wait=30)
    with players[0].open_stream(get_stream_path(table), headers={"Last-Event-ID": "999"}) as stream:
        streamed = next(stream).data

    for result in update, streamed:
        assert result["reset"] is True
        assert [event["seq"] for event in result["events"]] == list(range(1, table["version"] + 1))


def test_a_cursor_with_another_event_time_causes_a_reset(server):
    table, players = server.create_seated_table()
    events = players[0].get_events(table)["events"]

    for event in events[0], events[-1]:
        assert players[0].get_events(table, after=event["seq"], at=event["at"])["reset"] is False
        replaced = players[0].get_events(table, after=event["seq"], at="2020-01-01T00:00:00.000Z")
        assert (replaced["reset"], replaced["events"]) == (True, events)


def test_a_long_log_is_paged_by_500_events(server):
    table = {"version": 0}
    while table["version"] <= 520:
        table, players = server.create_seated_table(ruleset="sergeant-major")
        table = play_until(table, players, lambda view: view["version"] > 520)
    finished = players[0].leave_table(table)

    first = players[0].get_events(table)
    remainder = players[0].get_events(table, after=500)
    with players[0].open_stream(get_stream_path(table)) as stream:
        streamed = [message.data["events"] for message in stream]

    assert (len(first["events"]), first["more"], remainder["more"]) == (500, True, False)
    assert [event["seq"] for event in first["events"] + remainder["events"]] == list(range(1, finished["version"] + 1))
    assert streamed == [first["events"], remainder["events"]]
    for after in (3, 4, 71, 72, 73, 499):
        assert (
            players[0].get_events(table, after=after)["events"][:20] == [*streamed[0], *streamed[1]][after : after + 20]
        )
    scored_deals = assert_status(players[0].get(f"/v1/tables/{table['id']}/deals"))["items"]
    assert [deal["number"] for deal in scored_deals] == list(range(1, finished["last_deal"]["number"] + 1))
