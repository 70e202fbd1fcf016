"""Plays a bot on a server, at any number of tables, through `POST /v1/turns`."""

import logging
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple, Protocol

from sergeant.rules.actions import serialize_action
from sergeant.sdk.api_types import Action, Challenge, Ending, Table
from sergeant.sdk.bot_errors import BotErrorReporter
from sergeant.sdk.client import Client
from sergeant.sdk.connection import ServerError
from sergeant.sdk.decisions import Decision
from sergeant.sdk.player_process import PlayerProcess
from sergeant.sdk.time_budget import MAX_WAIT_S, OpenTurn, compute_move_timeout, compute_poll_wait

log = logging.getLogger(__name__)

type Answer = tuple[Table, Action]

_MAX_ACTION_COUNT = 500
# However slow the bot is, its moves are sent this often, and the most urgent tables are read again.
_FLUSH_INTERVAL_S = 1.0
_TIMEOUT_CHECK_INTERVAL_S = 0.2
_REJECTION_BACKOFF_S = 0.2
# The table moved on first, or the server is busy.
_NON_BOT_ERROR_CODES = {
    "stale_turn",
    "not_playing",
    "not_found",
    "not_seated",
    "rate_limited",
    "unavailable",
    "internal_error",
}


@dataclass
class MatchProgress:
    """What the runner and its sources share."""

    tables: set[str] = field(default_factory=set)
    """The ids of the unfinished tables where the bot is seated."""
    finished_tables: set[str] = field(default_factory=set)
    win_count: int = 0
    open_challenges: list[Challenge] = field(default_factory=list)
    """Those that await the bot's answer."""
    agreed_challenges: set[str] = field(default_factory=set)
    """The ids of those that the bot has issued or accepted, and that await other players."""

    def add_table(self, table_id: str) -> None:
        """Record a seat, unless its match has already been reported as finished."""
        if table_id not in self.finished_tables:
            self.tables.add(table_id)


class MatchSource(Protocol):
    def request_matches(self, progress: MatchProgress) -> float | None:
        """Ask for more matches without blocking, and update `progress`. Raises ServerError if that can never work.

        Returns the maximum seconds until the next call, or None if no more matches are expected.
        """

    def close(self) -> None:
        """Withdraw any open request, so that no match starts without the bot."""
        return


class _Call(NamedTuple):
    turn: OpenTurn
    started_at: float


