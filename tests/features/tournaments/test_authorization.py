"""An anonymous principal and an admin both lack a player id, and only the admin may act as the organiser."""

from types import SimpleNamespace

import pytest

from sergeant.errors import ForbiddenError
from sergeant.features.tournaments.service.tournaments import require_organiser
from sergeant.identity.principals import ADMIN, ANONYMOUS
from tests.support import assert_status, parse_problem


def test_the_service_accepts_an_admin_and_rejects_an_anonymous_principal():
    tournament = SimpleNamespace(organiser="hqysi3mqpkgr")

    require_organiser(tournament, ADMIN)
    with pytest.raises(ForbiddenError):
        require_organiser(tournament, ANONYMOUS)


def test_a_request_with_no_token_changes_no_tournament(server):
    organiser, entrant, anonymous = server.create_guest(), server.create_guest(), server.create_client()
    config = {"name": "Approval", "rounds": 1, "deals_per_round": 1, "entry": "approval"}
    path = f"/v1/tournaments/{assert_status(organiser.post('/v1/tournaments', json=config), 201)['id']}"
    assert_status(entrant.post(f"{path}/entries"), 201)
    expected = assert_status(organiser.get(path))

    for method, suffix in [
        ("POST", "/start"),
        ("POST", "/cancel"),
        ("POST", f"/entries/{entrant.id}/approve"),
        ("DELETE", f"/entries/{entrant.id}"),
    ]:
        assert parse_problem(anonymous.request(method, path + suffix)) == (401, "unauthenticated"), suffix

    assert assert_status(organiser.get(path)) == expected
