"""The tarball that `npm pack` builds, installed in a new TypeScript project."""

import json
import re
import shutil

import pytest

from tests.browser.prefix_proxy import run_prefix_proxy
from tests.contract.test_generated_clients import CLIENTS_DIRECTORY, NODE_MODULES, run_command
from tests.support import ROOT


@pytest.fixture(scope="module")
def project_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("project")
    run_command(ROOT, "npm", "pack", "--pack-destination", directory)
    (directory / "package.json").write_text('{"type": "module"}')
    run_command(directory, "npm", "install", "--offline", "--no-audit", *directory.glob("*.tgz"))
    shutil.copy(CLIENTS_DIRECTORY / "library.ts", directory)
    return directory


@pytest.mark.parametrize(
    ("compiler", "options"),
    [
        ("typescript-7", ["--module", "nodenext", "--lib", "esnext", "--types", "node"]),
        ("typescript", ["--module", "preserve", "--lib", "es2024,dom"]),
    ],
    ids=["node", "browser"],
)
def test_the_package_has_no_dependencies_and_its_types_compile(project_directory, compiler, options):
    assert [path.name for path in (project_directory / "node_modules").glob("[!.]*")] == ["sergeant-client"]
    type_roots = ["--typeRoots", NODE_MODULES / "@types"] if "node" in options else []
    arguments = ["--strict", "--noEmit", "--target", "es2024", *options, *type_roots, "library.ts"]
    run_command(project_directory, "node", NODE_MODULES / compiler / "bin/tsc", *arguments)


@pytest.mark.parametrize(
    ("transport", "expected_paths"),
    [("socket", set()), ("stream", {"stream", "actions"}), ("poll", {"events", "actions", "me"})],
)
def test_the_package_plays_a_match_and_falls_back_to_http(server, project_directory, transport, expected_paths):
    with run_prefix_proxy(server.url, "/cards", allows_upgrade=transport == "socket") as (origin, _):
        report = json.loads(run_command(project_directory, "node", "library.ts", f"{origin}/cards/", transport))

    update = server.create_client().get_events(report["table"])
    assert update["table"]["result"]["reason"] in (["left"] if transport == "poll" else ["deal_limit", "twelve_tricks"])
    assert report["events"] == [event["type"] for event in update["events"]]
    assert set(report["paths"]) == {"players", "tables", *expected_paths}
    assert report["error_code"] == "not_found"


def test_the_manuals_example_compiles_and_plays(server, project_directory):
    source = re.search(r"```ts\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)[1]
    (project_directory / "manual.ts").write_text(source.replace("http://127.0.0.1:8358", server.url))
    options = ["--strict", "--noEmit", "--module", "nodenext", "manual.ts"]
    run_command(project_directory, "node", NODE_MODULES / "typescript-7/bin/tsc", *options)

    assert "Winners:" in run_command(project_directory, "node", "manual.ts")
