"""Plays three players against each other with no server, each in every seat on the same cards."""

import hashlib
import json
import multiprocessing
import signal
import statistics
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import NamedTuple

import msgspec

from sergeant.errors import IllegalActionError
from sergeant.rules import clock
from sergeant.rules.actions import serialize_action
from sergeant.rules.events import SequencedEvent
from sergeant.rules.match import Match, apply_step
from sergeant.rules.match_config import create_match_config
from sergeant.rules.players import AI_PLAYERS, Player
from sergeant.rules.records import ReplayedStep, serialize_record
from sergeant.rules.scoring import Result
from sergeant.rules.simulator import TableSimulator
from sergeant.rules.steps import StartMatch
from sergeant.rules.table import LogEntry, Table
from sergeant.rules.value import SEATS
from sergeant.rules.view_types import TableView
from sergeant.sdk import seeding
from sergeant.sdk.arena_statistics import ArenaStatistics as ArenaStatistics
from sergeant.sdk.decisions import Decision, call_choose
from sergeant.sdk.player_process import DEFAULT_MOVE_TIMEOUT_S, PlayerProcess
from sergeant.sdk.players import PlayerError, list_labels, load_player, parse_player_name

MAX_MATCH_DEALS = 300
"""Weak players might never take 12 tricks, so a match with no default length ends here on score."""

_WARM_UP_TIMEOUT_FACTOR = 5
_TABLE_ID_LENGTH = 12


@dataclass(frozen=True)
class ArenaConfig:
    names: tuple[str, ...]
    ruleset: str
    seed: int
    whole_matches: bool
    house_rules: tuple[tuple[str, object], ...] = ()
    move_timeout_s: float = DEFAULT_MOVE_TIMEOUT_S


class _ShuffleResult(NamedTuple):
    statistics: list[ArenaStatistics]
    records: bytes


def play_shuffles(
    config: ArenaConfig, shuffle_count: int, job_count: int, save_records: Callable[[bytes], object] | None = None
) -> Generator[list[ArenaStatistics]]:
    """Yield the three players' statistics for each shuffle in order, after passing its NDJSON to `save_records`.

    Closing the generator ends its processes. Raises PlayerError if a player fails.
    """
    list_labels(config.names)
    has_records = save_records is not None
    results = (
        _play_job(config, range(shuffle_count), has_records)
        if job_count == 1
        else _play_in_workers(config, shuffle_count, job_count, has_records)
    )
    with closing(results):
        for result in results:
            if save_records:
                save_records(result.records)
            yield result.statistics


def _play_in_workers(
    config: ArenaConfig, shuffle_count: int, job_count: int, has_records: bool
) -> Generator[_ShuffleResult]:
    """Each worker has a fixed share of the shuffles, so that even a bot with memory repeats its results."""
    context, connections, workers = multiprocessing.get_context("spawn"), [], []
    try:
        for job_index in range(job_count):
            receiver, sender = context.Pipe(duplex=False)
            arguments = sender, config, range(job_index, shuffle_count, job_count), has_records
            worker = context.Process(target=_run_worker, args=arguments)
            with sender:
                worker.start()
            connections.append(receiver)
            workers.append(worker)
        for shuffle_index in range(shuffle_count):
            try:
                result = connections[shuffle_index % job_count].recv()
            except EOFError:
                raise PlayerError("An arena process ended unexpectedly. It may have run out of memory.") from None
            if isinstance(result, PlayerError):
                raise result
            yield result
        for worker in workers:
            worker.join()
    finally:
        for worker in workers:
            worker.terminate()
        for worker, connection in zip(workers, connections, strict=True):
            worker.join()
            connection.close()


def _run_worker(connection: Connection, config: ArenaConfig, shuffle_indexes: range, has_records: bool) -> None:
    # Ctrl-C is for the parent, whose SIGTERM must unwind the stack to end the bots' processes.
    signal.signal(signal.SIGINT, lambda *_arguments: None)
    signal.signal(signal.SIGTERM, lambda *_arguments: sys.exit())
    with suppress(BrokenPipeError), closing(_play_job(config, shuffle_indexes, has_records)) as results:
        try:
            for result in results:
                connection.send(result)
        except PlayerError as error:
            connection.send(error)


def _play_job(config: ArenaConfig, shuffle_indexes: range, has_records: bool) -> Generator[_ShuffleResult]:
    with ExitStack() as stack:
        job = _ArenaJob(config, stack)
        for shuffle_index in shuffle_indexes:
            yield job.play_shuffle(shuffle_index, has_records)


class _BuiltInPlayer:
    """Trusted, so it runs in the arena's own process."""

    def __init__(self, name: str) -> None:
        self._choose = load_player(name)

    def request_decision(self, table: TableView, timeout_s: float) -> Decision:
        return call_choose(self._choose, table)


