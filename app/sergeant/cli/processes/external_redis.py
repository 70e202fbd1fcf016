"""Start-up checks of the Redis at SERGEANT_REDIS_URL."""

import click
from redis.exceptions import BusyLoadingError, RedisError

from sergeant.storage.redis import requirements
from sergeant.storage.redis.database import StorageUnavailableError


def is_loaded() -> bool:
    """Return whether Redis has loaded its data. Raises ClickException if it is unreachable or unsuitable."""
    cause = check_redis()
    if cause and not isinstance(cause, BusyLoadingError):
        raise click.ClickException(f"Can't reach the Redis at SERGEANT_REDIS_URL: {cause}")
    return cause is None


def check_redis() -> BaseException | None:
    """Raise ClickException if Redis is unsuitable. Return the error that prevents checking it now, or None."""
    try:
        requirements.require_suitable_redis()
    except requirements.UnsuitableRedisError as error:
        raise click.ClickException(str(error)) from None
    except (StorageUnavailableError, RedisError) as error:
        return error.__cause__ or error
    return None
