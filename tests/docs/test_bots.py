"""The code and the reference in docs/bots.md."""

import math
import re

import pytest

import sergeant
from sergeant import rl
from tests.support import ROOT

DOCUMENT = (ROOT / "docs/bots.md").read_text()


@pytest.mark.parametrize("source", re.findall(r"```python\n(.*?)```", DOCUMENT, re.DOTALL), ids=lambda _: "block")
def test_a_code_block_runs_and_its_bot_plays_a_match(server, source):
    namespace = {}
    exec(source.replace("http://127.0.0.1:8358", server.url), namespace)
    if choose := namespace.get("choose"):
        state = sergeant.GameState.create(max_deals=2, secret="35" * 32)
        while not state.is_terminal:
            state.apply_action(choose(state.get_view(state.current_seat)))
        assert state.get_view(None)["result"]["winners"]


def test_the_observation_table_has_each_field_in_order_with_its_size():
    rows = re.findall(r"^\| `(\w+)` \| (\d+(?: \S \d+)?) \|", DOCUMENT, re.MULTILINE)
    sizes = [(name, math.prod(map(int, size.split()[::2]))) for name, size in rows]
    assert sizes == [(name, field.stop - field.start) for name, field in rl.OBSERVATION_FIELDS.items()]
    assert f"{rl.OBSERVATION_SIZE:,} `int8` values" in DOCUMENT


def test_the_reference_has_every_public_name():
    members = [name for owner in (sergeant.GameState, sergeant.Client) for name in vars(owner) if name[0] != "_"]
    reference = DOCUMENT.partition("## API reference")[2]
    assert [name for name in (*sergeant.__all__, *rl.__all__, *members) if f"`{name}" not in reference] == []
