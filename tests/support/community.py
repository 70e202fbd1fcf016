"""Helpers for lists, feeds, presence, jobs and matchmaking."""

from sergeant.identity import last_seen
from sergeant.runtime import jobs
from sergeant.storage.redis.shards import get_shard
from tests.support import assert_status, play_until, wait_until

MINUTE_MS = 60_000


def get_json(client, path, **params):
    """GET `path`, assert 200, and return the JSON body."""
    # An empty `params` would make httpx drop the query in `path`.
    return assert_status(client.get(path, params=params or None))


def list_items(client, path, **params):
    """Return the items of every page of `path`."""
    page = get_json(client, path, **params)
    return page["items"] + (list_items(client, path, **params | {"cursor": page["next"]}) if page["next"] else [])


def iterate_events(messages):
    """Iterate over the events in a stream's `messages`."""
    return (event for message in messages for event in message.data["events"])


def find_event(events, **fields):
    """Return the first of `events` that has `fields`."""
    return next(event for event in events if fields.items() <= event.items())


def wait_for_notice(client, **fields):
    """Wait for a notice that has `fields`, and return it."""

    def find_notice():
        notices = get_json(client, "/v1/me/events", after=0)["events"]
        return next((event for event in notices if fields.items() <= event.items()), None)

    return wait_until(find_notice, f"a notice with {fields}")


def create_forfeited_table(server, **settings):
    """Return a table that seat 2 has forfeited, and its players."""
    table, players = server.create_seated_table(**settings)
    return players[2].leave_table(table), players


def backdate_last_seen(server, player, minutes):
    """Subtract `minutes` from the player's last-seen time, after the server has flushed its buffered timestamps."""
    probe_player = server.create_guest()
    get_json(probe_player, "/v1/rooms/bots/events")
    wait_until(
        lambda: probe_player.player in list_items(server.create_client(), "/v1/rooms/bots/players"),
        "presence to be recorded",
    )
    with server.connect_to_primary(get_shard(player.id)) as primary:
        primary.zincrby(last_seen.get_last_seen_key(get_shard(player.id)), -minutes * MINUTE_MS, player.id)


def run_job_now(server, job_type, payload):
    """Make a pending job due now, and wait until it is acknowledged or rescheduled."""
    shard = get_shard(payload)
    queue_key = jobs.get_queue_key(job_type.name, shard)
    with server.connect_to_primary(shard) as primary:
        primary.execute_command(*jobs.build_enqueue_command(job_type, shard, payload, 1))

        def is_processed():
            score = primary.zscore(queue_key, payload)
            return score is None or (score > jobs.ATTEMPT_MODULUS and score % jobs.ATTEMPT_MODULUS == 0)

        wait_until(is_processed, f"the {job_type.name} job")


def start_quick_match(players, **preferences):
    """Queue `players` together, and return their table's id."""
    for player in players:
        assert_status(player.post("/v1/matchmaking", json=preferences), 201)

    def get_table_ids():
        table_ids = {get_json(player, "/v1/matchmaking")["table"] for player in players}
        return None not in table_ids and table_ids

    (table_id,) = wait_until(get_table_ids, "a quick match")
    return table_id


def forfeit_after_one_trick(table_id, players):
    """Make moves for `players` until each has made one, then forfeit as the first. Return the table."""
    return players[0].leave_table(play_until(table_id, players, lambda table: table["deal"]["tricks"]))


def create_client_at(service, address):
    """Return an anonymous client whose requests come from `address`, on a service with one trusted proxy."""
    client = service.create_client()
    client.headers["X-Forwarded-For"] = address
    return client
