from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from pettingzoo.test import api_test, render_test, seed_test

import sergeant
from sergeant import rl
from sergeant.rl.observations import observe_states
from sergeant.rules.house_rules import find_house_rules
from sergeant.rules.notation import CONTRACTS
from sergeant.rules.rulesets import RULESETS
from sergeant.simulation.conversion import load_match
from sergeant.simulation.sampling import sample_states
from sergeant.simulation.state import copy_states
from tests.rules.matches import RandomMatch, draw_action, draw_house_rules, matches
from tests.rules.test_properties import permute_hidden_cards

# PettingZoo warns about every environment with an action mask that isn't one of its own.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


def draw_actions(action_masks, rng):
    return (rng.random(action_masks.shape) * action_masks).argmax(axis=1)


def observe_match(match, viewer):
    return np.concatenate(observe_states(load_match(match), np.array([viewer])), axis=1)


@pytest.mark.parametrize("episode", ["deal", "match"])
@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_the_environment_passes_the_tests_of_pettingzoo(ruleset_id, episode):
    def create_env():
        return rl.create_env(ruleset_id, {"must_beat": True}, episode=episode, max_deals=3)

    api_test(create_env(), num_cycles=200)
    seed_test(create_env, num_cycles=200)


def test_the_environment_renders():
    render_test(rl.create_env)


@given(match=matches)
@settings(max_examples=15)
def test_permuting_hidden_cards_changes_no_observation(match):
    for simulator, _ in match:
        viewer = match.rng.randrange(3)
        twin, _ = permute_hidden_cards(simulator, viewer, match.rng)
        assert (observe_match(twin.table.match, viewer) == observe_match(simulator.table.match, viewer)).all()


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_every_game_that_a_seat_cannot_tell_apart_has_its_observation(ruleset_id):
    rng = np.random.default_rng(0)
    for seed in range(3):
        house_rules = draw_house_rules(ruleset_id, Random(seed)) if seed else None
        env = rl.VectorEnv(8, ruleset_id, seed, house_rules=house_rules, episode="match", max_deals=3)
        observations, action_masks = env.reset()
        for step in range(150):
            samples = sample_states(env.states, env.current_seats, 1, step)
            assert (observe_states(samples, env.current_seats)[0] == observations).all()
            assert ((observations >= rl.OBSERVATION_LOW) & (observations <= rl.OBSERVATION_HIGH)).all()
            observations, action_masks, _, _ = env.step(draw_actions(action_masks, rng))


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_both_environments_and_a_bot_observe_a_position_identically(ruleset_id):
    """The environments play on by themselves, and get the table's cards only after a shuffle or a pull."""
    for seed in range(4):
        random_match = RandomMatch(ruleset_id, seed)
        simulator, house_rules = random_match.simulator, find_house_rules(ruleset_id, random_match.rules)
        options = {"house_rules": house_rules, "episode": "match", "max_deals": 3}
        vector_env, aec_env = rl.VectorEnv(1, ruleset_id, **options), rl.create_env(ruleset_id, **options)
        aec_env.reset()
        rng, deal_number = np.random.default_rng(seed), 0

        def step_environments(observation, action_mask, rng=rng, vector_env=vector_env, aec_env=aec_env):
            assert aec_env.agent_selection == f"player_{vector_env.current_seats[0]}"
            (batch_observation,), (batch_mask,) = observe_states(vector_env.states, vector_env.current_seats)
            aec = aec_env.last()[0]
            assert observation.tolist() == batch_observation.tolist() == aec["observation"].tolist()
            assert action_mask.tolist() == batch_mask.tolist() == aec["action_mask"].tolist()
            actions = draw_actions(action_mask[None], rng)
            vector_env.step(actions)
            aec_env.step(actions[0])
            return actions[0]

        choose = rl.create_bot(step_environments)
        while deal := simulator.table.match.deal:
            is_after_pull = random_match.rules.exchange == "pull" and not deal.plays
            if deal.number != deal_number or is_after_pull:
                deal_number, vector_env.states = deal.number, load_match(simulator.table.match)
                aec_env.vector_env.states = copy_states(vector_env.states)
                aec_env.agent_selection = f"player_{deal.actor}"
            simulator.apply_action(deal.actor, choose(simulator.get_view(deal.actor)))
        winners = simulator.table.match.result.winners
        assert list(aec_env.rewards.values()) == [3 * (seat in winners) / len(winners) - 1 for seat in range(3)]
        assert all(aec_env.terminations.values())


