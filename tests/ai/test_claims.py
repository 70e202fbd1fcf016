import copy

import pytest

from sergeant.ai import LEVELS, choose
from sergeant.ai.claims import find_claiming_card
from sergeant.ai.observation import Observation
from sergeant.sdk.players import choose_at_random
from tests.ai.playing import iterate_turns


def iterate_claims(seeds):
    """Yield for each chance to claim in some deals: the table before, the claimant, and the table during the vote."""
    for seed in seeds:
        for table, seat, _ in iterate_turns("3-5-8", seed, deal_count=1, level="easy"):
            if table.get_view(seat)["turn"].get("can_claim"):
                yield copy.copy(table), seat, apply_to_copy(table, seat, {"type": "claim"})


def apply_to_copy(table, seat, action):
    table = copy.copy(table)
    table.apply_action(seat, action)
    return table


def can_take_the_rest(table, seat):
    """With all cards face up, against both opponents, by trying every line."""
    deal = table.table.match.deal

    def wins_every_trick(table):
        match = table.table.match
        taken = match.last_deal.taken if match.last_deal else match.deal.taken
        if sum(taken) - taken[seat] > sum(deal.taken) - deal.taken[seat]:
            return False
        if match.last_deal:
            return True
        actor = table.pending_seats[0]
        lines = (
            apply_to_copy(table, actor, {"type": "play", "card": card})
            for card in table.get_view(actor)["turn"]["cards"]
        )
        return (any if actor == seat else all)(map(wins_every_trick, lines))

    return wins_every_trick(table)


@pytest.mark.parametrize("level", LEVELS)
def test_a_claim_is_accepted_only_if_nothing_can_beat_it(level):
    votes = []
    for table, seat, voting in iterate_claims(range(60)):
        if len(table.get_view(seat)["deal"]["hand"]) <= 4:
            for voter in voting.pending_seats:
                votes.append(choose(level, voting.get_view(voter))["accept"])
                assert not votes[-1] or can_take_the_rest(table, seat)
    assert 20 < sum(votes) < len(votes) / 2


def test_hard_claims_when_sure_and_then_takes_every_trick_if_made_to_play_on():
    claim_count = 0
    for table, seat, voting in iterate_claims(range(60)):
        observation = Observation(table.get_view(seat))
        if find_claiming_card(observation, seat) is None:
            continue
        claim_count += 1
        assert choose("hard", table.get_view(seat)) == {"type": "claim"}
        voting.expire_vote()
        while voting.pending_seats:
            actor = voting.pending_seats[0]
            view = voting.get_view(actor)
            voting.apply_action(actor, choose("hard", view) if actor == seat else choose_at_random(view))
        assert voting.table.match.last_deal.taken[seat] == (observation.deal.taken[seat] + observation.hand.bit_count())
    assert claim_count > 20
