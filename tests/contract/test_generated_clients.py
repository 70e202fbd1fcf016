"""Clients generated from the spec, with no hand edits, play whole matches."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT

CLIENTS_DIRECTORY = Path(__file__).parent / "clients"
NODE_MODULES = ROOT / "node_modules"


def run_command(directory, *command):
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def assert_match_played(server, output):
    report = json.loads(output)
    update = server.create_client().get_events(report["table"])
    assert update["table"]["result"]["reason"] in ("deal_limit", "twelve_tricks")
    assert report["events"] == [event["type"] for event in update["events"]]
    assert report["error_code"] == "not_found"


def test_the_python_client_plays_a_match(server, spec_file, tmp_path):
    # Its hooks only format the code. It has no parser for NDJSON, so an export's body is text.
    config = {"post_hooks": [], "content_type_overrides": {"application/x-ndjson": "text/plain"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    options = ["--path", spec_file, "--output-path", "generated", "--meta", "none", "--config", "config.json"]
    run_command(tmp_path, sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning", *options)
    shutil.copy(CLIENTS_DIRECTORY / "play.py", tmp_path)
    assert_match_played(server, run_command(tmp_path, sys.executable, "play.py", server.url))


def test_the_typescript_client_checks_and_plays_a_match(server, spec_file, tmp_path):
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    run_command(tmp_path, NODE_MODULES / ".bin/openapi-typescript", spec_file, "--output", "generated.d.ts")
    shutil.copy(CLIENTS_DIRECTORY / "play.ts", tmp_path)
    strict_options = ["--strict", "--noEmit", "--module", "nodenext", "--types", "node"]
    run_command(tmp_path, "node", NODE_MODULES / "typescript-7/bin/tsc", *strict_options, "play.ts")
    assert_match_played(server, run_command(tmp_path, "node", "play.ts", server.url))


def test_the_hey_api_client_types_its_streams_and_plays_a_match(server, spec_file, tmp_path):
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    options = {"strict": True, "module": "nodenext", "types": ["node"], "outDir": "output"}
    (tmp_path / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    config = {"input": str(spec_file), "output": {"path": "generated", "module": {"extension": ".js"}}}
    (tmp_path / "openapi-ts.config.js").write_text(f"export default {json.dumps(config)};")
    run_command(tmp_path, NODE_MODULES / ".bin/openapi-ts")
    shutil.copy(CLIENTS_DIRECTORY / "stream.ts", tmp_path)
    run_command(tmp_path, "node", NODE_MODULES / "typescript-7/bin/tsc")
    assert_match_played(server, run_command(tmp_path, "node", "output/stream.js", server.url))
