"""The program that runs one bot: `python -m sergeant.sdk.player_host SOCKET_FD NAME [SEED]`.

It writes a Decision with no action once the bot has loaded. It then reads lines, and answers each Table with a
Decision. A line that is a JSON string is a seed, and has no answer.
"""

import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from sergeant.sdk import seeding
from sergeant.sdk.decisions import BotError, Decision, MoveTimeout, call_choose, describe_exception
from sergeant.sdk.game_state import compile_kernels
from sergeant.sdk.players import ChooseFunction, PlayerError, load_player, parse_player_name

TIMEOUT_SIGNAL = signal.SIGUSR2

_is_interruptible = False


def run_host(connection: socket.socket, name: str, seed: str | None) -> None:
    """Load the player `name`, and answer the requests on `connection` until it closes."""
    pid = os.getpid()

    def send_decision(decision: Decision) -> None:
        if os.getpid() != pid:
            # The bot forked, and its child returned too.
            os._exit(0)
        connection.sendall(msgspec.json.encode(decision) + b"\n")

    if seed is not None:
        seeding.replace_entropy_source()
        seeding.seed_generators(seed)
    try:
        choose = _load_bot(name)
    except BaseException as error:
        message = str(error) if isinstance(error, PlayerError) else describe_exception(error).message
        send_decision(Decision(error=BotError("load", f"failed to load: {message}")))
        return
    send_decision(Decision())
    for line in connection.makefile("rb"):
        request = msgspec.json.decode(line)
        if isinstance(request, str):
            seeding.seed_generators(request)
        else:
            send_decision(_call_interruptibly(choose, request))


def _load_bot(name: str) -> ChooseFunction:
    """Also compiles the kernels of GameState if the bot's source names it, so that no turn's clock pays for that."""
    sys.argv, old_names = [name], set(sys.modules)
    choose = load_player(name)
    if file := parse_player_name(name).file:
        directory = file.resolve().parent
        paths = [getattr(sys.modules[module], "__file__", None) or "" for module in set(sys.modules) - old_names]
        if any(Path(path).parent == directory and b"GameState" in Path(path).read_bytes() for path in paths):
            compile_kernels()
    return choose


def _call_interruptibly(choose: ChooseFunction, table: object) -> Decision:
    global _is_interruptible
    try:
        try:
            _is_interruptible = True
            return call_choose(choose, table)
        finally:
            _is_interruptible = False
    except BaseException as error:
        return Decision(error=describe_exception(error))


def _raise_timeout(*_arguments: object) -> None:
    if _is_interruptible:
        raise MoveTimeout


def _exit_with_parent(parent_pid: int) -> None:
    """A bot in an endless call would never read the end of the connection."""
    while os.getppid() == parent_pid:
        time.sleep(1)
    if os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def main() -> None:
    descriptor, name, *seed = sys.argv[1:]
    # Ctrl-C is for the parent. Unlike SIG_IGN, a handler isn't inherited by the bot's subprocesses.
    signal.signal(signal.SIGINT, lambda *_arguments: None)
    signal.signal(TIMEOUT_SIGNAL, _raise_timeout)
    threading.Thread(target=_exit_with_parent, args=(os.getppid(),), daemon=True).start()
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    with socket.socket(fileno=int(descriptor)) as connection, suppress(ConnectionError):
        connection.set_inheritable(False)
        run_host(connection, name, seed[0] if seed else None)


if __name__ == "__main__":
    main()
