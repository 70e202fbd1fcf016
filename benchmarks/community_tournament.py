"""300 bots play a five-round tournament, whose standings are then recomputed from its match records."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from itertools import combinations, pairwise
from math import isclose

from benchmarks.connection import Connection
from benchmarks.load import MoveMetrics, create_bots, play_in_batches
from benchmarks.server import Server
from sergeant.rules.value import Json

BOT_COUNT = 300
ROUND_COUNT = 5
DEALS_PER_ROUND = 3

_TIMEOUT_S = 1800


async def run_scenario(server: Server, *, duplicate: bool) -> Json:
    """Play the tournament and return its timings. Raises RuntimeError if its standings are wrong."""
    organiser, *bots = await create_bots(server.port, BOT_COUNT + 1)
    config = {"name": "Benchmark", "rounds": ROUND_COUNT, "deals_per_round": DEALS_PER_ROUND, "entry": "open"}
    config["duplicate"] = duplicate
    with closing(await Connection.open(server.port, organiser)) as connection:
        path = f"/v1/tournaments/{(await connection.request('POST', '/v1/tournaments', config))['id']}"
        entering_at = time.perf_counter()
        await asyncio.gather(*(_enter_tournament(server.port, token, path) for token in bots))
        started_at, metrics, cpu_s = time.perf_counter(), MoveMetrics(), sum(server.read_cpu_times().values())
        async with asyncio.timeout(_TIMEOUT_S), asyncio.TaskGroup() as task_group:
            play_task = task_group.create_task(play_in_batches(server.port, bots, metrics, table_count=0))
            tournament = await connection.request("POST", f"{path}/start")
            while tournament["status"] == "playing":
                tournament = await connection.request("GET", f"{path}?after={tournament['version']}&wait=30")
            play_task.cancel()
        elapsed_s, cpu_s = time.perf_counter() - started_at, sum(server.read_cpu_times().values()) - cpu_s

        rounds = []
        for number in range(1, ROUND_COUNT + 1):
            tables = (await connection.request("GET", f"{path}/tables?round={number}&limit=500"))["items"]
            rounds.append([await connection.request("GET", f"/v1/tables/{table['id']}/record") for table in tables])

    _verify_standings(tournament, rounds, duplicate)
    seatings = [_get_player_ids(record) for records in rounds for record in records]
    meetings = Counter(frozenset(pair) for seats in seatings for pair in combinations(seats, 2))
    gaps_s = [
        min(_get_action_times(after, 0)) - max(_get_action_times(before, -1)) for before, after in pairwise(rounds)
    ]
    return {
        "consistent": True,
        "entering_s": round(started_at - entering_at, 1),
        "playing_s": round(elapsed_s, 1),
        "server_cpu_s": round(cpu_s, 1),
        "moves": metrics.moves,
        "longest_gap_between_rounds_s": round(max(gaps_s), 2),
        "repeated_meetings": sum(meetings.values()) - len(meetings),
        "most_times_in_one_seat": max(
            Counter(assignment for seats in seatings for assignment in enumerate(seats)).values()
        ),
    }


async def _enter_tournament(port: int, token: str, path: str) -> None:
    with closing(await Connection.open(port, token)) as connection:
        await connection.request("POST", f"{path}/entries")


def _verify_standings(tournament: Json, rounds: Sequence[Sequence[Json]], duplicate: bool) -> None:
    """Recompute the standings independently of the server's scoring code, and compare them."""
    rows = {row["player"]["id"]: row for row in tournament["standings"]}
    _check_invariant(
        tournament["status"] == "finished" and len(rows) == BOT_COUNT, "the tournament finishes with every bot ranked"
    )
    points, scores = dict.fromkeys(rows, 0.0), dict.fromkeys(rows, 0.0)
    opponent_ids: dict[str, list[str]] = {player_id: [] for player_id in rows}
    for records in rounds:
        _check_invariant(
            sorted(player_id for record in records for player_id in _get_player_ids(record)) == sorted(rows),
            "each bot plays once per round",
        )
        _check_invariant(
            len({record["secret"] for record in records}) == (1 if duplicate else len(records)),
            "a round's tables share a secret only in duplicate",
        )
        for record in records:
            _check_invariant(record["result"]["forfeited"] is None, "nobody forfeits")
            for seat, player_id in enumerate(_get_player_ids(record)):
                other_seats = [other for other in range(3) if other != seat]
                own_result, score = _get_seat_result(record, seat, duplicate), record["scores"][seat]
                if duplicate:
                    rival_results = [
                        _get_seat_result(other, seat, duplicate) for other in records if other is not record
                    ]
                    score -= sum(other["scores"][seat] for other in records) / len(records)
                else:
                    rival_results = [_get_seat_result(record, other, duplicate) for other in other_seats]
                points[player_id] += sum((own_result > rival) + (own_result >= rival) for rival in rival_results) / len(
                    rival_results
                )
                scores[player_id] += score
                opponent_ids[player_id] += [_get_player_ids(record)[other] for other in other_seats]

    sort_keys = [(row["points"], row["opponents_points"], row["score"]) for row in rows.values()]
    _check_invariant(sort_keys == sorted(sort_keys, reverse=True), "the standings are in order")
    for (player_id, row), sort_key in zip(rows.items(), sort_keys, strict=True):
        expected = points[player_id], sum(points[other] for other in opponent_ids[player_id]), scores[player_id]
        _check_invariant(
            all(isclose(*pair, abs_tol=0.026) for pair in zip(sort_key, expected, strict=True)), f"{row} is {expected}"
        )
        _check_invariant(
            row["rank"] == 1 + sum(other > sort_key for other in sort_keys), f"the rank of {row} matches its sort key"
        )


def _get_seat_result(record: Json, seat: int, duplicate: bool) -> float:
    return 1000 if not duplicate and seat in record["result"]["winners"] else float(record["scores"][seat])


def _get_player_ids(record: Json) -> list[str]:
    return [player["id"] for player in record["players"]]


def _get_action_times(records: Sequence[Json], index: int) -> list[float]:
    return [datetime.fromisoformat(record["actions"][index]["at"]).timestamp() for record in records]


def _check_invariant(condition: bool, description: str) -> None:
    if not condition:
        raise RuntimeError(f"Tournament invariant violated: {description}")
