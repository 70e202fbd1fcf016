"""The API client, the reducer and the replay, in Node.js and against the server's own views."""

import re

import pytest

from sergeant.rules import clock, seating, turns
from sergeant.rules.actions import parse_action
from sergeant.rules.events import SequencedEvent
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.table import TurnAction
from sergeant.rules.value import SEATS
from sergeant.rules.views import serialize_event
from sergeant.server.client import STATIC_DIRECTORY
from tests.browser.node import run_in_node
from tests.browser.scenarios import cast_vote, seat_players
from tests.rules.matches import RandomMatch, draw_action
from tests.support import play_until

COMPARE_WITH_VIEWS = """
    const { deepStrictEqual } = await import("node:assert");
    const { applyEvent } = await load("game/reducer.js");
    let comparisonCount = 0;
    for (const { events, views: [start, ...views] } of argument) {
        let table = start;
        for (const view of views) {
            table = events.splice(0, view.version - table.version).reduce(applyEvent, table);
            deepStrictEqual(table, { ...view, turn: null, deadline: null });
            comparisonCount++;
        }
    }
    return comparisonCount;
"""

REDUCE_AND_REPLAY = """
    const { ApiClient } = await load("api/client.js");
    const { applyEvent, createInitialTable } = await load("game/reducer.js");
    const { buildFrames, fetchDealEvents, listDealtDeals } = await load("game/replay.js");
    const { baseUrl, tokens, start } = argument;
    const reduced = [];
    for (const [seat, token] of tokens.entries()) {
        const client = new ApiClient({ baseUrl, getToken: () => token });
        let table = createInitialTable({ ...start, you: token ? seat : null });
        const { events } = await client.get(`/v1/tables/${start.id}/events`);
        reduced.push({ events, tables: events.map((event) => (table = applyEvent(table, event))) });
    }
    const spectator = new ApiClient({ baseUrl });
    const table = await spectator.get(`/v1/tables/${start.id}`);
    const record = await spectator.get(`/v1/tables/${start.id}/record`);
    const frames = [];
    for (const { number } of listDealtDeals(record))
        frames.push(...buildFrames(table, record, await fetchDealEvents(spectator, record, number, {})));
    return { reduced, frames: frames.map(({ table, history, ...frame }) => ({ version: table.version, ...frame })) };
"""


def test_the_library_modules_import_nothing_else_of_the_client():
    paths = [*STATIC_DIRECTORY.glob("api/*.js"), *STATIC_DIRECTORY.glob("game/*.js")]
    assert paths
    for path in paths:
        source = path.read_text()
        assert set(re.findall(r'"\.\./(\w+)/', source)) <= {"api", "game"}, path
        assert not re.search(r"\b(document|window|location|localStorage|navigator)\.\w", source), path


def select_reduced_fields(table):
    """Leave out the fields that events don't determine."""
    seats = [seat | {"time_left_ms": None} for seat in table["seats"]]
    return table | {"seats": seats} | dict.fromkeys(("turn", "deadline", "server_time"))


def record_random_match(match):
    """Return each viewer's events, and its Table after each move. Some votes lapse, and some matches are forfeited."""
    simulator, viewers = match.simulator, (*SEATS, None)
    views = [[simulator.get_view(viewer) for viewer in viewers]]
    events = []

    def apply_transition(transition):
        simulator.table, entries = transition
        events.extend(event for entry in entries for event in entry.events)
        views.append([simulator.get_view(viewer) for viewer in viewers])

    while simulator.pending_seats:
        table, seat = simulator.table, match.rng.choice(simulator.pending_seats)
        turn = simulator.get_view(seat)["turn"]
        if turn["type"] == "vote" and match.rng.random() < 0.2:
            apply_transition(clock.apply_expired_deadline(table, table.turn_started_at + clock.VOTE_TIMEOUT_MS))
        elif match.rng.random() < 0.001:
            apply_transition(seating.leave_table(table, 0, seat))
        else:
            action = TurnAction(table.turn, parse_action(draw_action(turn, match.rng)))
            apply_transition(turns.apply_turn_action(table, 0, seat, action))

    sequenced = [SequencedEvent(seq, 0, event) for seq, event in enumerate(events, views[0][0]["version"] + 1)]
    return [
        {"events": [serialize_event(event, viewer) for event in sequenced], "views": viewer_views}
        for viewer, viewer_views in zip(viewers, zip(*views, strict=True), strict=True)
    ]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_reducer_gives_every_viewers_table_in_random_matches_with_random_house_rules(ruleset):
    logs = [log for seed in range(12) for log in record_random_match(RandomMatch(ruleset, seed))]

    assert run_in_node(COMPARE_WITH_VIEWS, logs) == sum(len(log["views"]) - 1 for log in logs)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_reducer_and_the_replay_agree_with_the_server(server, ruleset):
    start, players = seat_players(server, ruleset=ruleset, max_deals=2)
    spectator = server.create_client()
    views = []

    def record_views(table):
        views.extend([table, spectator.get_table(table)])
        return table["turn"].get("can_claim") and len(table["deal"]["tricks"]) == 9

    while not (table := play_until(start, players, record_views))["result"]:
        players[table["you"]].answer_turn(table, type="claim")
        cast_vote(players[table["you"] - 1], table, accept=True)
        cast_vote(players[table["you"] - 2], table, accept=False)
    views.append(table)

    tokens = [*(player.token for player in players), None]
    output = run_in_node(REDUCE_AND_REPLAY, {"baseUrl": server.url, "tokens": tokens, "start": start})
    hands_by_version = {frame["version"]: frame["hands"] for frame in output["frames"]}
    for view in views:
        reduced = output["reduced"][-1 if view["you"] is None else view["you"]]["tables"][view["version"] - 1]
        assert select_reduced_fields(reduced) == select_reduced_fields(view)
        if view["turn"] and view["version"] in hands_by_version:
            assert hands_by_version[view["version"]][view["you"]] == view["deal"]["hand"]

    # A spectator's replay has every private card that any player was sent.
    entries = {entry["seq"]: entry for frame in output["frames"] for entry in frame["newEntries"]}
    for event in (event for viewer in output["reduced"] for event in viewer["events"]):
        for field in ("cards", "given", "returned"):
            if event.get(field) is not None:
                assert entries[event["seq"]][field] == event[field]
