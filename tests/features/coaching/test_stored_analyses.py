from sergeant.features.coaching import store
from sergeant.features.coaching.models import Decision
from sergeant.rules.actions import parse_action

FORMAT_1_DECISIONS = bytes.fromhex("01a4680b8f7a087c549195070102ccfa92040c")
"""As release 1.0.0 stored them."""


def test_decisions_of_format_1_open_with_no_reason(monkeypatch):
    monkeypatch.setattr(store, "get_shard", lambda _: 0)
    monkeypatch.setattr(store.database, "execute_command", lambda _: [FORMAT_1_DECISIONS])
    assert store.load_decisions("table") == [Decision(7, 1, 2, 250, parse_action({"type": "play", "card": "AC"}), None)]
