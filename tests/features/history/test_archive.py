"""Finished matches read the same from Redis and from either SQL database."""

import gzip
import json
import zlib
from contextlib import closing

import pytest
from sqlalchemy import select

from sergeant.storage.redis.indexes import format_member
from sergeant.storage.redis.shards import get_shard
from sergeant.storage.sql import schema
from sergeant.storage.sql.engine import Database
from tests.features.history.helpers import export_records, forfeit_match, list_ids, wait_until_archived
from tests.features.tournaments.driver import TournamentDriver
from tests.storage.data_sets.make import drop_volatile_fields
from tests.support import Deployment, assert_status, parse_problem, play_to_end, play_until, run_sergeant, wait_until
from tests.support.community import get_json, list_items


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def service(request, tmp_path_factory):
    with Deployment(
        tmp_path_factory.mktemp("service"), postgres=request.param == "postgresql", archive_delay_s=0
    ) as running:
        yield running


@pytest.fixture
def archive_now(service):
    """Stops the archiver. Each call of the returned function archives what has finished so far."""

    def run_archiver():
        service["archive"].resume()
        wait_until_archived(service)
        stop_archiver()

    def stop_archiver():
        # While this holds the write lock, the archiver can't be stopped inside a transaction.
        with closing(Database(service.database_url)) as database, database.begin(write=True):
            service["archive"].pause()

    run_archiver()
    yield run_archiver
    service["archive"].resume()


def seat_players(players, **settings):
    table = players[0].create_table(**settings)
    for player in players[1:]:
        player.join_table(table, invite=table["invite"])
    return table


def read_response(client, method, path, **options):
    response = client.request(method, path, **options)
    if response.headers.get("Content-Type") in ("text/event-stream", "application/x-ndjson"):
        body = [json.loads(line.removeprefix("data: ")) for line in response.text.splitlines() if "{" in line]
    else:
        body = response.json() if response.content else None
    return response.status_code, drop_volatile_fields(body)


def test_every_operation_gives_the_same_answer_before_and_after(service, archive_now):
    players = ann, bob, _ = [service.create_guest(kind="bot") for _ in range(3)]
    visitor, admin = service.create_guest(), service.create_admin_client()
    since = assert_status(ann.post("/v1/turns"))["since"]
    creation = {"json": {"ruleset": "sergeant-major", "max_deals": 3}, "headers": {"Idempotency-Key": "first"}}
    table = assert_status(ann.post("/v1/tables", **creation), 201)
    visitor.leave_table(visitor.join_table(table))
    for player in players[1:]:
        player.join_table(table)
    table = play_to_end(table, *players)
    dissolved = bob.create_table()
    visitor.leave_table(visitor.join_table(dissolved))
    bob.leave_table(dissolved)
    private = ann.create_table(ai=["easy", "easy"], private=True)
    ann.leave_table(play_until(private, [ann], lambda view: view["deal"]["tricks"]))
    analysis_path = f"/v1/tables/{private['id']}/analysis"
    path, record = f"/v1/tables/{table['id']}", get_json(ann, f"/v1/tables/{table['id']}/record")
    last = record["actions"][-1]
    last_action = {"turn": last["seq"] - 1, "type": "play", "card": last["card"]}
    for player in players:
        rematch_id = assert_status(player.post(f"{path}/rematch"))["table"]
    bob.leave_table(rematch_id)
    assert_status(ann.post(analysis_path), 202)
    wait_until(lambda: get_json(ann, analysis_path)["decisions"], timeout=300)
    tournament = TournamentDriver(service, players)
    tournament.start()
    ann.leave_table(tournament.wait_for_tables(1)[0])
    tournament.wait_until_ended()

    suffixes = (
        "",
        "/events",
        "/events?after=70",
        "/events?after=999",
        "/stream",
        "/deals",
        "/record",
        "/analysis",
        "/rematch",
        "/chat",
    )
    public_paths = [
        *(f"/v1/tables/{table_id}{suffix}" for table_id in (table["id"], private["id"]) for suffix in suffixes),
        *(f"/v1/players/{ann.id}{suffix}" for suffix in ("", "/matches", "/matches?limit=1", "/records")),
        *(tournament.path + suffix for suffix in ("", "/tables", "/entries", "/stream")),
        *("/v1/tournaments", "/v1/tables?limit=2", "/v1/tables?status=finished&room=main", "/v1/me/tables"),
    ]
    requests = [
        *((client, "GET", public_path, {}) for client in (ann, visitor) for public_path in public_paths),
        (admin, "GET", f"/v1/admin/tables?player={ann.id}", {}),
        (ann, "GET", f"{path}/stream", {"headers": {"Last-Event-ID": str(table["version"])}}),
        (ann, "POST", "/v1/tables", creation),
        (ann, "POST", "/v1/turns", {"json": {"since": since}}),
        (ann, "POST", f"{path}/rematch", {}),
        (ann, "POST", analysis_path, {}),
        (ann, "DELETE", f"{path}/seats/me", {}),
        (visitor, "POST", f"{path}/seats", {}),
        (visitor, "POST", f"{tournament.path}/entries", {}),
        (players[last["seat"]], "POST", f"{path}/actions", {"json": last_action}),
        (players[last["seat"]], "POST", f"{path}/actions", {"json": {"turn": 1, "type": "claim"}}),
    ]
    before = [read_response(client, method, url, **options) for client, method, url, options in requests]

    archive_now()

    for (client, method, url, options), expected in zip(requests, before, strict=True):
        assert read_response(client, method, url, **options) == expected, (method, url)
    assert [status for status, _ in before[-10:]] == [204, 201, 200, 200, 202, 200, 409, 409, 200, 409]
    assert len(before[-8][1]["finished"]) == 4
    statistics = [get_json(client, f"/v1/players/{ann.id}")["statistics"]["matches"] for client in (ann, visitor)]
    assert statistics == [4, 3]
    with service.connect_to_primary(0) as primary:
        for fragment in table["id"], private["id"], rematch_id, tournament.id, f"seats:{ann.id}", f"seats:{visitor.id}":
            wait_until(lambda fragment=fragment: not primary.keys(f"*{fragment}*"), f"the keys of {fragment} to go")


