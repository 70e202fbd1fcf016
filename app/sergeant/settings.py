"""Settings, read from SERGEANT_* environment variables.

To add one, add a field to `Settings` and a row to docs/settings.md. A constrained field's `description`
finishes the sentence "SERGEANT_X must be ...".
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from math import ceil
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from sergeant.redis_url import is_redis_url

PREFIX = "SERGEANT_"


Count = Annotated[int, Meta(ge=0, description="a whole number, 0 or more")]
Positive = Annotated[int, Meta(ge=1, description="a whole number, 1 or more")]
ConnectionCount = Annotated[int, Meta(ge=100, description="a whole number, 100 or more")]
Flag = Annotated[bool, Meta(description="true or false")]
Port = Annotated[int, Meta(ge=0, le=65535, description="a port number, up to 65535")]
Size = Annotated[str, Meta(pattern=r"(?i)^[1-9][0-9]*([kmg]b?)?$", description="a size such as 512mb or 2gb")]
Token = Annotated[str, Meta(pattern=r"^[!-~]+$", description="ASCII text without spaces")]
DatabaseUrl = Annotated[
    str,
    Meta(
        pattern=r"^(postgres(ql)?(\+psycopg)?://|sqlite:////)",
        description="like postgresql://user:password@host/database or sqlite:////path/to/file",
    ),
]
LogLevel = Annotated[
    str, Meta(pattern=r"(?i)^(debug|info|warning|error)$", description="debug, info, warning or error")
]


class SettingsError(Exception):
    """A variable is unknown or has a bad value. The message is one line, and quotes no value, as it may be secret."""


def count_usable_cores(root: Path = Path("/")) -> int:
    """Return the cores in the affinity mask, capped by the CPU quota of each cgroup under the filesystem `root`."""
    counts = [os.process_cpu_count() or 1]
    for directory in _list_cgroup_directories(root):
        for names in ("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"):
            # No quota is `max` in cgroup v2, and -1 in v1.
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((directory / name).read_text() for name in names).split())
                if quota > 0:
                    counts.append(ceil(quota / period))
    return min(counts)


def _list_cgroup_directories(root: Path) -> list[Path]:
    """Return this process's CPU cgroup and its ancestors. In a container, only the last may exist."""
    directories = []
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                cgroup = Path(path.lstrip("/"))
                directories += [root / "sys/fs/cgroup" / controllers / name for name in (cgroup, *cgroup.parents)]
    return directories


_CORE_COUNT = count_usable_cores()


class Settings(Struct, frozen=True, kw_only=True):
    redis_url: str = ""
    """Empty when unset. `sergeant serve` then starts a private Redis and sets this for its children."""
    broker_url: str = ""
    """`redis_url`, unless set."""
    database_url: DatabaseUrl = ""
    """Empty when unset. `sergeant serve` then sets this for its children, to a SQLite file in `data_dir`."""
    archive_delay_s: Count = 10
    host: str = "127.0.0.1"
    port: Port = 8358
    data_dir: str = "sergeant-data"
    web_workers: Positive = max(1, _CORE_COUNT // 2)
    ai_workers: Positive = max(2, _CORE_COUNT // 2)
    redis_max_memory: Size = "2gb"
    admin_token: Token | None = None
    """None disables admin access."""
    trusted_proxies: Count = 0
    log_level: LogLevel = "info"
    """Always in lower case."""
    max_tables_per_player: Positive = 1000
    guests_per_minute: Positive = 1200
    requests_per_second: Positive = 2000
    stored_items_per_minute: Positive = 6000
    max_connections: ConnectionCount = 20_000
    slow_request_ms: Positive = 1000
    redis_replica_acks: Count = 1
    allow_non_durable_redis: Flag = False


@cache
def get_settings() -> Settings:
    """Return this process's settings, read once. Raises SettingsError."""
    return read_settings(os.environ)


def read_settings(environment: Mapping[str, str]) -> Settings:
    """Parse every SERGEANT_* variable in `environment`. An empty one counts as unset. Raises SettingsError."""
    fields = {get_variable_name(field.name): field for field in msgspec.structs.fields(Settings)}
    values: dict[str, Any] = {}
    for name, text in environment.items():
        if not name.startswith(PREFIX):
            continue
        if name not in fields:
            close_matches = get_close_matches(name, fields, n=1, cutoff=0.8)
            hint = f"Did you mean {close_matches[0]}?" if close_matches else "See docs/settings.md."
            raise SettingsError(f"{name} is not a setting. {hint}")
        if text := text.strip():
            values[fields[name].name] = _convert_value(name, text, fields[name].type)

    for field in ("redis_url", "broker_url"):
        if field in values and not is_redis_url(values[field]):
            raise SettingsError(
                f"{get_variable_name(field)} must look like redis://host:port, rediss://host:port, unix:///path "
                "or redis+sentinel://host:port,host:port/service."
            )
    settings = Settings(**values)
    return msgspec.structs.replace(
        settings, broker_url=settings.broker_url or settings.redis_url, log_level=settings.log_level.lower()
    )


def get_variable_name(field: str) -> str:
    """Return the environment variable of a `Settings` field."""
    return PREFIX + field.upper()


def _convert_value(name: str, text: str, annotation: Any) -> Any:
    try:
        return msgspec.convert(text, annotation, strict=False)
    except msgspec.ValidationError as error:
        schema = msgspec.json.schema(annotation)
        expected = schema.get("anyOf", [schema])[0].get("description")
        raise SettingsError(f"{name} must be {expected}." if expected else f"{name} is not valid: {error}.") from None
