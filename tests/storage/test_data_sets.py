"""Data stored by each released format must open, read the same, and play on."""

import json

import pytest

from sergeant.cli.processes.roles import WORKER_ROLES, build_worker_command
from tests.storage.data_sets.make import CREDENTIALS, DATA_SET_DIRECTORY, drop_volatile_fields
from tests.support import Deployment, assert_status, play_to_end, run_sergeant, wait_until
from tests.support.community import get_json


def drop_added_fields(value, pattern):
    """Return `value` without the fields that `pattern` lacks."""
    if isinstance(value, dict) and isinstance(pattern, dict):
        return {name: drop_added_fields(value[name], pattern[name]) for name in pattern if name in value}
    if isinstance(value, list) and isinstance(pattern, list) and len(value) == len(pattern):
        return list(map(drop_added_fields, value, pattern, strict=True))
    return value


@pytest.mark.parametrize(
    "version", sorted(file.stem.removeprefix("format-") for file in DATA_SET_DIRECTORY.glob("format-*.zip"))
)
def test_a_released_format_opens_and_plays_on(tmp_path, version):
    data_set = json.loads((DATA_SET_DIRECTORY / f"format-{version}.json").read_text("utf-8"))
    for _, _, expected in data_set["told"]:
        for rating in expected.get("ratings", ()):
            # The one intended difference: a provisional rating is no longer ranked.
            rating["rank"] = None if rating["provisional"] else rating["rank"]
    with Deployment(tmp_path / "store", web_count=0, workers=()) as store:
        run_sergeant(
            "restore", DATA_SET_DIRECTORY / f"format-{version}.zip", **store.storage_settings
        ).check_returncode()
        # Workers come later, since they would change what is to be compared.
        with Deployment(tmp_path / "service", workers=(), archive_delay_s=0, **store.storage_settings) as service:
            players = {name: service.create_client(token) for name, token in data_set["tokens"].items()}
            admin = players["admin"] = service.create_admin_client()

            def assert_responses_match(paths):
                for reader, path, expected in data_set["told"]:
                    if any(fragment in path for fragment in paths):
                        actual = drop_volatile_fields(players[reader].get(path).json())
                        assert drop_added_fields(actual, expected) == expected, path

            assert_responses_match([""])
            service.add_process("archive", build_worker_command("archive")).start()
            finished_count = get_json(admin, "/v1/admin/stats")["tables"]["finished"]
            wait_until(
                lambda: get_json(admin, "/v1/admin/stats")["archive"]["matches"] == finished_count > 0,
                "the archive to fill",
            )
            assert_responses_match(["/record", "/v1/players/"])
            service.kill("archive")

            ann, trio = players["ann"], [players[name] for name in ("ann", "bot", "chie")]
            if version != "1":  # Format 1 has no passwords.
                session = assert_status(service.create_client().post("/v1/sessions", json=CREDENTIALS), 201)
                assert session["player"]["id"] == get_json(ann, "/v1/me")["id"]
            (waiting,) = assert_status(ann.get("/v1/me/tables", params={"status": "waiting"}))["items"]
            players["chie"].join_table(waiting)
            for role in WORKER_ROLES:
                service.add_process(role, build_worker_command(role))
            service.start()

            def play_open_tables():
                tables = assert_status(ann.get("/v1/me/tables", params={"status": "playing"}))["items"]
                for table in tables:
                    seated = trio if table["seats"][1]["player"]["kind"] != "ai" else [ann]
                    assert play_to_end(table, *seated)["result"]["reason"] in (
                        "deal_limit",
                        "twelve_tricks",
                        "target_score",
                    )
                    assert_status(ann.get(f"/v1/tables/{table['id']}/record"))
                return assert_status(ann.get(tournament_path))["status"] == "finished"

            (tournament_path,) = [path for _, path, _ in data_set["told"] if path.startswith("/v1/tournaments/")]
            wait_until(play_open_tables, "the tournament to finish", timeout=300)
