"""Reading match records, and replaying their actions through the rules."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, cast

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from sergeant.errors import SergeantError
from sergeant.rules.match import MatchConfig
from sergeant.rules.match_config import FORMAT_1_RULES
from sergeant.rules.players import Player
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.simulator import TableSimulator
from sergeant.rules.table import ClockReading, LogEntry, TableSettings, TimeControl
from sergeant.rules.value import Json
from sergeant.rules.view_parsing import parse_rules
from sergeant.rules.view_types import ClockView, PlayerView
from sergeant.sdk.api_types import Action, Record, Table

_METADATA_FIELDS = ("seat", "at", "seq", "deal")
"""The fields of a record's action that aren't part of the action itself."""
_GZIP_MAGIC = b"\x1f\x8b"


class InvalidRecordError(ValueError):
    """A record is malformed, or isn't what its secret and the rules give."""


class _Settings(Struct):
    ruleset: str
    max_deals: Annotated[int, Meta(ge=1)] | None = None
    duplicate: bool = False
    rules: dict[str, Any] | None = None
    """Absent from a record that version 1.0.0 saved."""
    clock: ClockView | None = None
    room: str = "main"
    private: bool = False


class ParsedRecord(Struct):
    secret: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$")]
    commitment: str
    settings: _Settings
    actions: list[dict[str, Any]]
    deals: list[dict[str, Any]]
    result: dict[str, Any]
    id: str | None = None
    players: tuple[PlayerView | None, PlayerView | None, PlayerView | None] = (None, None, None)
    scores: list[int] | None = None
    unfinished_deal: dict[str, Any] | None = None


def read_records(path: str | PathLike[str]) -> Iterator[Record]:
    """Yield the records in a file of JSON or NDJSON, which may be gzipped. Raises OSError or InvalidRecordError."""
    with Path(path).expanduser().open("rb") as stream:
        yield from decode_records(stream)


