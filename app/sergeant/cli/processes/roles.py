"""The command line of each role: the web server, the scheduler and the workers."""

import resource
import socket
import sys
from contextlib import suppress
from pathlib import Path

import click

import sergeant
from sergeant.cli.processes.child import Child
from sergeant.runtime import heartbeats
from sergeant.settings import Settings

WORKER_ROLES = heartbeats.WORKER_ROLES

# gunicorn and Celery prepend the working directory to the import path, where a user's modules could shadow ours.
# So they run in the directory that holds our packages.
PACKAGES_DIRECTORY = Path(sergeant.__file__).parent.parent

_LISTEN_BACKLOG = 2048


def open_listener(settings: Settings) -> socket.socket:
    """Return the listening socket for gunicorn. Raises ClickException if the address can't be bound.

    The parent owns it, so that a port conflict fails before any child starts, and a restart refuses no connection.
    """
    host = settings.host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, settings.port))
        listener.listen(_LISTEN_BACKLOG)
    except OSError as error:
        listener.close()
        raise click.ClickException(
            f"Can't listen on {settings.host} port {settings.port}: {error.strerror}. Pass another --port or --host."
        ) from None
    listener.set_inheritable(True)
    return listener


def get_listener_url(listener: socket.socket) -> str:
    """Return the URL at which this machine reaches `listener`."""
    return format_local_url(*listener.getsockname()[:2])


def format_local_url(host: str, port: int) -> str:
    """Return the URL at which this machine reaches a server bound to `host` and `port`."""
    host = host.strip("[]")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def build_web_command(settings: Settings, listener: socket.socket) -> list[str]:
    """Return gunicorn's command line, bound to `listener`."""
    return [
        *(sys.executable, "-P", "-m", "gunicorn"),
        "--config=python:sergeant.server.gunicorn_config",
        f"--bind=fd://{listener.fileno()}",
        f"--workers={settings.web_workers}",
        "--no-control-socket",
        "sergeant.server:create_app()",
    ]


def create_web_child(settings: Settings, listener: socket.socket) -> Child:
    """Return the web server's process, not yet started."""
    return Child("web", build_web_command(settings, listener), cwd=PACKAGES_DIRECTORY, pass_fds=[listener.fileno()])


def build_worker_command(role: str) -> list[str]:
    """Return the command line of `role`, one of `WORKER_ROLES`."""
    return [sys.executable, "-P", "-m", "sergeant_workers", role]


def create_worker_child(role: str) -> Child:
    """Return the process of `role`, not yet started."""
    return Child(role, build_worker_command(role), cwd=PACKAGES_DIRECTORY)


def raise_open_files_limit() -> None:
    """Raise the soft RLIMIT_NOFILE, which children inherit, since each open stream takes a file descriptor."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports an infinite hard limit, and may still refuse more than 10,240.
    for target_limit in (10_240, 65_536):
        if soft != resource.RLIM_INFINITY and soft < target_limit:
            with suppress(ValueError, OSError):
                limit = target_limit if hard == resource.RLIM_INFINITY else min(target_limit, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
