"""A child process that can't outlive its parent."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

# Leaves a guard in the process group, then execs the program. The guard reads a pipe that only the parent
# holds open, so however the parent dies, SIGKILL included, the read ends and the guard kills the group.
_GUARD_SCRIPT = """
exec 3<&0 </dev/null
(trap '' HUP INT TERM; read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 &
exec "$@" 3<&-
"""


class Child:
    """A program and its descendants, as one process group. It can be restarted after it exits."""

    def __init__(self, name: str, command: Sequence[str], **popen_options: Any) -> None:
        self.name = name
        self.command = command
        self.popen_options = popen_options
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        assert self._process, f"{self.name} is not running"
        return self._process.pid

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        """Start the program, after killing any earlier instance."""
        self.kill()
        # In its own session it doesn't receive Ctrl-C, so the parent controls the shutdown order.
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD_SCRIPT, f"guard-{self.name}", *self.command],
            stdin=subprocess.PIPE,
            start_new_session=True,
            **self.popen_options,
        )

    def terminate(self) -> None:
        """Send SIGTERM to the program, which is responsible for its own children."""
        if self._process:
            self._process.terminate()

    def kill(self) -> int | None:
        """Send SIGKILL to the process group, and return the program's exit status, or None if it wasn't started."""
        process, self._process = self._process, None
        if process is None:
            return None
        # macOS answers EPERM for a group that holds only zombies.
        with process, suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        return process.returncode
