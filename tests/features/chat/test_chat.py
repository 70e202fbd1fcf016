from tests.support import assert_status, parse_problem
from tests.support.community import get_json, iterate_events, list_items


def post_message(client, path, text, **options):
    return assert_status(client.post(path, json={"text": text}, **options), 201)


def list_texts(client, path, **params):
    return [message["text"] for message in list_items(client, path, **params)]


def test_chat_is_paged_from_the_newest_and_stays_text(server):
    guest = server.create_guest()
    path = f"/v1/tables/{guest.create_table()['id']}/chat"
    lines = ["<b>hi</b>", "{t3}:\\r\\n", "שלום 👩‍👩‍👧", "four", "five"]
    for line in lines:
        post_message(guest, path, line)

    assert list_texts(server.create_client(), path, limit=2) == lines[::-1]
    assert post_message(guest, path, "  two\r\n lines\u202e ")["text"] == "two lines"


def test_players_read_spectator_messages_only_after_the_match(server):
    table, players = server.create_seated_table()
    path, spectator, other_spectator = f"/v1/tables/{table['id']}/chat", server.create_guest(), server.create_guest()

    with (
        players[0].open_stream(f"{path}/stream") as player_stream,
        other_spectator.open_stream(f"{path}/stream") as spectator_stream,
    ):
        next(player_stream), next(spectator_stream)
        hint = post_message(spectator, path, "Lead a spade")
        greeting = post_message(players[1], path, "Good luck")
        assert next(iterate_events(player_stream))["message"] == greeting
        spectator_events = iterate_events(spectator_stream)
        assert [next(spectator_events)["message"], next(spectator_events)["message"]] == [hint, greeting]

    assert hint["spectator"]
    for reader in (players[0], server.create_client()):
        assert list_texts(reader, path) == ["Good luck"]
        assert len(get_json(reader, f"{path}/events", after=0)["events"]) == 1
    players[2].leave_table(table)
    assert list_texts(players[0], path) == ["Good luck", "Lead a spade"]


def test_a_private_tables_chat_needs_the_invite(server):
    host, stranger = server.create_guest(), server.create_guest()
    table = host.create_table(private=True)
    path = f"/v1/tables/{table['id']}/chat"
    post_message(host, path, "Just us")

    for suffix in ("", "/events?after=0", "/stream"):
        assert parse_problem(stranger.get(path + suffix)) == (404, "not_found")
    assert parse_problem(stranger.post(path, json={"text": "Hello?"})) == (404, "not_found")
    assert list_texts(stranger, path, invite=table["invite"]) == ["Just us"]


def test_a_message_repeated_with_its_idempotency_key_is_posted_once(server):
    guest, headers = server.create_guest(), {"Idempotency-Key": "k"}
    start = get_json(guest, "/v1/rooms/main/events")["last"]
    message = post_message(guest, "/v1/rooms/main/chat", "Anyone?", headers=headers)

    assert post_message(guest, "/v1/rooms/main/chat", "Anyone?", headers=headers) == message
    assert list_items(guest, "/v1/rooms/main/chat").count(message) == 1
    assert [event.get("message") for event in get_json(guest, "/v1/rooms/main/events", after=start)["events"]].count(
        message
    ) == 1
    assert parse_problem(guest.post("/v1/rooms/main/chat", json={"text": "Else"}, headers=headers)) == (
        422,
        "invalid_request",
    )


def test_chat_has_limits(server):
    guest = server.create_guest()
    path = f"/v1/tables/{guest.create_table()['id']}/chat"
    for text in ("", " \u200b\n", "x" * 501, "a" + "\u0301" * 40):
        assert parse_problem(guest.post(path, json={"text": text})) == (422, "invalid_request")

    replies = [guest.post(path, json={"text": "x" * 500}) for _ in range(60)]

    assert [reply.status_code for reply in replies[:20]] == [201] * 20
    assert (429, "rate_limited") in [parse_problem(reply) for reply in replies if reply.is_error]
