"""Start-up checks that Redis can keep the service's guarantees."""

from redis.exceptions import NoPermissionError, ResponseError

from sergeant.settings import get_settings
from sergeant.storage.redis import database, servers
from sergeant.storage.redis.database import Script, StorageUnavailableError
from sergeant.storage.redis.info import parse_info
from sergeant.storage.redis.shards import SHARDS

MIN_MAJOR_VERSION = 7

_permissions_script = Script("permissions", "check_permissions")


class UnsuitableRedisError(Exception):
    """The Redis at SERGEANT_REDIS_URL can't be used as it is configured. The message is one line."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The Redis at SERGEANT_REDIS_URL {reason}")


def require_suitable_redis() -> None:
    """Raise UnsuitableRedisError if Redis is too old, denies a command or isn't durable.

    Raises StorageUnavailableError if it can't be checked now.
    """
    try:
        info = parse_info(database.execute_command((0, ("INFO", "server"))))
        if int(info["redis_version"].partition(".")[0]) < MIN_MAJOR_VERSION:
            raise UnsuitableRedisError(f"is older than {MIN_MAJOR_VERSION}.0.")
        suffix = database.get_topology().channel_suffix
        database.execute_commands([_permissions_script(shard, suffix) for shard in SHARDS])
    except (StorageUnavailableError, NoPermissionError) as error:
        cause = error.__cause__ or error
        if isinstance(cause, ResponseError) and cause.status_code in ("DENIED", "NOPERM"):
            raise UnsuitableRedisError(
                f"denies access: {str(cause).removeprefix('DENIED ')} Grant it with `ACL SETUSER name ~* &* +@all`."
            ) from None
        raise
    if get_settings().allow_non_durable_redis:
        return
    for primary in servers.describe_primaries():
        if not primary.durable:
            raise UnsuitableRedisError(
                f"could lose matches and tokens in a crash: {primary.durability_problem}. "
                "Fix that, or accept the risk with SERGEANT_ALLOW_NON_DURABLE_REDIS=true."
            )
