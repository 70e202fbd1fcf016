"""`sergeant serve`: the whole server, from one command."""

from contextlib import ExitStack, closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

import click

from sergeant.cli.processes import archive_database, external_redis, roles
from sergeant.cli.processes.data_directory import lock_data_directory
from sergeant.cli.processes.options import apply_overrides, data_dir_option, host_option, port_option
from sergeant.cli.processes.private_redis import reserve_socket_path, start_private_redis
from sergeant.cli.processes.supervisor import Supervisor


@click.command()
@host_option
@port_option
@data_dir_option
def command(host: str | None, port: int | None, data_dir: str | None) -> None:
    """Run the whole server: Redis, the web server and the workers.

    With SERGEANT_REDIS_URL set, it uses that Redis and starts none. Ctrl-C stops everything.
    """
    settings = archive_database.apply_default_database_url(apply_overrides(host=host, port=port, data_dir=data_dir))
    roles.raise_open_files_limit()
    with ExitStack() as stack:
        data_directory = stack.enter_context(lock_data_directory(settings.data_dir))
        listener = stack.enter_context(roles.open_listener(settings))
        apply_overrides(
            data_dir=data_directory.path, admin_token=settings.admin_token or data_directory.load_admin_token()
        )
        socket_path = None if settings.redis_url else stack.enter_context(reserve_socket_path(data_directory))

        supervisor = stack.enter_context(Supervisor())
        if socket_path:
            apply_overrides(
                redis_url=start_private_redis(supervisor, data_directory, socket_path, settings.redis_max_memory)
            )
        else:
            supervisor.wait_until(external_redis.is_loaded, "Redis to load its data")
        archive_database.prepare_database()
        supervisor.start(
            roles.create_web_child(settings, listener), *map(roles.create_worker_child, roles.WORKER_ROLES)
        )
        url = roles.get_listener_url(listener)
        supervisor.wait_until(lambda: _is_ready(url), f"{url}/readyz")
        click.echo(f"Sergeant is ready at {url}")
        supervisor.supervise()


def _is_ready(url: str) -> bool:
    try:
        with closing(HTTPConnection(urlsplit(url).netloc, timeout=1)) as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == HTTPStatus.OK
    except OSError, HTTPException:
        return False