def decode_records(stream: io.BufferedReader) -> Iterator[Record]:
    """Like `read_records`, for an open stream. NDJSON is read one line at a time."""
    try:
        source = gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(_GZIP_MAGIC) else stream
        with io.TextIOWrapper(source, json.detect_encoding(source.peek(4))) as text:
            for document in _iterate_documents(text):
                yield from document if isinstance(document, list) else [document]
    except UnicodeDecodeError:
        raise InvalidRecordError("This isn't a match record: it isn't text.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error, RecursionError) as error:
        raise InvalidRecordError(f"This isn't a match record: {error}.") from None


def _iterate_documents(text: io.TextIOBase) -> Iterator[Any]:
    is_first = True
    for line_number, line in enumerate(text, start=1):
        if not line.strip():
            continue
        try:
            document = msgspec.json.decode(line)
        except msgspec.DecodeError as error:
            if not is_first:
                raise InvalidRecordError(f"Line {line_number} isn't a match record: {error}.") from None
            yield from _iterate_indented_documents("\n" * (line_number - 1) + line + text.read())
            return
        is_first = False
        yield document


def _iterate_indented_documents(text: str) -> Iterator[Any]:
    decoder, index = json.JSONDecoder(), 0
    skip_whitespace = json.decoder.WHITESPACE.match  # type: ignore[attr-defined]
    while (index := skip_whitespace(text, index).end()) < len(text):
        try:
            document, index = decoder.raw_decode(text, index)
        except ValueError as error:
            raise InvalidRecordError(f"This isn't a match record: {error}.") from None
        yield document


def parse_record(record: Mapping[str, Any] | str | bytes) -> ParsedRecord:
    """Return `record`, which is an object or its JSON, with its shape checked. Raises InvalidRecordError."""
    try:
        if isinstance(record, str | bytes):
            return msgspec.json.decode(record, type=ParsedRecord)
        return msgspec.convert(record, ParsedRecord)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InvalidRecordError(f"This isn't a match record: {error}.") from None


def parse_match_config(record: ParsedRecord) -> MatchConfig:
    """Return the config that replays `record`. Raises InvalidRecordError if its rules are unknown or unplayable."""
    settings = record.settings
    if settings.ruleset not in (RULESETS if settings.rules else FORMAT_1_RULES):
        raise InvalidRecordError(f"The rule set {settings.ruleset!r} is unknown.")
    try:
        rules = parse_rules(settings.rules) if settings.rules else None
    except ValueError as error:
        raise InvalidRecordError(f"The record's rules are invalid: {error}.") from None
    return MatchConfig(settings.ruleset, record.secret, settings.max_deals, settings.duplicate, rules)


def replay_record(record: Record) -> Iterator[tuple[Table, Action]]:
    """Yield each of the record's `actions`, after the Table that the acting seat saw when its turn opened.

    A record has no `origin`, `created_at`, `host` or `invite`, so those are placeholders, and the clocks are estimated
    from the actions' times. Raises InvalidRecordError if the record is malformed or has an illegal action.
    """
    replay = RecordReplay(parse_record(record))
    for index in range(len(replay.record.actions)):
        table = replay.simulator.get_view(replay.open_turn(index))
        replay.apply_action(index)
        yield table, cast("Action", replay.get_action(index))


class RecordReplay:
    """A simulator at the start of `record`. Call `open_turn` and then `apply_action` for each index in order."""

    def __init__(self, record: ParsedRecord) -> None:
        self.record = record
        self.simulator = TableSimulator(parse_match_config(record))
        table, settings = self.simulator.table, record.settings
        first_action = record.actions[0] if record.actions else {}
        self._advance_time(first_action)
        clock = TimeControl(**settings.clock) if settings.clock else None
        # Players may have come and gone before the match, which shifts every event's number.
        version = first_action["seq"] - 1 if type(first_action.get("seq")) is int else table.version
        self.simulator.table = replace(
            table,
            id=record.id or table.id,
            settings=TableSettings(clock, settings.room, "" if settings.private else None),
            seats=tuple(
                Player(**player) if player else default
                for player, default in zip(record.players, table.seats, strict=True)
            ),
            version=version,
            turn=version,
            turn_started_at=self.simulator.now.game,
            time_left_ms=(1000 * clock.initial_s if clock else 0,) * 3,
        )

    def open_turn(self, index: int) -> int:
        """Return the seat that takes action `index`. Raises InvalidRecordError if it has no turn."""
        action = self.record.actions[index]
        if action.get("type") != "vote":
            self.expire_pending_vote()
        seat = action.get("seat")
        if type(seat) is not int or seat not in self.simulator.pending_seats:
            raise InvalidRecordError(f"Action {index} is by seat {seat!r}, who had no turn.")
        return seat

    def apply_action(self, index: int) -> list[LogEntry]:
        """Take action `index`, and return its log entries. Raises InvalidRecordError if it is illegal."""
        seat = self.record.actions[index]["seat"]
        self._advance_time(self.record.actions[index])
        try:
            return self.simulator.apply_action(seat, self.get_action(index))
        except SergeantError as error:
            raise InvalidRecordError(f"Action {index}, by seat {seat}, is against the rules. {error}") from None

    def get_action(self, index: int) -> Json:
        return {field: value for field, value in self.record.actions[index].items() if field not in _METADATA_FIELDS}

    def expire_pending_vote(self) -> None:
        """Time out any vote in progress. That leaves no action in a record, so whatever comes next implies it."""
        deal = self.simulator.table.match.deal
        if deal and deal.phase == "claim":
            self.simulator.expire_vote()

    def _advance_time(self, action: Json) -> None:
        # The times are informative, so a missing or malformed one doesn't invalidate the record.
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            time_ms = round(1000 * datetime.fromisoformat(action["at"]).timestamp())
            self.simulator.now = ClockReading(time_ms, time_ms)
