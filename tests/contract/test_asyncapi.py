"""The AsyncAPI document. `tests.support.socket_client` also holds every message of the socket's tests to it."""

import pytest

from tests.support import ROOT, run_sergeant
from tests.support.socket_client import load_validator


def test_the_committed_document_is_the_generated_and_served_one(server):
    committed = (ROOT / "openapi" / "asyncapi.json").read_text()

    assert run_sergeant("openapi", "--asyncapi").stdout == committed, "Regenerate openapi/asyncapi.json."
    assert server.create_client().get("/asyncapi.json").text == committed


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        ("receiveRequest", {"type": "subscribe", "channel": "me", "view": "turn"}),
        ("receiveRequest", {"type": "act", "table": "x", "action": {"turn": 1, "type": "play", "card": "banana"}}),
        ("sendMessage", {"type": "error", "id": 1, "problem": {}}),
        ("sendMessage", {"type": "update", "channel": "tables/x", "events": [], "more": False, "reset": False}),
    ],
)
def test_the_document_rejects_a_wrong_message(operation, message):
    assert not load_validator(operation).is_valid(message)
