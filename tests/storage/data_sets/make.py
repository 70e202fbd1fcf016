"""`python -m tests.storage.data_sets.make` adds the data set of a new format version. It never replaces one.

A data set is a backup, `format-N.zip`, and `format-N.json`: its players' tokens, and the API's responses to them.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sergeant.storage.redis.documents import FORMAT_VERSION
from tests.support import Deployment, assert_status, play_to_end, play_until, run_sergeant, wait_until

DATA_SET_DIRECTORY = Path(__file__).parent
CLOCK = {"initial_s": 86_400, "increment_s": 5}
CREDENTIALS = {"username": "ann", "password": "correct horse battery"}
_VOLATILE_FIELDS = ("server_time", "deadline", "time_left_ms", "online", "present", "last_used_at")


def drop_volatile_fields(value):
    """Return `value` without the fields that change as time passes."""
    if isinstance(value, dict):
        return {name: drop_volatile_fields(item) for name, item in value.items() if name not in _VOLATILE_FIELDS}
    return [drop_volatile_fields(item) for item in value] if isinstance(value, list) else value


def create_seated_table(players, **settings):
    table = players[0].create_table(clock=CLOCK, **settings)
    for player in players[1:]:
        player.join_table(table, invite=table["invite"])
    return table


def create_table_in_phase(phase, players, deal, **settings):
    """Return a table that waits in `phase` of `deal`. New tables are played until one reaches it."""

    def is_in_phase(table):
        started = phase != "play" or len(table["deal"]["trick"]["cards"]) == 2
        return (table["deal"]["phase"], table["deal"]["number"]) == (phase, deal) and started

    while not (table := play_until(create_seated_table(players, max_deals=deal + 1, **settings), players, is_in_phase))[
        "turn"
    ]:
        pass
    return table


def populate_moderation(admin, ann, chie, banned):
    """Create an account, a block, a report, a mute and an announcement. Return their readers and paths."""
    assert_status(ann.put("/v1/me/credentials", json=CREDENTIALS))
    ann.put(f"/v1/me/blocks/{banned.id}").raise_for_status()
    assert_status(ann.post("/v1/reports", json={"player": banned.id, "reason": "spam", "comment": "Links"}), 201)
    assert_status(admin.put(f"/v1/admin/players/{chie.id}/mute", json={"reason": "Shouting"}))
    assert_status(admin.post("/v1/admin/announcements", json={"text": "Welcome"}), 201)
    return [
        ("ann", "/v1/me/account"),
        ("ann", "/v1/me/blocks"),
        ("chie", "/v1/me/account"),
        ("chie", "/v1/announcements"),
        ("admin", "/v1/admin/reports"),
        ("admin", "/v1/admin/sanctions"),
    ]


def populate_service(service):
    """Create the data. Return the players by name, and the paths to read, each with its reader."""
    names = {"ann": "Ann", "bot": "Bot", "chie": "千恵", "banned": "Troll"}
    players = {key: service.create_guest(name, "bot" if key == "bot" else "human") for key, name in names.items()}
    ann, bot, chie, banned = players.values()
    trio, admin = [ann, bot, chie], service.create_admin_client()
    assert_status(admin.put("/v1/admin/rooms/night-owls", json={"name": "Night owls"}))
    assert_status(admin.put(f"/v1/admin/players/{banned.id}/ban", json={"reason": "Spam"}))
    assert_status(chie.post("/v1/rooms/night-owls/chat", json={"text": "こんばんは"}), 201)

    assert_status(ann.post("/v1/matchmaking", json={"ai_after_s": 0}), 201)
    rated = play_to_end(wait_until(lambda: assert_status(ann.get("/v1/matchmaking", params={"wait": 3}))["table"]), ann)
    wait_until(lambda: assert_status(ann.get(f"/v1/players/{ann.id}"))["ratings"])
    finished = [
        rated,
        play_to_end(create_seated_table(trio, ruleset="sergeant-major", max_deals=3), *trio),
        ann.leave_table(create_seated_table(trio)),
        play_to_end(create_seated_table(trio, ruleset="5-3-2", max_deals=2), *trio),
        play_to_end(create_seated_table(trio, max_deals=1, house_rules={"must_beat": True, "no_trump": True}), *trio),
    ]
    analysis_path = f"/v1/tables/{finished[-1]['id']}/analysis"
    ann.post(analysis_path).raise_for_status()
    wait_until(lambda: assert_status(ann.get(analysis_path))["status"] == "done", "the analysis", timeout=120)
    wait_until(lambda: assert_status(admin.get("/v1/admin/stats"))["archive"]["matches"] == len(finished))
    moderation_reads = populate_moderation(admin, ann, chie, banned)

    tournament_settings = {"name": "Cup", "rounds": 2, "deals_per_round": 1, "clock": CLOCK}
    tournament_path = (
        f"/v1/tournaments/{assert_status(ann.post('/v1/tournaments', json=tournament_settings), 201)['id']}"
    )
    for player in trio:
        player.post(f"{tournament_path}/entries").raise_for_status()
    assert_status(ann.post(f"{tournament_path}/start"))
    wait_until(lambda: assert_status(ann.get("/v1/me/tables", params={"status": "playing"}))["items"])

    create_table_in_phase("exchange", trio, 2, private=True)
    create_table_in_phase("trump", trio, 2, ruleset="sergeant-major")
    create_table_in_phase("discard", trio, 1, ruleset="9-5-2")
    create_table_in_phase("play", trio, 2)
    create_table_in_phase("exchange", trio, 2, ruleset="5-3-2")
    create_table_in_phase("trump", trio, 2, ruleset="3-5-8-contracts")
    before_claim = create_table_in_phase("play", trio, 1)
    # Last, since the start of a timed match frees a person's waiting seats.
    create_seated_table(trio[:2], room="night-owls", max_deals=1)
    service.kill("ai")
    ai_table = ann.create_table(ai=["easy", "hard"], clock=None, max_deals=1)
    while (ai_table := ann.get_table(ai_table))["turn"]:
        ann.make_random_move(ai_table)
    claim = trio[before_claim["you"]].answer_turn(before_claim, type="claim")
    voter = trio[claim["waiting_for"][0]]
    voter.answer_turn(voter.get_table(claim), type="vote", accept=True)

    # The claim's table first, since its vote lapses after 20 seconds.
    tables = [claim["id"], *(table["id"] for table in assert_status(ann.get("/v1/me/tables"))["items"])]
    reads = [
        (key, f"/v1/tables/{table_id}{suffix}")
        for table_id in tables
        for key, suffix in (("ann", "/events"), ("bot", ""))
    ]
    reads += [("ann", f"/v1/tables/{table['id']}/record") for table in finished]
    reads += [("ann", analysis_path), ("ann", f"/v1/players/{ann.id}/matches"), *moderation_reads]
    paths = "/v1/me", "/v1/me/tokens", "/v1/rooms/night-owls/chat", f"/v1/players/{ann.id}", tournament_path
    return players, [*dict.fromkeys(reads), *(("chie", path) for path in paths), ("banned", "/v1/me")]


if __name__ == "__main__":
    backup = DATA_SET_DIRECTORY / f"format-{FORMAT_VERSION}.zip"
    if backup.exists():
        sys.exit(f"{backup} exists. Later releases must go on opening it as it is.")
    with TemporaryDirectory() as directory, Deployment(Path(directory), archive_delay_s=0) as service:
        players, reads = populate_service(service)
        run_sergeant("backup", backup, **service.storage_settings).check_returncode()
        readers = {**players, "admin": service.create_admin_client()}
        responses = [[reader, path, drop_volatile_fields(readers[reader].get(path).json())] for reader, path in reads]
        lines = ",\n".join(json.dumps(response, ensure_ascii=False, separators=(",", ":")) for response in responses)
        tokens = json.dumps({name: player.token for name, player in players.items()})
        backup.with_suffix(".json").write_text(f'{{"tokens": {tokens},\n"told": [\n{lines}\n]}}\n', "utf-8")
