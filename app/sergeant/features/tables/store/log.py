"""A table's log: its packed steps, in segments that each replay independently.

Each deal is one segment, and the steps before the first deal are one or more. Events aren't stored, since replaying the
steps reproduces them.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import batched, chain, takewhile

from msgspec import msgpack
from msgspec.structs import replace

from sergeant.features.tables.store.packed_steps import pack_step, unpack_steps
from sergeant.rules.events import SequencedEvent
from sergeant.rules.match import Match, MatchConfig, apply_step, start_next_deal
from sergeant.rules.records import ReplayedStep
from sergeant.rules.scoring import ScoredDeal
from sergeant.rules.steps import Step, TakeSeat
from sergeant.rules.table import LogEntry
from sergeant.rules.value import Trio, Value
from sergeant.runtime.time_slices import iterate_in_slices
from sergeant.storage.redis.documents import FORMAT_VERSION, decode_document

# Seats can change any number of times before a match starts, so those segments are bounded by size.
_MAX_WAITING_SEGMENT_BYTES = 512
_STEPS_PER_CHECK = 32


class Checkpoint(Value, frozen=True):
    """The state of the match at the start of a deal."""

    scores: Trio[int]
    last_deal: ScoredDeal | None


class LogSegment(Value, frozen=True):
    """Consecutive steps, whose first event has the number `first_seq`."""

    first_seq: int
    started_at: int
    checkpoint: Checkpoint | None = None
    """None before the first deal."""
    steps: bytes = b""


_segment_decoder = msgpack.Decoder(LogSegment)


def append_entries(
    segment: LogSegment, entries: list[LogEntry], seq: int, previous_at: int, at: int
) -> tuple[LogSegment, list[LogSegment]]:
    """Append `entries`, which follow event `seq` of time `previous_at`, with the time `at`.

    Returns the open segment, and the segments that these entries have sealed.
    """
    sealed = []
    for entry in entries:
        segment = replace(segment, steps=segment.steps + pack_step(at - previous_at, entry.step))
        seq, previous_at = seq + len(entry.events), at
        if entry.events[-1].type == "deal_started":
            sealed.append(segment)
            segment = LogSegment(seq + 1, at, Checkpoint(entry.match.scores, entry.match.last_deal))
        elif segment.checkpoint is None and len(segment.steps) > _MAX_WAITING_SEGMENT_BYTES:
            sealed.append(segment)
            segment = LogSegment(seq + 1, at)
    return segment, sealed


def replay_segment(segment: LogSegment, config: MatchConfig) -> Iterator[ReplayedStep]:
    """Yield each step of `segment`, with the match that it was applied to and the events that it caused."""
    checkpoint, seq = segment.checkpoint, segment.first_seq
    match = start_next_deal(Match(config, checkpoint.scores, checkpoint.last_deal))[0] if checkpoint else Match(config)
    for at, step in unpack_steps(segment.steps, segment.started_at):
        next_match, events = apply_step(match, step)
        yield match, step, [SequencedEvent(number, at, event) for number, event in enumerate(events, seq)]
        match, seq = next_match, seq + len(events)


def replay_segments(segments: Iterable[LogSegment], config: MatchConfig) -> Iterator[ReplayedStep]:
    """Like `replay_segment` for each of `segments`, but let other requests run: an archived one has ten deals."""
    steps = chain.from_iterable(replay_segment(segment, config) for segment in segments)
    return chain.from_iterable(iterate_in_slices(batched(steps, _STEPS_PER_CHECK, strict=False)))


def rewrite_segment(segment: LogSegment, update_function: Callable[[Step], Step]) -> LogSegment:
    """Return `segment` with each step replaced by `update_function(step)`, at the same times."""
    packed, previous_at = b"", segment.started_at
    for at, step in unpack_steps(segment.steps, segment.started_at):
        packed, previous_at = packed + pack_step(at - previous_at, update_function(step)), at
    return replace(segment, steps=packed)


def encode_segment(segment: LogSegment) -> bytes:
    """Return the stored form. Its header repeats `first_seq`, so that Lua can read it."""
    return FORMAT_VERSION.to_bytes() + segment.first_seq.to_bytes(4) + msgpack.encode(segment)


def read_first_seq(blob: bytes) -> int:
    """Return the `first_seq` of an encoded segment without decoding it."""
    return int.from_bytes(blob[1:5])


def collect_player_ids(blobs: Iterable[bytes]) -> set[str]:
    """Return the id of every player who took a seat in the log that starts with these encoded segments."""
    return {
        step.player.id
        for segment in iterate_waiting_segments(blobs)
        for _, step in unpack_steps(segment.steps, segment.started_at)
        if isinstance(step, TakeSeat)
    }


def iterate_waiting_segments(blobs: Iterable[bytes]) -> Iterator[LogSegment]:
    """Yield the segments before the first deal, which are the only ones that contain players."""
    return takewhile(lambda segment: segment.checkpoint is None, map(decode_segment, blobs))


def decode_segment(blob: bytes) -> LogSegment:
    """Decode the result of `encode_segment`. Raises NewerFormatError if a later release wrote it."""
    return decode_document(blob, _segment_decoder, header_length=5)
