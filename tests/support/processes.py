"""Processes that tests start. None outlives pytest, even if pytest is killed."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from sergeant.cli.processes.child import Child
from sergeant.settings import PREFIX, get_variable_name
from tests.support.waiting import DEFAULT_TIMEOUT_S, wait_until

ROOT = Path(__file__).parents[2]
SERGEANT = [sys.executable, "-P", "-m", "sergeant.cli"]


def build_environment(**settings):
    """Return this process's environment with only `settings` set: `port=1` becomes SERGEANT_PORT=1."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
    return inherited | {get_variable_name(name): str(value) for name, value in settings.items()}


def run_sergeant(*arguments, cwd=None, **settings):
    """Run a `sergeant` command to its end, and return the CompletedProcess with its output as text."""
    return subprocess.run(
        [*SERGEANT, *map(str, arguments)],
        cwd=cwd,
        env=build_environment(**settings),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=3 * DEFAULT_TIMEOUT_S,
    )


class Process(Child):
    """A process group that appends its output to `log_path`. It also has `start()`, `kill()`, `pid` and `running`."""

    def __init__(self, name, command, log_path, **popen_options):
        super().__init__(name, [str(argument) for argument in command], stderr=subprocess.STDOUT, **popen_options)
        self.log_path = log_path

    def start(self):
        with self.log_path.open("ab") as self.popen_options["stdout"]:
            super().start()

    def stop(self, signal_number=signal.SIGTERM):
        """Signal the program, wait for it to end, and return its exit status."""
        os.kill(self.pid, signal_number)
        return self.wait()

    def wait(self):
        wait_until(lambda: not self.running, f"{self.name} to exit")
        return self.kill()

    def pause(self):
        os.killpg(self.pid, signal.SIGSTOP)

    def resume(self):
        os.killpg(self.pid, signal.SIGCONT)

    def list_children(self):
        """Return the command line of each direct child, by pid."""
        listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
        rows = [line.split(maxsplit=2) for line in listing.splitlines()]
        return {int(pid): args for pid, ppid, args in rows if int(ppid) == self.pid and "guard-" not in args}
