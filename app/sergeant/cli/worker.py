"""`sergeant worker`: the workers alone."""

import click

from sergeant.cli.processes import archive_database, external_redis
from sergeant.cli.processes.options import apply_overrides, require_redis_url
from sergeant.cli.processes.roles import WORKER_ROLES, create_worker_child
from sergeant.cli.processes.supervisor import Supervisor


@click.command()
@click.option("--only", type=click.Choice(WORKER_ROLES), multiple=True, help="Run just this part. May be repeated.")
def command(only: tuple[str, ...]) -> None:
    """Run only the workers, on SERGEANT_REDIS_URL and SERGEANT_DATABASE_URL."""
    settings = apply_overrides()
    require_redis_url(settings)
    archive_database.require_database_url(settings)
    external_redis.check_redis()
    archive_database.prepare_database()
    with Supervisor() as supervisor:
        supervisor.start(*(create_worker_child(role) for role in WORKER_ROLES if role in only or not only))
        supervisor.supervise()
