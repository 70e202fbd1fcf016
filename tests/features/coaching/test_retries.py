import pytest

from tests.support import assert_status, parse_problem, play_to_end, run_sergeant, wait_until


def post_retry(player, table, headers=None, params=None, **body):
    return player.post(f"/v1/tables/{table['id']}/retries", json=body, headers=headers, params=params)


def get_record(player, table):
    return assert_status(player.get(f"/v1/tables/{table['id']}/record"))


def list_moves(record):
    return [{name: value for name, value in action.items() if name != "at"} for action in record["actions"]]


@pytest.fixture(scope="module")
def parent(server):
    """A finished private match of two deals: its player, its table and its record."""
    ann = server.create_guest()
    table = ann.create_table(ai=["easy", "beginner"], ruleset="5-3-2", max_deals=2, private=True)
    play_to_end(table, ann)
    return ann, table, get_record(ann, table)


def test_a_retry_starts_at_the_position_and_leaves_a_record_that_verifies(server, parent, tmp_path):
    ann, table, record = parent
    index, action = [item for item in enumerate(record["actions"]) if item[1]["seat"] == 1][-5]
    statistics = assert_status(ann.get(f"/v1/players/{ann.id}"))["statistics"]

    retry = assert_status(post_retry(ann, table, action=index), 201)

    assert (retry["you"], retry["version"], retry["deal"]["number"]) == (1, action["seq"] - 1, 2)
    assert action["card"] in retry["turn"]["cards"]
    assert retry["origin"] == {"kind": "retry", "rated": False, "parent": table["id"], "round": None}
    assert [seat["player"]["id"] for seat in retry["seats"]] == ["ai-medium", ann.id, "ai-beginner"]
    assert (retry["settings"]["clock"], retry["settings"]["private"]) == (None, True)
    assert len(ann.get_events(retry)["events"]) == retry["version"]

    play_to_end(retry, ann)
    path = f"/v1/tables/{retry['id']}"
    retry_record = get_record(ann, retry)
    assert (retry_record["copied_actions"], record["copied_actions"]) == (index, 0)
    assert list_moves(retry_record)[:index] == list_moves(record)[:index]
    (tmp_path / "record.json").write_bytes(ann.get(f"{path}/record").content)
    assert run_sergeant("verify", str(tmp_path / "record.json")).returncode == 0
    assert assert_status(ann.get(f"/v1/players/{ann.id}"))["statistics"] == statistics
    assert assert_status(ann.get("/v1/me/suggested-level"))["matches"] == 1

    assert_status(ann.post(f"{path}/analysis"), 202)
    wait_until(lambda: assert_status(ann.get(f"{path}/analysis"))["status"] == "done")
    assert all(item["action"] >= index for item in assert_status(ann.get(f"{path}/analysis"))["decisions"])


def test_a_repeated_request_opens_one_table(parent):
    ann, table, _ = parent
    headers = {"Idempotency-Key": "retry-1"}
    first, second = (assert_status(post_retry(ann, table, headers, action=0, ai="hard"), 201) for _ in range(2))
    assert first["id"] == second["id"] and first["turn"]["type"] == "trump"
    assert [seat["player"]["id"] for seat in first["seats"]].count("ai-hard") == 2
    assert parse_problem(post_retry(ann, table, headers, action=1, ai="hard")) == (422, "invalid_request")


def test_a_retry_needs_a_record_that_the_caller_may_read_and_one_of_its_actions(server, parent):
    ann, table, record = parent
    stranger = server.create_guest()
    assert parse_problem(post_retry(stranger, table, action=0)) == (404, "not_found")
    retry = assert_status(post_retry(stranger, table, params={"invite": table["invite"]}, action=0), 201)
    assert parse_problem(post_retry(stranger, retry, action=0)) == (409, "not_finished")
    assert parse_problem(ann.get(f"/v1/tables/{retry['id']}")) == (404, "not_found")
    problem = assert_status(post_retry(ann, table, action=len(record["actions"])), 422)
    assert str(len(record["actions"])) in problem["fields"]["action"][0]


def test_the_suggested_level_follows_results(server):
    ann = server.create_guest()
    assert assert_status(ann.get("/v1/me/suggested-level")) == {"level": "easy", "matches": 0}
    ann.leave_table(ann.create_table(ai=["easy", "easy"]))
    assert assert_status(ann.get("/v1/me/suggested-level")) == {"level": "easy", "matches": 0}