def test_a_turns_cursor_reports_each_ending_once_across_both_stores(service, archive_now):
    bot = service.create_guest(kind="bot")
    first_cursor = assert_status(bot.post("/v1/turns"))["since"]
    archived_ids = [forfeit_match(bot)["id"] for _ in range(20)]
    second_cursor = assert_status(bot.post("/v1/turns"))["since"]
    archived_ids += [forfeit_match(bot)["id"] for _ in range(20)]
    archive_now()
    live_ids = [forfeit_match(bot)["id"] for _ in range(20)]

    for cursor, expected in (first_cursor, archived_ids + live_ids), (second_cursor, archived_ids[20:] + live_ids):
        reply = assert_status(bot.post("/v1/turns", json={"since": cursor}))
        assert [ending["table"] for ending in reply["finished"]] == sorted(expected, key=get_shard)
        assert reply["since"] == assert_status(bot.post("/v1/turns"))["since"]


def test_lists_and_exports_filter_and_page_across_both_stores(service, archive_now):
    ann, bob, stranger = (service.create_guest(kind="bot") for _ in range(3))
    tables = []
    for _ in range(2):
        archive_now()
        tables += [forfeit_match(ann), forfeit_match(ann, ruleset="9-5-2"), forfeit_match(ann, private=True)]
        tables += [ann.leave_table(seat_players([ann, bob], ai=["hard"], private=private)) for private in (False, True)]

    def select_ids(condition):
        return list_ids(table for table in reversed(tables) if condition(table))

    def has_seat(table, player_id):
        return player_id in [seat["player"]["id"] for seat in table["seats"]]

    middle = tables[3]["created_at"]
    for query, condition in [
        ({}, lambda table: True),
        ({"ruleset": "9-5-2"}, lambda table: table["settings"]["ruleset"] == "9-5-2"),
        ({"opponent": bob.id}, lambda table: has_seat(table, bob.id)),
        ({"opponent": "ai-easy", "rated": False}, lambda table: has_seat(table, "ai-easy")),
        ({"opponent": "\0"}, lambda table: False),
        ({"rated": True}, lambda table: False),
        ({"since": middle}, lambda table: table["created_at"] >= middle),
        ({"until": middle}, lambda table: table["created_at"] < middle),
    ]:
        own_ids = select_ids(condition)
        public_ids = select_ids(lambda table, condition=condition: condition(table) and not table["invite"])
        assert list_ids(list_items(ann, "/v1/me/tables", limit=3, **query)) == own_ids, query
        assert list_ids(list_items(stranger, f"/v1/players/{ann.id}/matches", limit=2, **query)) == public_ids, query
        listed_ids = list_ids(list_items(stranger, "/v1/tables", **{"since": tables[0]["created_at"]} | query))
        assert listed_ids == public_ids, query
        assert list_ids(export_records(ann, f"/v1/players/{ann.id}/records", **query)) == own_ids, query
        assert list_ids(export_records(stranger, f"/v1/players/{ann.id}/records", **query)) == public_ids, query

    shared_ids = select_ids(lambda table: not table["invite"] or has_seat(table, bob.id))
    records = export_records(bob, f"/v1/players/{ann.id}/records")
    assert records == [get_json(bob, f"/v1/tables/{table_id}/record") for table_id in shared_ids]
    all_records = export_records(service.create_admin_client(), "/v1/admin/records", since=tables[0]["created_at"])
    assert list_ids(all_records) == list_ids(reversed(tables))
    assert parse_problem(ann.get("/v1/admin/records")) == (403, "forbidden")
    assert parse_problem(ann.get("/v1/players/nobody/records")) == (404, "not_found")


