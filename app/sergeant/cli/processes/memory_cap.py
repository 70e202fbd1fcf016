"""The private Redis's memory cap: kept across restarts, and never too low for the server to start."""

import threading
import time
from contextlib import suppress
from pathlib import Path

import click
import redis
from msgspec import DecodeError, Struct, json

_POLL_INTERVAL_S = 1
# For the connections and the heartbeats, without which the server isn't ready.
_MIN_HEADROOM_BYTES = 2**20
_RESTORE_FRACTION = 0.7


class _SavedCap(Struct):
    setting: str
    """The SERGEANT_REDIS_MAX_MEMORY that it replaces. A different one takes precedence again."""
    max_bytes: int


class MemoryCap:
    """Saves each `CONFIG SET maxmemory`, and raises the cap for as long as the data that Redis loaded exceeds it."""

    def __init__(self, file: Path, setting: str, url: str) -> None:
        self._file, self._setting, self._url = file, setting, url
        self._run_id: str | None = None
        self._requested_bytes = self._applied_bytes = 0
        self._lock = threading.Lock()

    def load_value(self) -> str:
        """Return the `maxmemory` to start Redis with."""
        with suppress(FileNotFoundError, DecodeError):
            saved = json.decode(self._file.read_bytes(), type=_SavedCap)
            if saved.setting == self._setting:
                return str(saved.max_bytes)
            self._file.unlink()
        return self._setting

    def start_monitoring(self) -> None:
        """Call `synchronize` now, and then every second until the process exits."""

        def synchronize_forever() -> None:
            while True:
                time.sleep(_POLL_INTERVAL_S)
                self.synchronize()

        self.synchronize()
        threading.Thread(target=synchronize_forever, daemon=True).start()

    def synchronize(self) -> None:
        """Compare the cap with Redis's, unless Redis is down or loading."""
        with (
            self._lock,
            suppress(redis.RedisError, OSError),
            redis.Redis.from_url(self._url, socket_timeout=1) as client,
        ):
            client.ping()
            info = client.info("server", "memory")
            actual_bytes, used_bytes = info["maxmemory"], info["used_memory"]
            if info["run_id"] != self._run_id:
                self._run_id, self._requested_bytes = info["run_id"], actual_bytes
                self._applied_bytes = actual_bytes
                if 0 < actual_bytes < used_bytes + _MIN_HEADROOM_BYTES:
                    self._apply_cap(client, used_bytes + max(4 * _MIN_HEADROOM_BYTES, used_bytes // 8))
                    click.echo(
                        f"low_memory: Redis holds {used_bytes:,} bytes under a cap of {actual_bytes:,}. The cap is "
                        f"{self._applied_bytes:,} until the data shrinks. See SERGEANT_REDIS_MAX_MEMORY.",
                        err=True,
                    )
            elif actual_bytes != self._applied_bytes:
                self._file.write_bytes(json.encode(_SavedCap(self._setting, actual_bytes)))
                self._requested_bytes = self._applied_bytes = actual_bytes
            elif actual_bytes != self._requested_bytes and used_bytes < _RESTORE_FRACTION * self._requested_bytes:
                self._apply_cap(client, self._requested_bytes)

    def _apply_cap(self, client: redis.Redis, max_bytes: int) -> None:
        client.config_set("maxmemory", max_bytes)
        self._applied_bytes = max_bytes
