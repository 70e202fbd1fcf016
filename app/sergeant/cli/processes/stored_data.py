"""Access to a server's stored data from a command, whether or not the server is running."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
from redis.exceptions import RedisError

from sergeant.cli.processes.archive_database import apply_default_database_url
from sergeant.cli.processes.data_directory import lock_data_directory
from sergeant.cli.processes.options import apply_overrides
from sergeant.cli.processes.private_redis import is_redis_ready, reserve_socket_path, start_private_redis
from sergeant.cli.processes.supervisor import Supervisor
from sergeant.settings import Settings
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.documents import NewerFormatError
from sergeant.storage.sql.binding import ArchiveMismatchError
from sergeant.storage.sql.engine import ArchiveUnavailableError, get_database


@contextmanager
def open_stored_data(settings: Settings, *, must_exist: bool = True) -> Iterator[None]:
    """Point `sergeant.storage` at the stores that `sergeant serve` would use, starting its Redis if necessary.

    Storage errors inside the context are converted to ClickException.
    """
    redis_directory = Path(settings.data_dir).expanduser() / "redis"
    if must_exist and not settings.redis_url and not redis_directory.is_dir():
        raise click.ClickException(
            f"There is no data in {settings.data_dir}. Pass --data-dir, or set SERGEANT_REDIS_URL."
        )
    apply_default_database_url(settings)
    with ExitStack() as stack:
        if not settings.redis_url:
            url = f"unix://{(redis_directory / 'redis.sock').resolve()}"
            if not is_redis_ready(url):
                data_directory = stack.enter_context(lock_data_directory(settings.data_dir))
                socket_path, supervisor = stack.enter_context(reserve_socket_path(data_directory)), Supervisor()
                stack.callback(supervisor.__exit__, None)
                url = start_private_redis(supervisor, data_directory, socket_path, max_memory=None)
            apply_overrides(redis_url=url)
        stack.callback(get_database().close)
        try:
            yield
        except ArchiveUnavailableError as error:
            raise click.ClickException(f"Can't use the SQL database: {error.__cause__}") from None
        except (StorageUnavailableError, RedisError) as error:
            raise click.ClickException(f"Can't use Redis: {error.__cause__ or error}") from None
        except (NewerFormatError, ArchiveMismatchError) as error:
            raise click.ClickException(str(error)) from None
