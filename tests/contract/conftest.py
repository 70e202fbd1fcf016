import json

import pytest

from tests.support import assert_status


@pytest.fixture(scope="session")
def spec(server):
    """The OpenAPI document that the running server publishes."""
    return assert_status(server.create_client().get("/openapi.json"))


@pytest.fixture
def spec_file(spec, tmp_path):
    file = tmp_path / "openapi.json"
    file.write_text(json.dumps(spec))
    return file
