"""Helpers for tests of the archive."""

import json

from tests.support import wait_until
from tests.support.community import get_json


def wait_until_archived(service):
    """Wait until no finished match, analysis or tournament is left in Redis."""
    admin = service.create_admin_client()
    wait_until(lambda: get_json(admin, "/v1/admin/stats")["archive"]["pending"] == 0, "the archive's queues to drain")


def forfeit_match(host, **settings):
    """Return a finished table against two AI seats."""
    return host.leave_table(host.create_table(ai=["easy", "easy"], **settings))


def export_records(client, path, **params):
    """Return the records that an export streams."""
    response = client.get(path, params=params)
    assert (response.status_code, response.headers["Content-Type"]) == (200, "application/x-ndjson"), response.text
    return [json.loads(line) for line in response.text.splitlines()]


def list_ids(items):
    return [item["id"] for item in items]