def decode_observation(observation):
    fields = {name: observation[where].tolist() for name, where in rl.OBSERVATION_FIELDS.items()}
    for name in "hand", "unseen", "trick", "played", "excluded", "known", "given", "received", "discards", "talon":
        rows = np.reshape(fields[name], (-1, 52))
        fields[name] = [{rl.ACTION_NAMES[card] for card in np.flatnonzero(row)} for row in rows]
    return fields


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_the_fields_have_the_values_of_the_table(ruleset_id):
    for simulator, seat in RandomMatch(ruleset_id, 1):
        table = simulator.get_view(seat)
        deal, turn, rules = table["deal"], table["turn"], table["settings"]["rules"]
        if turn["type"] == "vote":
            continue
        observation, action_mask = rl.encode_table(table)
        fields, seats = decode_observation(observation), [(seat + offset) % 3 for offset in range(3)]
        plays = [
            ((trick["leader"] + position) % 3, card)
            for trick in (*deal["tricks"], deal["trick"])
            for position, card in enumerate(trick["cards"])
        ]
        played = [{card for player, card in plays if player == other} for other in seats]
        order = {card: number for number, (_, card) in enumerate(plays, start=1)}

        def list_traded_cards(own_role, own_field, other_field, exchanges=deal["exchanges"], seats=seats):
            return [
                {
                    card
                    for item in exchanges
                    if {item["giver"], item["receiver"]} == {seats[0], other}
                    for card in item[own_field if item[own_role] == seats[0] else other_field] or ()
                }
                for other in seats[1:]
            ]

        expected = {
            "hand": [set(deal["hand"])],
            "played": played,
            "trick": [cards & set(deal["trick"]["cards"]) for cards in played],
            "discards": [set(deal["discards"])],
            "given": list_traded_cards("giver", "given", "returned"),
            "received": list_traded_cards("giver", "returned", "given"),
            "play_order": [order.get(card, 0) for card in rl.ACTION_NAMES[:52]],
            "phase": [turn["type"] == name for name in ("give", "trump", "discard", "play")],
            "contract": [deal["contract"] == name for name in CONTRACTS],
            "actor": [1, 0, 0],
            "dealer": [other == deal["dealer"] for other in seats],
            "declarer": [other == deal["declarer"] for other in seats],
            "receiver": [other == turn.get("to") for other in seats[1:]],
            "cards_to_choose": [turn.get("count", 0)],
            "exchange_counts": [
                sum(item["count"] for item in deal["exchanges"] if (item["giver"], item["receiver"]) == (giver, other))
                for giver in seats
                for other in seats
            ],
            "targets": [deal["targets"][other] for other in seats],
            "taken": [deal["taken"][other] for other in seats],
            "last_results": [table["last_deal"]["results"][other] if table["last_deal"] else 0 for other in seats],
            "scores": [table["seats"][other]["score"] for other in seats],
            "deals": [deal["number"], 4 - deal["number"]],
            "used_contracts": [name in deal["used_contracts"][other] for other in seats for name in CONTRACTS],
        }
        assert {name: fields[name] for name in expected} == expected
        assert fields["rule_flags"][:3] == [rules["must_trump"], rules["must_beat"], rules["no_trump"]]
        assert len(fields["unseen"][0]) == rules["pack_size"] - len(plays + deal["hand"] + deal["discards"])
        assert fields["talon"][0] >= set(deal["talon"])
        for offset, other in enumerate(seats):
            hand = set(simulator.get_view(other)["deal"]["hand"])
            assert not fields["excluded"][offset] & hand
            assert not offset or fields["known"][offset - 1] >= set(deal["shown"][other]) & hand
        legal_names = [rl.ACTION_NAMES[index] for index in np.flatnonzero(action_mask)]
        assert legal_names == (turn.get("cards") or turn["suits"])
        action = draw_action(turn, Random(0), claim_probability=0)
        assert action_mask[rl.encode_action(action)].sum() == turn.get("count", 1)


def test_a_finished_deal_is_rewarded_by_seat_and_restarts():
    env, rng = rl.VectorEnv(64, "5-3-2", seed=1), np.random.default_rng(0)
    observations, action_masks = env.reset()
    for _ in range(30):
        observations, action_masks, rewards, terminated = env.step(draw_actions(action_masks, rng))
        assert not rewards.any() and not terminated.any()
    margins = env.states["taken"] - env.states["targets"]

    observations, action_masks, rewards, terminated = env.step(draw_actions(action_masks, rng))

    assert terminated.all()
    assert (np.sort(rewards - margins) == [0, 0, 1]).all()
    assert (observations[:, rl.OBSERVATION_FIELDS["hand"]].sum(axis=1) == 5).all()
    assert (action_masks.sum(axis=1) == 4).all()


def test_a_seed_repeats_a_run():
    first, second, other = (rl.VectorEnv(4, seed=seed) for seed in (1, 1, 2))
    assert first.reset()[0].tolist() == second.reset()[0].tolist() != other.reset()[0].tolist()
    assert first.reset(seed=3)[0].tolist() == other.reset(seed=3)[0].tolist()


@pytest.mark.parametrize("actions", [[52, 0], [52, -1], [52, 58], [52, 116], [52], [52.0, 53.0]])
def test_an_illegal_action_changes_no_game(actions):
    env = rl.VectorEnv(2, seed=0)
    env.reset()
    before = env.states.tobytes()
    with pytest.raises(sergeant.IllegalActionError):
        env.step(actions)
    assert env.states.tobytes() == before


def test_a_bot_rejects_a_masked_index_and_objects_to_claims():
    state, choose = sergeant.GameState.create(), rl.create_bot(lambda observation, action_mask: action_mask.argmax())
    with pytest.raises(sergeant.IllegalActionError, match="returned 0"):
        rl.create_bot(lambda observation, action_mask: 0)(state.get_view(state.current_seat))
    for _ in range(2):
        state.apply_action(choose(state.get_view(state.current_seat)))
    state.apply_action({"type": "claim"})
    assert choose(state.get_view(state.current_seat)) == {"type": "vote", "accept": False}
