"""A bot in a process of its own, so that its modules, output, crashes and endless calls affect nothing else."""

import logging
import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from math import inf

import msgspec

from sergeant.sdk import player_host
from sergeant.sdk.api_types import Table
from sergeant.sdk.decisions import BotError, Decision
from sergeant.sdk.players import PlayerError, parse_player_name

log = logging.getLogger(__name__)

DEFAULT_MOVE_TIMEOUT_S = 60.0

_WARNING_DELAY_S = 10.0
_INTERRUPT_TIMEOUT_S = 1.0
_EXIT_TIMEOUT_S = 10.0
_LIVENESS_INTERVAL_S = 1.0
_STDERR_DESCRIPTOR = 2
_decode_decision = msgspec.json.Decoder(Decision).decode


class PlayerProcess:
    """Runs the player `name` in `player_host`, and starts that again for the next request if it ends.

    With a `seed`, the bot's string hashes and random generators repeat from run to run.
    """

    def __init__(self, name: str, *, seed: str | None = None, redirect_stdout: bool = True) -> None:
        """Start loading the player. Raises PlayerError if `name` is invalid."""
        parse_player_name(name)
        self.name = name
        self._seed = seed
        self._redirect_stdout = redirect_stdout
        self._process: subprocess.Popen[bytes] | None = None
        self._warned_states: set[str] = set()
        self._start_process()

    def wait_until_loaded(self) -> None:
        """Wait for the player's file to be imported. Raises PlayerError if that fails."""
        if self._is_loading and (decision := self._receive_decision(inf)) and decision.error:
            raise PlayerError(f"{self.name} {decision.error.message}")

    def seed_generators(self, seed: str) -> None:
        """Seed the loaded player's random generators."""
        self._send_line(seed)

    def request_decision(self, table: Table, timeout_s: float) -> Decision:
        """Return the player's decision for `table`, or an error if it has none within `timeout_s`."""
        self.start_call(table)
        return self.poll_call(timeout_s) or self.interrupt_call()

    def start_call(self, table: Table) -> None:
        """Ask for a decision. Until `poll_call` or `interrupt_call` has returned one, no other call may start."""
        if self._process is None:
            self._start_process()
        self._started_at = time.monotonic()
        self._unsent_table = table if self._is_loading else None
        if not self._is_loading:
            self._send_line(table)

    def poll_call(self, timeout_s: float) -> Decision | None:
        """Return the decision of the call in progress, or None if it isn't ready within `timeout_s`."""
        if self._unsent_table is not None:
            loaded = self._receive_decision(timeout_s)
            if loaded is None or loaded.error:
                return loaded
            self._send_line(self._unsent_table)
            self._unsent_table = None
        return self._receive_decision(timeout_s)

    def interrupt_call(self) -> Decision:
        """End the call in progress, and return its error, or its decision if that arrives first.

        The process is killed only if it ignores the interruption, so a bot normally keeps its state.
        """
        summary = f"exceeded its timeout after {time.monotonic() - self._started_at:.1f} s"
        if self._unsent_table is not None:
            return Decision(error=BotError("reload", f"{summary}, while it was loading again."))
        assert self._process is not None
        self._process.send_signal(player_host.TIMEOUT_SIGNAL)
        decision = self._receive_decision(_INTERRUPT_TIMEOUT_S)
        if decision is None:
            self._kill_process()
            return Decision(error=BotError("kill", f"{summary}, couldn't be interrupted, and was killed."))
        if decision.error:
            return Decision(error=BotError(decision.error.key, f"{summary}, and {decision.error.message}"))
        return decision

    def close(self) -> None:
        """End the process and its subprocesses. An idle bot first gets time to run its `atexit` functions."""
        if self._process is not None and not self._is_busy:
            self._socket.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_EXIT_TIMEOUT_S)
        self._kill_process()

    def _start_process(self) -> None:
        self._socket, child_socket = socket.socketpair()
        # A debugger in the bot can read the terminal only from the foreground process group.
        self._has_own_group = not os.isatty(0)
        with child_socket:
            arguments = [str(child_socket.fileno()), self.name, *([] if self._seed is None else [self._seed])]
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", player_host.__name__, *arguments],
                stdout=_STDERR_DESCRIPTOR if self._redirect_stdout else None,
                env=None if self._seed is None else os.environ | {"PYTHONHASHSEED": "0"},
                pass_fds=[child_socket.fileno()],
                process_group=0 if self._has_own_group else None,
            )
        self._poller = select.poll()
        self._poller.register(self._socket, select.POLLIN)
        self._buffer = b""
        self._is_loading = self._is_busy = True
        self._started_at = time.monotonic()

    def _kill_process(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            self._socket.close()
            if self._has_own_group:
                # macOS answers EPERM for a group that holds only zombies.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()

    def _send_line(self, request: Table | str) -> None:
        self._is_busy = not isinstance(request, str)
        # `_receive_decision` reports a process that has ended.
        with suppress(ConnectionError):
            self._socket.sendall(msgspec.json.encode(request) + b"\n")

    def _receive_decision(self, timeout_s: float) -> Decision | None:
        assert self._process is not None
        deadline = time.monotonic() + timeout_s
        while not self._buffer.endswith(b"\n"):
            if self._poller.poll(1000 * max(0, min(deadline - time.monotonic(), _LIVENESS_INTERVAL_S))):
                with suppress(ConnectionError):
                    if chunk := self._socket.recv(2**16):
                        self._buffer += chunk
                        continue
                return self._report_exit()
            # A forked child of the bot may hold the socket open after the bot has ended.
            if self._process.poll() is not None and not self._poller.poll(0):
                return self._report_exit()
            self._warn_if_slow()
            if time.monotonic() >= deadline:
                return None
        decision, self._buffer = _decode_decision(self._buffer), b""
        was_loading, self._is_loading, self._is_busy = self._is_loading, False, False
        if was_loading and decision.error:
            self._kill_process()
        return decision

    def _report_exit(self) -> Decision:
        process = self._process
        assert process is not None
        with suppress(subprocess.TimeoutExpired):
            process.wait(_INTERRUPT_TIMEOUT_S)
        self._kill_process()
        status = process.returncode
        cause = f"exit status {status}" if status >= 0 else f"signal {-status} ({signal.strsignal(-status)})"
        return Decision(error=BotError(cause, f"ended its process, with {cause}."))

    def _warn_if_slow(self) -> None:
        state = "loading" if self._is_loading else "in one call"
        if time.monotonic() - self._started_at > _WARNING_DELAY_S and state not in self._warned_states:
            self._warned_states.add(state)
            log.warning("%s has been %s for %d s.", self.name, state, _WARNING_DELAY_S)
