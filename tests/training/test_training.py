import numpy as np
import pytest
from click.testing import CliRunner

from sergeant.ai.networks import run_policy
from sergeant.ai.options import apply_options
from sergeant.ai.weights import SHIPPED_PATH, get_shipped_weights, load_weights
from training import __main__ as command
from training import belief_training, contract_values, self_play
from training.deals import DealGenerator
from training.gradients import compute_policy_gradients


@pytest.fixture
def run_training(tmp_path, monkeypatch):
    """Return a function that runs the command on a few deals, and returns the path of its weights."""
    monkeypatch.setattr(self_play, "DEALS_PER_ROUND", 64)
    monkeypatch.setattr(belief_training, "DEALS_PER_ROUND", 32)
    monkeypatch.setattr(contract_values, "HAND_COUNT", 10)

    def run_command(name, *options):
        path = tmp_path / f"{name}.npz"
        result = CliRunner().invoke(command.main, ["--rounds=1", "--belief-rounds=1", f"--out={path}", *options])
        assert result.exit_code == 0, result.exception
        return path

    return run_command


def flatten_networks(networks):
    return {(network, name): values for network, weights in networks.items() for name, values in weights.items()}


def test_the_shipped_weights_are_small():
    assert SHIPPED_PATH.stat().st_size <= 5_000_000


def test_a_resumed_run_repeats_an_uninterrupted_one_in_the_shipped_shapes(run_training):
    expected = flatten_networks(load_weights(run_training("whole")))
    assert not run_training("parts", "--max-segments=1").exists()
    actual = flatten_networks(load_weights(run_training("parts", "--resume")))
    shipped_shapes = {key: values.shape for key, values in flatten_networks(get_shipped_weights()).items()}
    assert {key: values.shape for key, values in actual.items()} == shipped_shapes
    assert all(np.array_equal(actual[key], expected[key]) for key in shipped_shapes)


def test_a_best_response_starts_from_the_shipped_weights(run_training):
    trained, shipped = load_weights(run_training("response", "--best-response")), get_shipped_weights()
    assert 0 < np.abs(trained["policy"]["first"] - shipped["policy"]["first"]).max() < 0.01
    assert np.array_equal(trained["belief"]["first"], shipped["belief"]["first"])


def test_a_lookahead_to_the_end_values_each_option_by_an_actual_result():
    networks = get_shipped_weights()
    rounds = {
        lookahead: self_play._play_round(networks, None, lookahead, DealGenerator(np.random.default_rng(0), 16))
        for lookahead in (0, 16)
    }
    assert np.abs(rounds[0].action_values - rounds[0].action_values.round()).max() > 0.4
    assert rounds[16].action_values.any()
    assert rounds[16].action_values == pytest.approx(rounds[16].action_values.round(), abs=1e-5)


def test_the_backward_pass_matches_finite_differences():
    weights, rng = get_shipped_weights()["policy"], np.random.default_rng(0)
    states = DealGenerator(rng, 20).create_deals()
    for _ in range(12):
        options, logits = run_policy(weights, states, {})
        apply_options(states, options.actions[self_play.sample_options(rng, logits, options.starts)], False)
    activations = {}
    d_logits = rng.normal(size=len(run_policy(weights, states, activations)[1])).astype(np.float32)
    for name, gradient in compute_policy_gradients(weights, activations, d_logits).items():
        step = 0.002 * gradient / np.linalg.norm(gradient)
        above, below = (run_policy(weights | {name: weights[name] + delta}, states, {})[1] for delta in (step, -step))
        assert d_logits @ (above - below) == pytest.approx(2 * (step * gradient).sum(), rel=0.05), name