class Runner:
    """The loop that polls the server, feeds turns to the bot's process one at a time, and sends its actions."""

    def __init__(
        self, client: Client, player: PlayerProcess, error_reporter: BotErrorReporter, move_timeout_s: float
    ) -> None:
        self.progress = MatchProgress()
        self.has_source_failed = False
        self._client = client
        self._player = player
        self._error_reporter = error_reporter
        self._move_timeout_s = move_timeout_s
        self._since: str | None = None
        self._waiting_turns: deque[OpenTurn] = deque()
        self._call: _Call | None = None
        self._is_warm = False
        self._time_left_s: dict[str, float] = {}
        """By table id, as of its latest turn."""
        self._next_recount_at = 0.0

    def run(self, sources: Sequence[MatchSource]) -> None:
        """Play until every table has finished and no source expects another. Raises ServerError."""
        progress, sources = self.progress, list(sources)
        # The cursor comes before the list, so that no ending can fall between them.
        self._take_turns([], wait_s=0)
        progress.tables = self._list_unfinished_table_ids()
        if progress.tables:
            log.info("Unfinished matches to resume: %d.", len(progress.tables))
        while True:
            waits = self._poll_sources(sources)
            if not waits and not progress.tables:
                return
            answers = self._collect_answers()
            self._take_turns(answers, wait_s=min([self._get_max_wait_s(), *waits]))
            if not (answers or self._waiting_turns or self._call):
                self._remove_dissolved_tables()

    def _poll_sources(self, sources: list[MatchSource]) -> list[float]:
        """A source that fails is removed, so that the matches in progress are still played out."""
        waits = []
        for source in sources.copy():
            try:
                with self._client.disable_retries():
                    wait_s = source.request_matches(self.progress)
            except ServerError as error:
                log.error("Error: %s", error)
                self.has_source_failed = True
                sources.remove(source)
            else:
                waits += [] if wait_s is None else [wait_s]
        return waits

    def _get_max_wait_s(self) -> float:
        if self._call:
            return 0
        if not self.progress.tables:
            return MAX_WAIT_S
        return compute_poll_wait(min(self._time_left_s.values(), default=inf))

    def _collect_answers(self) -> list[Answer]:
        """Return the answers made within the flush interval. A call that outlasts it stays in progress."""
        answers: list[Answer] = []
        flush_at = time.monotonic() + _FLUSH_INTERVAL_S
        while (self._call or self._waiting_turns) and len(answers) < _MAX_ACTION_COUNT and time.monotonic() < flush_at:
            if self._call is None:
                self._call = _Call(self._waiting_turns.popleft(), time.monotonic())
                self._player.start_call(self._call.turn.table)
            if decision := self._poll_call(self._call):
                table, self._call = self._call.turn.table, None
                if decision.action is not None:
                    self._is_warm = True
                    answers.append((table, serialize_action(decision.action)))
                elif decision.error is not None:
                    answers.append((table, self._error_reporter.report_error(decision.error, table)))
        return answers

    def _poll_call(self, call: _Call) -> Decision | None:
        if decision := self._player.poll_call(_TIMEOUT_CHECK_INTERVAL_S):
            return decision
        timeout_s = compute_move_timeout(call.turn, self._waiting_turns, call.started_at, self._is_warm)
        is_overdue = time.monotonic() - call.started_at >= min(timeout_s, self._move_timeout_s)
        return self._player.interrupt_call() if is_overdue else None

    def _take_turns(self, answers: list[Answer], wait_s: float) -> None:
        """Send `answers`, then fallback moves for the illegal ones, and take in the latest response."""
        response = self._client.take_turns(answers, since=self._since, wait_s=wait_s)
        self._since, now = response["since"], time.monotonic()
        self.progress.open_challenges = response["challenges"]
        turns = [OpenTurn(table, now) for table in response["tables"]]
        self._waiting_turns = deque(turn for turn in turns if not self._is_in_progress(turn.table))
        for turn in turns:
            self.progress.add_table(turn.table["id"])
            self._time_left_s[turn.table["id"]] = turn.get_time_left_s(now)
        for ending in response["finished"]:
            self._record_ending(ending)

        problems = [result["problem"] for result in response["results"]]
        fallback_answers = [
            (table, self._error_reporter.report_rejection(action, problem, table))
            for (table, action), problem in zip(answers, problems, strict=True)
            if problem and problem["code"] not in _NON_BOT_ERROR_CODES
        ]
        if fallback_answers:
            self._take_turns(fallback_answers, wait_s=0)
        elif answers and all(problems):
            time.sleep(_REJECTION_BACKOFF_S)

    def _is_in_progress(self, table: Table) -> bool:
        current = self._call.turn.table if self._call else None
        return current is not None and (table["id"], table["turn"]) == (current["id"], current["turn"])

    def _record_ending(self, ending: Ending) -> None:
        table_id, seat, result = ending["table"], ending["you"], ending["result"]
        has_won = seat in result["winners"]
        self.progress.tables.discard(table_id)
        self.progress.finished_tables.add(table_id)
        self.progress.win_count += has_won
        self._time_left_s.pop(table_id, None)
        outcome = "won" if has_won else "lost" if result["winners"] else "no winner"
        log.info(
            "Table %s: %s (%s) in seat %d, scores %s.", table_id, outcome, result["reason"], seat, ending["scores"]
        )

    def _remove_dissolved_tables(self) -> None:
        """A table that dissolves before it starts has no ending to report."""
        if self.progress.tables and time.monotonic() >= self._next_recount_at:
            self._next_recount_at = time.monotonic() + MAX_WAIT_S
            unfinished_ids = self._list_unfinished_table_ids()
            self._take_turns([], wait_s=0)
            self.progress.tables &= unfinished_ids

    def _list_unfinished_table_ids(self) -> set[str]:
        tables = *self._client.list_my_tables("waiting"), *self._client.list_my_tables("playing")
        return {table["id"] for table in tables}