class _ArenaJob:
    """The three players, loaded and warmed up by one untimed deal."""

    def __init__(self, config: ArenaConfig, stack: ExitStack) -> None:
        self._config = config
        self._labels = list_labels(config.names)
        self._processes = {
            index: stack.enter_context(closing(PlayerProcess(name, seed=f"{config.seed}:{index}")))
            for index, name in enumerate(config.names)
            if parse_player_name(name).file
        }
        self._players = [self._processes.get(index) or _BuiltInPlayer(name) for index, name in enumerate(config.names)]
        self._identities = [
            Player(f"player{index}", label, "ai" if parse_player_name(name).function in AI_PLAYERS else "bot")
            for index, (name, label) in enumerate(zip(config.names, self._labels, strict=True))
        ]
        for process in self._processes.values():
            process.wait_until_loaded()
        self._timeout_s = _WARM_UP_TIMEOUT_FACTOR * config.move_timeout_s
        self._seed_players("warm-up")
        self._play_table("0" * 64, SEATS, [ArenaStatistics() for _ in SEATS], whole_match=False)
        self._timeout_s = config.move_timeout_s

    def play_shuffle(self, shuffle_index: int, has_records: bool) -> _ShuffleResult:
        secret = _hash_text(f"arena:{self._config.seed}:{shuffle_index}")
        self._seed_players(secret)
        all_statistics, outcomes, records = [ArenaStatistics() for _ in SEATS], [], b""
        # A player's result depends on which opponent sits to its left, so every other shuffle reverses the order.
        direction = -1 if shuffle_index % 2 else 1
        for rotation in SEATS:
            seating = [direction * (seat - rotation) % 3 for seat in SEATS]
            table, entries = self._play_table(secret, seating, all_statistics, self._config.whole_matches)
            outcomes.append([self._get_outcome(table.match, seating.index(index)) for index in SEATS])
            if has_records:
                records += _encode_record(table, entries)
        for index, player_statistics in enumerate(all_statistics):
            player_statistics.outcomes.append(statistics.fmean(outcome[index] for outcome in outcomes))
        return _ShuffleResult(all_statistics, records)

    def _seed_players(self, secret: str) -> None:
        seeding.seed_generators(secret)
        for index, process in self._processes.items():
            process.seed_generators(_hash_text(f"{secret}:player:{index}"))

    def _get_outcome(self, match: Match, seat: int) -> float:
        if self._config.whole_matches and match.result:
            return (seat in match.result.winners) / len(match.result.winners)
        return match.scores[seat]

    def _play_table(
        self, secret: str, seating: Sequence[int], all_statistics: list[ArenaStatistics], whole_match: bool
    ) -> tuple[Table, list[LogEntry]]:
        """Play a match or its first deal, given the index of the player in each seat."""
        config = create_match_config(self._config.ruleset, secret, house_rules=dict(self._config.house_rules))
        if whole_match and config.max_deals is None:
            config = msgspec.structs.replace(config, max_deals=MAX_MATCH_DEALS)
        players = [self._identities[index] for index in seating]
        simulator = TableSimulator(config, players, _hash_text(f"{secret}:table:{seating.index(0)}")[:_TABLE_ID_LENGTH])
        entries = []
        while (seats := simulator.pending_seats) and (whole_match or simulator.table.match.last_deal is None):
            index = seating[seats[0]]
            entries += self._take_turn(simulator, seats[0], index, all_statistics[index])
        return simulator.table, entries

    def _take_turn(self, simulator: TableSimulator, seat: int, index: int, totals: ArenaStatistics) -> list[LogEntry]:
        decision = self._players[index].request_decision(simulator.get_view(seat), self._timeout_s)
        totals.add_decision(decision.cpu_s)
        if decision.action is None:
            assert decision.error is not None
            reason = decision.error.message
        else:
            try:
                return simulator.apply_parsed_action(seat, decision.action)
            except IllegalActionError as error:
                reason = f"chose {json.dumps(serialize_action(decision.action))}, which is illegal. {error}"
        view_text = json.dumps(simulator.get_view(seat))
        raise PlayerError(f"{self._labels[index]} {reason}\nThe Table that it was given:\n{view_text}")


def _encode_record(table: Table, entries: list[LogEntry]) -> bytes:
    """Return the record as a line of JSON. A match that was stopped after its first deal ends as `aborted`."""
    match = Match(table.match.config)
    started_match, events = apply_step(match, StartMatch())
    entries = [LogEntry(StartMatch(), events, started_match), *entries]
    seq = table.version + 1 - sum(len(entry.events) for entry in entries)
    steps: list[ReplayedStep] = []
    for entry in entries:
        steps.append(
            (match, entry.step, [SequencedEvent(number, 0, event) for number, event in enumerate(entry.events, seq)])
        )
        match, seq = entry.match, seq + len(entry.events)
    if table.match.result is None:
        table, _ = clock.end_match(table, 0, Result("aborted", ()))
    return msgspec.json.encode(serialize_record(table, steps)) + b"\n"


def _hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
