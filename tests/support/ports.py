"""TCP ports for test servers, unique across all test processes on this machine."""

import random
import socket
from contextlib import ExitStack, suppress

# Below the ephemeral ranges of Linux and macOS, so that no outgoing connection takes a stopped server's port.
_PORTS = range(10_000, 20_000)
_MAX_ATTEMPTS = 1000

_process_reservations = ExitStack()


def reserve_port(reservations=_process_reservations):
    """Reserve a free loopback TCP port until the `reservations` ExitStack closes, or else until this process exits.

    The lock is a UDP socket with the same port number: it leaves TCP free, and the kernel releases it after a crash.
    """
    # Not the module's generator, which Hypothesis seeds identically in every process.
    for port in random.SystemRandom().sample(_PORTS, _MAX_ATTEMPTS):
        with suppress(OSError), ExitStack() as attempt:
            attempt.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
            reservations.push(attempt.pop_all())
            return port
    raise RuntimeError(f"Found no free port in {_PORTS} after {_MAX_ATTEMPTS} attempts")
