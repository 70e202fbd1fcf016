from concurrent.futures import ThreadPoolExecutor

from tests.support import assert_status, choose_random_action, parse_problem, play_until


def take_turns(client, **body):
    return assert_status(client.post("/v1/turns", json=body))


def test_one_loop_plays_many_tables_and_receives_each_ending_once(server):
    bot = server.create_guest(kind="bot")
    table_ids = [bot.create_table(ai=["easy", "easy"], max_deals=1)["id"] for _ in range(15)]

    reply, endings = take_turns(bot), []
    while len(endings) < len(table_ids):
        actions = [{"table": table["id"], **choose_random_action(table["turn"], bot.rng)} for table in reply["tables"]]
        reply = take_turns(bot, actions=actions, since=reply["since"], wait=20)
        assert reply["results"] == [{"table": action["table"], "problem": None} for action in actions]
        endings += reply["finished"]

    assert sorted(ending["table"] for ending in endings) == sorted(table_ids)
    table = bot.get_table(endings[0]["table"])
    scores = [seat["score"] for seat in table["seats"]]
    assert endings[0] == {"table": table["id"], "you": 0, "result": table["result"], "scores": scores}
    assert take_turns(bot, since=reply["since"]) == reply | {"results": [], "tables": [], "finished": []}
    assert take_turns(bot)["finished"] == []


def test_a_bad_action_fails_only_its_own_result(server):
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda view: view["turn"])
    trump = {"table": table["id"], "turn": table["turn"]["id"], "type": "trump", "suit": "S"}

    actions = [7, {}, trump | {"suit": "X"}, trump | {"table": "nowhere"}, trump | {"table": 3}, trump, trump]
    reply = take_turns(players[table["you"]], actions=[*actions, trump | {"suit": "H"}])

    codes = [result["problem"] and result["problem"]["code"] for result in reply["results"]]
    assert codes == [*["invalid_request"] * 3, "not_found", "invalid_request", None, None, "stale_turn"]
    assert [(item["deal"]["trump"], item["turn"]["type"]) for item in reply["tables"]] == [("S", "discard")]


def test_the_poll_waits_for_a_turn_or_an_ending_unless_an_action_failed(server):
    table, players = server.create_seated_table()
    dealer = table["deal"]["dealer"]
    leader, third = players[(dealer + 1) % 3], players[(dealer + 2) % 3]
    since = take_turns(third, actions=[{}], wait=30)["since"]

    with ThreadPoolExecutor(2) as pool:
        turn = pool.submit(take_turns, leader, wait=30)
        ending = pool.submit(take_turns, third, wait=30, since=since)
        play_until(table, players, lambda view: view["turn"]["type"] == "play")
        assert [item["turn"]["type"] for item in turn.result()["tables"]] == ["play"]
        leader.leave_table(table)

    assert [item["result"]["reason"] for item in ending.result()["finished"]] == ["left"]


def test_the_most_urgent_table_comes_first(server):
    bot = server.create_guest(kind="bot")
    clocks = [None, {"initial_s": 900}, {"initial_s": 300}, {"initial_s": 600}]
    table_ids = [bot.wait_for_turn(bot.create_table(ai=["easy", "easy"], clock=clock))["id"] for clock in clocks]

    assert [table["id"] for table in take_turns(bot)["tables"]] == [
        table_ids[2],
        table_ids[3],
        table_ids[1],
        table_ids[0],
    ]


def test_a_request_that_exceeds_a_limit_is_rejected(server):
    bot = server.create_guest(kind="bot")

    for body in {"actions": [{}] * 501}, {"actions": {}}, {"wait": 31}, {"wait": "1"}, {"since": "yesterday"}:
        assert parse_problem(bot.post("/v1/turns", json=body)) == (422, "invalid_request")
