from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import assert_status, choose_random_action, parse_problem, play_until


def play_to_first_lead(server, **settings):
    table, players = server.create_seated_table(**settings)
    return play_until(table, players, lambda view: view["turn"]["type"] == "play"), players


def open_vote(server):
    table, players = play_to_first_lead(server)
    claimed = players[table["you"]].answer_turn(table, type="claim")
    voters = [players[seat] for seat in claimed["waiting_for"]]
    return voters[0].get_table(table), voters


def test_a_repeated_action_is_applied_once(server):
    table, players = play_to_first_lead(server)
    leader = players[table["you"]]
    action = choose_random_action(table["turn"], leader.rng)

    with ThreadPoolExecutor(8) as pool:
        versions = {
            assert_status(response)["version"]
            for response in pool.map(lambda _: leader.submit_action(table, action), range(8))
        }
    assert versions == {table["version"] + 1}

    next_player = players[(table["you"] + 1) % 3]
    next_player.make_random_move(next_player.get_table(table))
    finished = next_player.leave_table(table)
    assert (
        assert_status(leader.submit_action(table, action | {"card": action["card"].lower()}))["version"]
        == finished["version"]
    )
    assert parse_problem(leader.submit_action(table, {"turn": action["turn"], "type": "claim"})) == (409, "not_playing")


@pytest.mark.parametrize("_", range(5))
def test_concurrent_votes_both_count(server, _):
    table, voters = open_vote(server)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda voter: voter.answer_turn(table, type="vote", accept=True), voters))

    events = voters[0].get_events(table, after=table["version"])["events"]
    assert [event["type"] for event in events] == ["voted", "voted", "claim_ended", "deal_scored", "match_finished"]


def test_a_vote_after_the_others_objection_is_stale(server):
    table, voters = open_vote(server)
    voters[0].answer_turn(table, type="vote", accept=False)

    response = voters[1].submit_action(table, {"turn": table["turn"]["id"], "type": "vote", "accept": True})

    assert parse_problem(response) == (409, "stale_turn")


def test_actions_are_validated_in_the_documented_order_and_an_error_changes_nothing(server):
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda view: view["turn"]["type"] == "discard")
    dealer, other, stranger = players[table["you"]], players[table["you"] - 1], server.create_guest()
    turn, hand = table["turn"]["id"], table["deal"]["hand"]
    unheld_card = other.get_table(table)["deal"]["hand"][0]

    for client, action, expected in [
        (stranger, {"turn": turn, "type": "discard", "cards": ["1X"]}, (422, "invalid_request")),
        (stranger, {"turn": turn - 1, "type": "claim"}, (403, "not_seated")),
        (other, {"turn": turn, "type": "claim"}, (409, "stale_turn")),
        (dealer, {"turn": turn + 1, "type": "claim"}, (409, "stale_turn")),
        (dealer, {"turn": 10**30, "type": "claim"}, (409, "stale_turn")),
        (dealer, {"turn": turn, "type": "claim"}, (422, "wrong_action")),
        (dealer, {"turn": turn, "type": "discard", "cards": [unheld_card]}, (422, "wrong_card_count")),
        (dealer, {"turn": turn, "type": "discard", "cards": [*hand[:3], hand[0]]}, (422, "wrong_card_count")),
        (dealer, {"turn": turn, "type": "discard", "cards": [*hand[:3], unheld_card]}, (422, "card_not_held")),
    ]:
        assert parse_problem(client.submit_action(table, action)) == expected
    assert dealer.get_table(table)["version"] == table["version"]


def test_an_error_lists_the_legal_cards(server):
    table, players = play_to_first_lead(server)

    def must_follow(table):
        trick, cards = table["deal"]["trick"]["cards"], table["turn"].get("cards")
        return trick and cards[0][1] == trick[0][1] and cards != table["deal"]["hand"]

    table = play_until(table, players, must_follow)
    illegal_card = next(card for card in table["deal"]["hand"] if card not in table["turn"]["cards"])
    response = players[table["you"]].submit_action(
        table, {"turn": table["turn"]["id"], "type": "play", "card": illegal_card}
    )

    assert parse_problem(response) == (422, "must_follow_suit")
    assert response.json()["detail"].endswith(f"were led and you hold {', '.join(table['turn']['cards'])}.")
