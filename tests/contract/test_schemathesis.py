"""Sends generated requests, valid and invalid, to every operation. Each response must conform to the spec."""

import itertools
import json

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.contract.live_resources import LiveResources
from tests.contract.validator import ResponseValidator
from tests.support import ROOT, Server, assert_status

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
]
MAX_WAIT_S = 0.01
REJECTION_STATUSES = {401, 403, 404, 429}

# Tests are collected before any server runs. Another test compares this file with the served spec.
OPERATIONS = [
    pytest.param(method, path, id=operation["operationId"])
    for path, methods in json.loads((ROOT / "openapi/openapi.json").read_text())["paths"].items()
    for method, operation in methods.items()
    if method != "parameters"
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A dedicated server, because admin requests affect all players."""
    with Server(tmp_path_factory.mktemp("server")) as instance:
        yield instance


@pytest.fixture(scope="module")
def schema(server):
    return schemathesis.openapi.from_dict(assert_status(server.create_client().get("/openapi.json")))


@pytest.fixture(scope="module")
def validator(schema):
    return ResponseValidator(schema.raw_schema)


@pytest.fixture
def resources(server):
    yield LiveResources(server)
    assert server.create_admin_client().delete("/v1/admin/drain").is_success


def parse_documents(response):
    """Return the JSON of a successful response: its body, its lines, or the data of its stream's messages."""
    (media_type,) = response.headers.get("content-type", [""])
    if media_type.startswith("text/event-stream"):
        lines = response.content.splitlines()
        return [json.loads(line.removeprefix(b"data:")) for line in lines if line.startswith(b"data:")]
    if media_type == "application/x-ndjson":
        return [json.loads(line) for line in response.content.splitlines()]
    return [response.json()] if media_type == "application/json" else []


def shorten_wait(container):
    """Reduce a valid `wait` in `container` to `MAX_WAIT_S`. An invalid one is unchanged."""
    try:
        if 0 < float(container["wait"]) <= 30:
            container["wait"] = MAX_WAIT_S
    except TypeError, ValueError, KeyError, OverflowError:
        pass


def truncate_stream(response, **_):
    """Use a stream's first message as the whole body, because the stream may never end."""
    if response.headers.get("Content-Type", "").startswith("text/event-stream"):
        received = b""
        for chunk in response.iter_content(None):
            received += chunk
            if b"\n\n" in received:
                break
        response.close()
        response._content = received[: received.rfind(b"\n\n") + 2]


def substitute_live_ids(case, resources, case_index):
    """Replace the generated ids in `case` with ids from `resources`."""
    for name in case.path_parameters:
        if values := getattr(resources, name, None):
            case.path_parameters[name] = values[case_index % len(values)]
    for action in case.body.get("actions", ()) if is_batch(case.body) else [case.body]:
        if isinstance(action, dict) and "turn" in action:
            legal_action = resources.choose_legal_action()
            action.update({field: legal_action[field] for field in ("table", "turn") if field in action})


def is_batch(body):
    return isinstance(body, dict) and isinstance(body.get("actions"), list)


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_an_operation_conforms_to_the_spec(server, schema, validator, resources, method, path):
    operation = schema[path][method]
    if path == "/v1/matchmaking":
        resources.create_ticket()
    requires_admin = {"admin": []} in operation.definition.raw.get("security", [])
    headers = {"Authorization": f"Bearer {server.admin_token if requires_admin else resources.player.token}"}
    statuses, case_indexes = set(), itertools.count()

    @settings(max_examples=40, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.one_of([operation.as_strategy(mode) for mode in GenerationMode]))
    def send_request(case):
        if (case_index := next(case_indexes)) % 7 != 6:
            substitute_live_ids(case, resources, case_index)
        shorten_wait(case.query)
        shorten_wait(case.body)
        response = case.call(server.url, session, headers, timeout=60, hooks={"response": truncate_stream})
        statuses.add(response.status_code)
        # Schemathesis applies a stream's schema to each event instead of its data, and allows undocumented fields.
        is_stream = response.headers.get("content-type", [""])[0].startswith("text/event-stream")
        case.validate_response(response, checks=CHECKS if is_stream else [*CHECKS, checks.response_schema_conformance])
        for document in parse_documents(response):
            validator.validate_body(method, path, document, response.status_code)

    with requests.Session() as session:
        session.trust_env = False
        send_request()
    print("Statuses:", sorted(statuses))
    assert statuses - REJECTION_STATUSES, (
        "Every request was rejected. Give LiveResources values for this path's parameters."
    )
