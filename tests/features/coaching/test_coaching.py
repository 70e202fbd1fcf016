import pytest

from tests.support import assert_status, parse_problem, play_to_end, play_until, wait_until

SECRET = "358" * 21 + "1"


def get_path(table, resource):
    return f"/v1/tables/{table['id']}/{resource}"


def create_practice_table(player, **settings):
    return player.create_table(ai=["easy", "easy"], clock=None, secret=SECRET, **settings)


def request_hint(player, table):
    """Return the hint, retrying after the 503 of a worker that is still compiling."""
    responses = []
    wait_until(lambda: responses.append(player.get(get_path(table, "hint"))) or responses[-1].status_code != 503)
    return assert_status(responses[-1])


def wait_for_analysis(player, table, **params):
    assert_status(player.post(get_path(table, "analysis"), params=params), 202)
    states = []
    wait_until(
        lambda: (
            states.append(assert_status(player.get(get_path(table, "analysis"), params=params)))
            or states[-1]["players"]
        )
    )
    assert [state["progress"] for state in states] == sorted(state["progress"] for state in states)
    return states[-1]


def test_following_the_hints_plays_a_deal_that_the_analysis_approves(server):
    ann = server.create_guest()
    table = ann.wait_for_turn(create_practice_table(ann, max_deals=1))
    while not table["result"]:
        hint = request_hint(ann, table)
        assert hint["turn"] == table["turn"]["id"]
        assert hint == request_hint(ann, table)
        table = ann.wait_for_turn(ann.answer_turn(table, **hint["choices"][0]["action"]))
    assert parse_problem(ann.get(get_path(table, "hint"))) == (409, "not_playing")
    assert wait_for_analysis(ann, table)["players"][0]["accuracy"] > 0.93


def test_hints_are_refused_against_people_and_to_spectators(server):
    ann, bob = server.create_guest(), server.create_guest()
    table = bob.join_table(ann.create_table(ai=["easy"]))
    table = play_until(table, [ann, bob], lambda table: table["you"] == 0)
    assert parse_problem(ann.get(get_path(table, "hint"))) == (403, "forbidden")
    assert parse_problem(bob.get(get_path(create_practice_table(ann), "hint"))) == (403, "not_seated")
    assert parse_problem(bob.get(get_path(create_practice_table(ann, private=True), "hint"))) == (404, "not_found")
    assert parse_problem(server.create_client().get(get_path(table, "hint"))) == (401, "unauthenticated")


def test_an_analysis_refers_to_the_records_actions_and_is_stored(server):
    ann, stranger = server.create_guest(), server.create_guest()
    table = create_practice_table(ann, max_deals=2, private=True, ruleset="9-5-2")
    invite = table["invite"]
    assert parse_problem(ann.post(get_path(table, "analysis"))) == (409, "not_finished")
    play_to_end(table, ann)
    assert parse_problem(stranger.post(get_path(table, "analysis"))) == (404, "not_found")
    assert assert_status(ann.get(get_path(table, "analysis")))["status"] == "unasked"

    analysis = wait_for_analysis(stranger, table, invite=invite)

    actions = assert_status(ann.get(get_path(table, "record")))["actions"]
    losses = {decision["action"]: decision["loss"] for decision in analysis["decisions"]}
    assert list(losses) == sorted(losses) and len(losses) == len(analysis["decisions"]) > 40
    for decision in analysis["decisions"]:
        action = actions[decision["action"]]
        assert (action["seat"], action["deal"]) == (decision["seat"], decision["deal"])
        assert action["type"] == decision["best"]["type"]
        assert decision["loss"] > 0 or decision["best"].items() <= action.items()
    own_summary = analysis["players"][0]
    assert own_summary["loss"] == pytest.approx(
        sum(loss for index, loss in losses.items() if actions[index]["seat"] == 0)
    )
    assert losses[own_summary["worst"][0]] == max(loss for index, loss in losses.items() if actions[index]["seat"] == 0)
    assert assert_status(ann.post(get_path(table, "analysis")), 202) == analysis


def test_only_new_analyses_are_rate_limited(server):
    ann = server.create_guest()
    tables = [ann.leave_table(create_practice_table(ann)) for _ in range(11)]
    for table in tables[:10] * 2:
        assert_status(ann.post(get_path(table, "analysis")), 202)
    assert parse_problem(ann.post(get_path(tables[10], "analysis"))) == (429, "rate_limited")
    assert wait_for_analysis(ann, tables[0])["status"] == "done"