def test_the_export_command_reads_the_stores_or_a_server(service, archive_now, tmp_path):
    ann = service.create_guest(kind="bot")
    forfeit_match(ann, private=True)
    archive_now()
    forfeit_match(ann)
    expected = export_records(ann, f"/v1/players/{ann.id}/records")

    stored = run_sergeant("export", tmp_path / "ann.ndjson.gz", "--player", ann.id, **service.storage_settings)
    options = "--url", service.url, "--since", "2020-01-01", "--unrated"
    downloaded = run_sergeant("export", "-", "--player", ann.id, "--token", ann.token, *options)

    assert stored.stderr == downloaded.stderr == "Exported 2 matches.\n"
    for content in gzip.decompress((tmp_path / "ann.ndjson.gz").read_bytes()), downloaded.stdout:
        assert [json.loads(line) for line in content.splitlines()] == expected


def test_deleting_an_account_erases_its_name_in_sql(service, archive_now):
    ann, visitor = service.create_guest("Erasable Ann"), service.create_guest("Erasable visitor")
    host = service.create_guest(kind="bot")
    table = host.create_table()
    visitor.leave_table(visitor.join_table(table))
    ann.join_table(table)
    host.leave_table(service.create_guest().join_table(table))
    archive_now()

    service["archive"].resume()  # It also runs the erasure.
    for player in ann, visitor:
        assert_status(player.delete("/v1/me"), 204)

    wait_until(lambda: "Erasable" not in str(host.get_events(table)), "the names to be erased")
    assert get_json(host, f"/v1/tables/{table['id']}/record")["players"][1]["name"] == "Deleted player"
    with closing(Database(service.database_url)) as database, database.begin() as connection:
        row = connection.execute(select(schema.matches).where(schema.matches.c.id == table["id"])).one()
    assert b"Erasable" not in row.state + zlib.decompress(row.log, wbits=-zlib.MAX_WBITS)


def test_an_admin_deletes_a_match_from_either_store(service, archive_now):
    bot, admin = service.create_guest(kind="bot"), service.create_admin_client()
    since = assert_status(bot.post("/v1/turns"))["since"]
    kept, archived = forfeit_match(bot), forfeit_match(bot)
    assert_status(bot.post(f"/v1/tables/{archived['id']}/analysis"), 202)
    wait_until(lambda: get_json(bot, f"/v1/tables/{archived['id']}/analysis")["status"] == "done", timeout=300)
    archive_now()
    live, waiting = forfeit_match(bot), bot.create_table()
    assert parse_problem(admin.delete(f"/v1/admin/tables/{waiting['id']}")) == (409, "not_finished")

    for table in archived, live:
        assert_status(admin.delete(f"/v1/admin/tables/{table['id']}"), 204)

    archive_now()
    for table in archived, live:
        assert parse_problem(bot.get(f"/v1/tables/{table['id']}/record")) == (404, "not_found")
    assert list_ids(list_items(bot, "/v1/me/tables", status="finished")) == [kept["id"]]
    assert get_json(bot, f"/v1/players/{bot.id}")["statistics"]["forfeits"] == 1
    assert [ending["table"] for ending in assert_status(bot.post("/v1/turns", json={"since": since}))["finished"]] == [
        kept["id"]
    ]


def test_retention_deletes_only_older_matches_and_keeps_the_statistics(service):
    bot, admin = service.create_guest(kind="bot"), service.create_admin_client()
    old, recent = forfeit_match(bot), forfeit_match(bot)
    wait_until_archived(service)
    with closing(Database(service.database_url)) as database, database.begin(write=True) as connection:
        backdate = schema.matches.update().where(schema.matches.c.id == old["id"])
        connection.execute(backdate, {"finished_at": 1, "position": format_member(0, old["id"])})
    assert get_json(admin, "/v1/admin/retention") == {"days": None}

    assert assert_status(admin.put("/v1/admin/retention", json={"days": 1})) == {"days": 1}

    wait_until(lambda: bot.get(f"/v1/tables/{old['id']}").status_code == 404, "the old match to be deleted")
    assert_status(admin.put("/v1/admin/retention", json={"days": None}))
    assert get_json(bot, "/v1/me/tables", limit=1)["items"][0]["id"] == recent["id"]
    assert get_json(bot, "/v1/me/tables", limit=1)["next"] is None
    assert get_json(bot, f"/v1/players/{bot.id}")["statistics"]["matches"] == 2


def test_large_responses_are_compressed_only_for_clients_that_ask(service):
    table, players = service.create_seated_table(max_deals=1)
    play_to_end(table, *players)

    for path in f"/v1/tables/{table['id']}/record", f"/v1/players/{players[0].id}/records":
        compressed, plain = (players[0].get(path, headers={"Accept-Encoding": value}) for value in ("gzip", "gzip;q=0"))
        assert (compressed.headers["Content-Encoding"], plain.headers.get("Content-Encoding")) == ("gzip", None)
        assert compressed.content == plain.content and compressed.num_bytes_downloaded < len(plain.content) / 3
        assert plain.headers["Vary"] == "Accept-Encoding"
    assert "Content-Encoding" not in players[0].get("/v1/me").headers
