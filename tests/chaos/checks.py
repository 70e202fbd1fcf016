"""The invariants of a chaos run. Each check yields a message per violation."""

import json
from collections import Counter
from contextlib import suppress
from itertools import product

from sergeant.sdk.records import InvalidRecordError, parse_record
from sergeant.sdk.verify import verify_record
from sergeant.storage.redis.shards import SHARDS
from tests.chaos.load_generator import TOURNAMENT_ROUNDS
from tests.support import assert_status, wait_until
from tests.support.community import get_json, list_items


def find_violations(load, client):
    yield from load.errors
    for table_id in sorted(load.unfinished_ids):
        yield f"{table_id} is stuck, or its stream never ended"
    rated_counts, seat_counts = Counter(), Counter()
    for table_id in sorted(load.finished_ids):
        record = client.request_json("GET", f"/v1/tables/{table_id}/record")
        violations = [
            *_check_actions_stored_once(record, load.acknowledged_actions[table_id]),
            *_check_replay(record),
            *_check_stream(load.streamed_events[table_id], _fetch_events(client, table_id)),
            *_check_end_reason(record, load.idle_player.id),
        ]
        yield from (f"{table_id}: {violation}" for violation in violations)
        origin = client.request_json("GET", f"/v1/tables/{table_id}")["origin"]
        player_ids = {player["id"] for player in record["players"]}
        if origin["rated"]:
            load.counts["rated matches"] += 1
            rated_counts.update(player_ids)
        if origin["kind"] == "tournament":
            seat_counts.update((origin["parent"], origin["round"], player_id) for player_id in player_ids)
    expected_seats = product(load.tournament_ids, range(1, TOURNAMENT_ROUNDS + 1), (bot.id for bot in load.bots))
    if seat_counts != Counter(expected_seats):
        yield "a tournament didn't seat each entrant once in each round"
    yield from _check_rated_once(client, rated_counts)


def find_archive_violations(load, deployment):
    """Every finished match must reach the archive, and appear once in its players' lists, statistics and endings."""
    admin = deployment.create_admin_client()

    def is_drained():
        response = admin.get("/v1/admin/stats")
        stats = response.json()
        return response.is_success and not (stats["archive"]["pending"] or stats["warnings"] or stats["down"])

    try:
        wait_until(is_drained, "the archive's queues to drain")
    except AssertionError as error:
        yield str(error)
        return
    tables = list_items(admin, "/v1/admin/tables", status="finished", limit=500)
    load.counts["matches archived"] = archived_count = get_json(admin, "/v1/admin/stats")["archive"]["matches"]
    if archived_count != len(tables) or not load.finished_ids <= {table["id"] for table in tables}:
        yield f"the archive counts {archived_count} matches and lists {len(tables)}, of {len(load.finished_ids)}"
    for bot in load.bots:
        client = deployment.create_client(bot.token)
        expected = Counter(
            table["id"] for table in tables if bot.id in [seat["player"]["id"] for seat in table["seats"]]
        )
        listed = Counter(table["id"] for table in list_items(client, "/v1/me/tables", status="finished", limit=500))
        match_count = get_json(client, f"/v1/players/{bot.id}")["statistics"]["matches"]
        if not expected == listed == Counter(_iterate_endings(client)) or match_count != len(expected):
            yield f"the history, endings or statistics of {bot.id} don't have each match once"


def _iterate_endings(client):
    reply = {"since": ".".join("0" for _ in SHARDS)}
    while (reply := assert_status(client.post("/v1/turns", json={"since": reply["since"]})))["finished"]:
        yield from (ending["table"] for ending in reply["finished"])


def _check_rated_once(client, expected_counts):
    def find_mismatches():
        profiles = [client.request_json("GET", f"/v1/players/{player_id}") for player_id in expected_counts]
        actual_counts = {profile["id"]: sum(rating["matches"] for rating in profile["ratings"]) for profile in profiles}
        return {player_id: count for player_id, count in actual_counts.items() if count != expected_counts[player_id]}

    # Ratings update asynchronously. A match that was counted twice stays a mismatch until the timeout.
    with suppress(AssertionError):
        wait_until(lambda: not find_mismatches())
    for player_id, count in find_mismatches().items():
        yield f"{player_id} played {expected_counts[player_id]} rated matches, and their rating counts {count}"


def _check_actions_stored_once(record, acknowledged_actions):
    """Bots retry each action until it gets a response, so the record must hold exactly the acknowledged ones."""
    expected = Counter(_get_action_key(seat, action["turn"], action) for seat, action in acknowledged_actions)
    stored, previous = Counter(), None
    for action in record["actions"]:
        is_second_vote = action["type"] == "vote" and previous["type"] == "vote"
        if record["players"][action["seat"]]["kind"] != "ai":
            stored[_get_action_key(action["seat"], action["seq"] - 1 - is_second_vote, action)] += 1
        previous = action
    for action in expected - stored:
        yield f"an acknowledged action is not in the record: {action}"
    for action in stored - expected:
        yield f"the record has a duplicate or unacknowledged action: {action}"


def _get_action_key(seat, turn, action):
    choice = action.get("card") or action.get("suit") or " ".join(sorted(action.get("cards", ())))
    return seat, turn, action["type"], action.get("accept", choice)


def _check_replay(record):
    try:
        verify_record(parse_record(json.dumps(record)))
    except InvalidRecordError as error:
        yield f"the record doesn't replay: {error}"


def _check_stream(streamed_events, logged_events):
    if [event["seq"] for event in streamed_events] != list(range(1, len(logged_events) + 1)):
        yield "the stream had a gap or a duplicate"
    elif streamed_events != logged_events:
        yield "the stream differs from the log"


def _check_end_reason(record, idle_player_id):
    has_idle_player = record["players"][0]["id"] == idle_player_id
    if (record["result"]["reason"], record["result"]["forfeited"]) == ("timeout", 0) and has_idle_player:
        return
    if has_idle_player or record["result"]["reason"] not in ("deal_limit", "twelve_tricks", "target_score"):
        yield f"unexpected result: {record['result']}"


def _fetch_events(client, table_id):
    events, has_more = [], True
    while has_more:
        update = client.request_json("GET", f"/v1/tables/{table_id}/events", after=len(events))
        events, has_more = events + update["events"], update["more"]
    return events
