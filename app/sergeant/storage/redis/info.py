"""Parses the reply to Redis's INFO command."""

import re

type Info = dict[str, str]

_ONLINE_REPLICA_PATTERN = re.compile(r",state=online,.*\blag=(-?\d+)")
# A replica acknowledges every second. One that hangs stays `online` until `repl-timeout`, 60 s by default.
_MAX_REPLICA_LAG_S = 2


def parse_info(reply: bytes) -> Info:
    """Return the fields of an INFO reply, by name."""
    return dict(line.split(":", 1) for line in reply.decode(errors="replace").splitlines() if ":" in line)


def count_online_replicas(info: Info) -> int:
    """Return the number of replicas in `INFO replication` that are online and still acknowledging."""
    lags = (_ONLINE_REPLICA_PATTERN.search(line) for line in info.values())
    return sum(lag is not None and int(lag[1]) <= _MAX_REPLICA_LAG_S for lag in lags)
