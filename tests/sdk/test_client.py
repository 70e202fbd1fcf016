"""`sergeant.Client` against a real server."""

import pytest

import sergeant
from sergeant.sdk.players import choose_at_random
from tests.support import assert_status, reserve_port
from tests.support.faulty_proxy import FAULTS, run_faulty_proxy


def test_a_match_is_played_once_through_network_faults_and_its_record_is_read(server):
    with run_faulty_proxy(server.url) as (url, faults), sergeant.Client(url) as client:
        me = client.create_guest("Client")
        table_id = client.create_table(ruleset="5-3-2", ai=["easy", "easy"], max_deals=1)["id"]
        turns = client.take_turns()
        while not turns["finished"]:
            answers = [(table, choose_at_random(table)) for table in turns["tables"]]
            turns = client.take_turns(answers, since=turns["since"], wait_s=5)
            assert not any(result["problem"] for result in turns["results"])

        assert [table["id"] for table in client.list_my_tables()] == [table_id]
        assert client.get_record(table_id)["scores"] == turns["finished"][0]["scores"]
    assert all(faults[fault] for fault in FAULTS)
    with sergeant.Client(server.url, client.token) as client:
        assert list(client.iterate_records(me["id"], ruleset="5-3-2")) == [client.get_record(table_id)]


def test_a_rejected_request_raises_the_api_code(server):
    with sergeant.Client(server.url, server.create_guest(kind="bot").token) as client:
        client.create_table(ai=["easy", "easy"])
        (table,) = client.take_turns(wait_s=30)["tables"]
        with pytest.raises(sergeant.ServerError) as caught:
            client.submit_action(table, {"type": "vote", "accept": True})
        assert (caught.value.code, caught.value.is_retryable) == ("wrong_action", False)
        assert client.submit_action(table, choose_at_random(table))["version"] > table["version"]
        client.leave_table(table["id"])
        assert client.get_table(table["id"])["result"]["reason"] == "left"


@pytest.mark.parametrize("suffix", ["/", "/v1", "/v1/\n"])
def test_the_url_may_end_with_the_api_prefix(server, suffix):
    with sergeant.Client(server.url + suffix) as client:
        assert client.create_guest("Client") == {name: client.get_me()[name] for name in ("id", "name", "kind")}


def test_retries_stop_at_the_timeout():
    with (
        sergeant.Client(f"127.0.0.1:{reserve_port()}", retry_timeout_s=0.3) as client,
        pytest.raises(sergeant.ServerError) as caught,
    ):
        client.get_me()
    assert (caught.value.code, caught.value.is_retryable) == ("unreachable", True)


@pytest.mark.parametrize(
    "template", ['"{}"', "'{}'\n", "Bearer {}", 'Authorization: bearer "{}"', "TOKEN={}", '{{"token": "{}"}}']
)
def test_a_pasted_token_works(server, template):
    guest = server.create_guest()
    with sergeant.Client(server.url, template.format(guest.token)) as client:
        assert client.get_me()["id"] == guest.id


@pytest.mark.parametrize(("template", "cause"), [('"{}"', "in quotes"), ("Bearer {}", "starts with `Bearer `")])
def test_the_api_names_the_cause_for_a_wrapped_token(server, template, cause):
    client = server.create_client(template.format(server.create_guest().token))
    assert cause in assert_status(client.get("/v1/me"), 401)["detail"]
