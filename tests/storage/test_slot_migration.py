"""A Cluster that moves a shard's slot during play."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from redis.crc import key_slot

from sergeant.storage.redis.shards import TAGS, get_shard
from tests.support import Deployment, assert_status, play_to_end


def test_requests_follow_a_migrating_slot_and_lose_nothing(tmp_path):
    with Deployment(tmp_path, cluster=True, workers=()) as deployment, ExitStack() as stack:
        table, players = deployment.create_seated_table(max_deals=1)
        shard = get_shard(table["id"])
        slot = key_slot(TAGS[shard].encode())
        neighbour = next(guest for _ in range(500) if get_shard((guest := deployment.create_guest()).id) == shard)
        pool = stack.enter_context(ThreadPoolExecutor())
        stream = stack.enter_context(deployment.create_client().open_stream(f"/v1/tables/{table['id']}/stream"))
        long_poll = pool.submit(deployment.create_client().get_events, table, after=table["version"], wait=30)

        with deployment.cluster.migrate_slot(slot) as move_keys:
            move_keys(neighbour.id)
            assert assert_status(neighbour.get("/v1/me"))
            match = pool.submit(play_to_end, table, *players)
            requests = [
                pool.submit(deployment.create_client(neighbour.token).request, method, path)
                for method, path in (("POST", "/v1/turns"), ("GET", "/v1/tables"), ("POST", "/v1/tables"))
            ]
            time.sleep(1)

        assert [request.result().status_code for request in requests] == [200, 200, 201]
        assert table["id"] in [item["id"] for item in requests[1].result().json()["items"]]
        assert long_poll.result()["events"]
        seqs = [event["seq"] for message in stream for event in message.data["events"]]
        assert seqs == list(range(1, match.result()["version"] + 1))
