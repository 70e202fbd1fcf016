"""Restarts child processes until a stop is requested."""

import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import click

from sergeant.cli.processes.child import Child

_POLL_INTERVAL_S = 0.05
_STOP_GRACE_S = 10
_MAX_RESTART_DELAY_S = 10
_STABLE_AFTER_S = 10
_SLOW_START_S = 10


class _StopRequested(BaseException):
    pass


@dataclass
class _SupervisedChild:
    child: Child
    started_at: float
    restart_at: float | None = None
    delay_s: float = 0

    def restart_if_dead(self, now: float) -> None:
        """Restart the child if it has exited: at once, then with exponential backoff while it keeps exiting early."""
        if self.child.running:
            return
        if self.restart_at is None:
            if now - self.started_at > _STABLE_AFTER_S:
                self.delay_s = 0
            click.echo(f"{_reap_child(self.child)}. Restarting it.", err=True)
            self.restart_at = now + self.delay_s
            self.delay_s = min(self.delay_s * 2 + 0.25, _MAX_RESTART_DELAY_S)
        if now >= self.restart_at:
            self.child.start()
            self.started_at, self.restart_at = now, None


class Supervisor:
    """A context that SIGINT or SIGTERM exits without error. On exit it stops the stages in reverse order."""

    def __init__(self) -> None:
        self._stages: list[tuple[Child, ...]] = []
        self._stop_requested = False

    def __enter__(self) -> Self:
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(signal_number, self._request_stop)
        return self

    def __exit__(self, exception_type: type[BaseException] | None, *_: object) -> bool:
        for stage in reversed(self._stages):
            _stop_children(stage)
        return exception_type is _StopRequested

    def start(self, *children: Child) -> None:
        """Start a stage: children that may depend on those started earlier."""
        self._stages.append(children)
        for child in children:
            child.start()

    def wait_until(self, is_ready: Callable[[], bool], description: str) -> None:
        """Poll until `is_ready()`. Raises ClickException if a child exits, since restarting it would fail again."""
        warn_at = time.monotonic() + _SLOW_START_S
        while not is_ready():
            for child in self._list_children():
                if not child.running:
                    raise click.ClickException(f"{_reap_child(child)} while starting.")
            if time.monotonic() > warn_at:
                click.echo(f"Still waiting for {description}...", err=True)
                warn_at += 3 * _SLOW_START_S
            self._sleep()

    def supervise(self) -> None:
        """Restart every child that exits, until a stop is requested."""
        supervised_children = [_SupervisedChild(child, time.monotonic()) for child in self._list_children()]
        while True:
            self._sleep()
            for supervised_child in supervised_children:
                supervised_child.restart_if_dead(time.monotonic())

    def _list_children(self) -> list[Child]:
        return [child for stage in self._stages for child in stage]

    def _request_stop(self, *_: object) -> None:
        self._stop_requested = True

    def _sleep(self) -> None:
        time.sleep(_POLL_INTERVAL_S)
        if self._stop_requested:
            raise _StopRequested


def _stop_children(children: tuple[Child, ...]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + _STOP_GRACE_S
    while any(child.running for child in children) and time.monotonic() < deadline:
        time.sleep(_POLL_INTERVAL_S)
    for child in children:
        child.kill()


def _reap_child(child: Child) -> str:
    """Kill the rest of an exited child's process group, and return a description of its exit status."""
    status = child.kill() or 0
    outcome = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    return f"The {child.name} process {outcome}"
