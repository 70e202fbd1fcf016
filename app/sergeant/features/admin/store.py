"""A day of samples of the service's load, in one capped list."""

from msgspec import msgpack

from sergeant.rules.value import Value
from sergeant.storage.redis import database, documents
from sergeant.storage.redis.shards import format_key

SAMPLE_INTERVAL_S = 60
MAX_SAMPLES = 24 * 3600 // SAMPLE_INTERVAL_S

_SHARD = 0
_KEY = format_key(_SHARD, "load-samples")


class LoadSample(Value, frozen=True):
    """The `total_*` fields are counters since the service's first start."""

    at: int
    players_online: int
    open_streams: int
    waiting_tables: int
    playing_tables: int
    pending_jobs: int
    oldest_job_ms: int
    redis_used_bytes: int
    total_moves: int
    total_requests: int
    total_server_errors: int


_decoder = msgpack.Decoder(LoadSample)


def acquire_sampling_lease() -> bool:
    """Return True to one process in each interval."""
    command = "SET", format_key(_SHARD, "load-sampling"), "", "NX", "EX", SAMPLE_INTERVAL_S
    return bool(database.execute_command((_SHARD, command)))


def append_sample(sample: LoadSample) -> None:
    """Add `sample`, and drop the oldest beyond `MAX_SAMPLES`."""
    database.execute_commands(
        [(_SHARD, ("RPUSH", _KEY, documents.encode_document(sample))), (_SHARD, ("LTRIM", _KEY, -MAX_SAMPLES, -1))]
    )


def load_samples(max_count: int) -> list[LoadSample]:
    """Return the latest `max_count` samples, oldest first."""
    blobs = database.execute_command((_SHARD, ("LRANGE", _KEY, -max_count, -1)))
    return [documents.decode_document(blob, _decoder) for blob in blobs]
