from hypothesis import given, settings
from redis.crc import key_slot

from sergeant.features.tables.store import log, packed_logs
from sergeant.rules.match import Match, apply_step
from sergeant.rules.steps import StartMatch
from sergeant.rules.table import LogEntry
from sergeant.storage.redis.shards import SHARDS, format_key
from tests.rules.matches import matches


@given(matches)
@settings(max_examples=30)
def test_each_segment_replays_to_the_logged_events_and_times(match):
    list(match)
    started_match, start_events = apply_step(Match(match.config), StartMatch())
    segment, sealed, expected, at = log.LogSegment(1, 0), [], [], 0
    for entry in [LogEntry(StartMatch(), start_events, started_match), *match.entries]:
        previous_at, at = at, at + match.rng.choice([0, 127, 128, 20_000, 2**35])
        segment, newly_sealed = log.append_entries(segment, [entry], len(expected), previous_at, at)
        sealed += map(log.encode_segment, newly_sealed)
        expected += [(seq, at, event) for seq, event in enumerate(entry.events, len(expected) + 1)]

    blobs = [*sealed, log.encode_segment(segment)]
    for segments in (
        map(log.decode_segment, blobs),
        packed_logs.select_segments(packed_logs.pack_log(blobs), 1, len(expected)),
    ):
        replayed = [
            item for part in segments for _, _, events in log.replay_segment(part, match.config) for item in events
        ]
        assert [(item.seq, item.at, item.event) for item in replayed] == expected


def test_shards_span_the_cluster_slots_evenly_whatever_follows_the_tag():
    assert [key_slot(format_key(shard, "x{y}").encode()) * len(SHARDS) // 16384 for shard in SHARDS] == list(SHARDS)
