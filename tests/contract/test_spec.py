import json
import re

import jsonschema_rs

from sergeant.rules.actions import ACTION_TYPES, parse_action
from tests.support import ROOT, assert_status


def test_the_committed_spec_is_current(server):
    served = server.create_client().get("/openapi.json").text

    is_stale = served != (ROOT / "openapi/openapi.json").read_text()
    assert not is_stale, "Run: sergeant openapi > openapi/openapi.json"


def test_every_operation_has_an_id_a_description_examples_and_errors():
    spec = json.loads((ROOT / "openapi/openapi.json").read_text())
    operations = [
        operation for path in spec["paths"].values() for name, operation in path.items() if name != "parameters"
    ]

    assert spec["openapi"].startswith("3.1")
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    for operation in operations:
        name = operation["operationId"]
        assert operation["summary"] and operation["description"], name
        assert any(status.startswith(("4", "5")) for status in operation["responses"]), name
        for body in operation.get("requestBody", {}), *operation["responses"].values():
            assert all(
                media.get("examples", media.get("example")) is not None for media in body.get("content", {}).values()
            ), name
    for union in "Turn", "Action", "Event":
        schema = spec["components"]["schemas"][union]
        assert [variant["$ref"] for variant in schema["oneOf"]] == list(schema["discriminator"]["mapping"].values())


def test_the_spec_lists_playing_first_and_admin_operations_last(spec):
    admin_tags = {
        operation["tags"][0]
        for path in spec["paths"].values()
        for name, operation in path.items()
        if name != "parameters" and {"admin": []} in operation["security"]
    }
    tags = [tag["name"] for tag in spec["tags"]]

    assert tags[:3] == ["players", "tables", "play"]
    assert set(tags[-len(admin_tags) :]) == admin_tags


def test_every_action_has_a_valid_example(spec):
    content = spec["paths"]["/v1/tables/{table_id}/actions"]["post"]["requestBody"]["content"]["application/json"]
    validator = jsonschema_rs.Draft202012Validator(content["schema"] | {"components": spec["components"]})

    assert content["examples"].keys() == ACTION_TYPES.keys()
    for tag, example in content["examples"].items():
        validator.validate(example["value"])
        assert isinstance(parse_action(example["value"], ("turn",)), ACTION_TYPES[tag])


def test_the_explorer_loads_everything_from_this_server(server):
    client = server.create_client()

    for path, root in (("/docs", "./"), ("/docs/", "../")):
        links = re.findall(r'(?:src=|href=|fetch\()"([^"]+)"', client.get(path).text)

        assert f"{root}openapi.json" in links
        assert all(link.startswith(root) for link in links)
        assert [client.get(link.replace(root, "/", 1)).status_code for link in links] == [200] * len(links)
    assert assert_status(client.get("/healthz")) == {"status": "ok"}
