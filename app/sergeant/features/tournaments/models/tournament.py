"""The stored values of a tournament. They hold players' ids, never their names."""

from typing import Literal

from sergeant.rules.house_rules import find_house_rules
from sergeant.rules.match_config import FORMAT_1_RULES
from sergeant.rules.players import PlayerKind
from sergeant.rules.rulesets import Rules
from sergeant.rules.table import TimeControl
from sergeant.rules.value import Trio, Value

type TournamentStatus = Literal["waiting", "playing", "finished", "cancelled"]
type CancellationReason = Literal["organiser", "admin", "no_players", "expired"]
type EntryStatus = Literal["pending", "active", "withdrawn", "removed"]

MAX_ENTRIES = 1000
MAX_ROUNDS = 20
MAX_START_DELAY_MS = 30 * 24 * 3_600_000
"""A tournament that hasn't started this long after it was created is cancelled."""
MIN_RATED_START_DELAY_MS = 10 * 60_000


class TournamentConfig(Value, frozen=True):
    name: str
    ruleset: str
    rounds: int
    deals_per_round: int
    clock: TimeControl
    duplicate: bool
    players: Literal["all", "humans", "bots"]
    entry: Literal["open", "approval"]
    late_entry: bool
    starts_at: int | None
    break_s: int | None
    ai: str
    stored_rules: Rules | None = None
    """None in stored format 1."""

    @property
    def rules(self) -> Rules:
        return self.stored_rules or FORMAT_1_RULES[self.ruleset]


class TournamentEntry(Value, frozen=True):
    player_id: str
    kind: PlayerKind
    status: EntryStatus


class TableResult(Value, frozen=True):
    """How a table ended."""

    scores: Trio[int]
    ranks: Trio[int] | None
    """None if nobody won."""
    forfeited: int | None = None
    no_show: bool = False
    """Whether that seat ran out of time without ever moving."""


class RoundTable(Value, frozen=True):
    seats: Trio[str]
    result: TableResult | None = None


class Round(Value, frozen=True):
    tables: tuple[RoundTable, ...]
    secret: str | None
    """The cards of every table, in a duplicate tournament."""
    opened: bool = False
    """Whether all its tables have been created."""

    @property
    def is_complete(self) -> bool:
        return all(round_table.result for round_table in self.tables)


class Cancellation(Value, frozen=True):
    reason: CancellationReason
    at: int


class Tournament(Value, frozen=True):
    id: str
    created_at: int
    organiser: str
    config: TournamentConfig
    status: TournamentStatus = "waiting"
    version: int = 1
    entries: tuple[TournamentEntry, ...] = ()
    rounds: tuple[Round, ...] = ()
    started_at: int | None = None
    next_round_at: int | None = None
    """Set only between rounds."""
    cancellation: Cancellation | None = None
    """None in stored format 1, even if it was cancelled."""

    @property
    def ended(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def open_round(self) -> Round | None:
        return self.rounds[-1] if self.rounds and not self.rounds[-1].is_complete else None

    def get_entry(self, player_id: str | None) -> TournamentEntry | None:
        """Return the player's entry, or None."""
        return next((entry for entry in self.entries if entry.player_id == player_id), None)

    def is_rated(self, now: int) -> bool:
        """Return whether it has a preset's rules, and was open long enough that nobody could choose the opponents."""
        config, start_time = self.config, self.started_at or self.config.starts_at or now
        is_open = config.entry == "open" and all(entry.status != "removed" for entry in self.entries)
        is_standard = not config.duplicate and not find_house_rules(config.ruleset, config.rules)
        return is_open and is_standard and start_time - self.created_at >= MIN_RATED_START_DELAY_MS
