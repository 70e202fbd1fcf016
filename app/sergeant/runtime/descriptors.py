"""The number of client connections that a web process has file descriptors for."""

import resource
from functools import cache

from sergeant.settings import get_settings

_MIN_RESERVED_DESCRIPTORS = 64
_MAX_RESERVED_DESCRIPTORS = 1000


@cache
def get_connection_limit() -> int:
    """Return SERGEANT_MAX_CONNECTIONS, or less if the open-files limit must also cover Redis, SQL and files."""
    max_connections, (open_files_limit, _) = get_settings().max_connections, resource.getrlimit(resource.RLIMIT_NOFILE)
    if open_files_limit == resource.RLIM_INFINITY:
        return max_connections
    reserved_count = min(max(_MIN_RESERVED_DESCRIPTORS, open_files_limit // 8), _MAX_RESERVED_DESCRIPTORS)
    return min(max_connections, open_files_limit - reserved_count)
