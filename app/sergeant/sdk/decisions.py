"""One timed call of a `choose` function, whose every outcome is a value."""

import reprlib
import resource
import time
import traceback
from pathlib import Path

from msgspec import Struct

from sergeant.rules.actions import Action
from sergeant.sdk.inputs import InvalidActionError, parse_bot_action
from sergeant.sdk.players import ChooseFunction

_INTERNAL_PREFIXES = (str(Path(__file__).parent), "<frozen")
_format_value = reprlib.Repr(maxdict=8, maxlist=20, maxother=200, maxstring=200).repr


class MoveTimeout(BaseException):
    """Interrupts a call that has exceeded its timeout. It is no Exception, so that the bot doesn't catch it."""


class BotError(Struct, frozen=True):
    key: str
    """The same for each recurrence of one bug."""
    message: str
    """Completes a sentence that starts with the bot's name."""


class Decision(Struct, frozen=True, array_like=True):
    """Has either an `action`, which is well formed but may be illegal, or an `error`."""

    action: Action | None = None
    cpu_s: float = 0
    error: BotError | None = None


def call_choose(choose: ChooseFunction, table: object) -> Decision:
    """Return the decision of `choose` for `table`, with its CPU time. Raises whatever `choose` raises."""
    started_at = _read_cpu_time()
    value = choose(table)
    cpu_s = _read_cpu_time() - started_at
    try:
        return Decision(parse_bot_action(value), cpu_s)
    except InvalidActionError as error:
        return Decision(
            error=BotError(str(error), f"didn't return an action: it answered {_format_value(value)}. {error}")
        )


def describe_exception(error: BaseException) -> BotError:
    """Return the report of an exception from a bot's code, without the frames of the SDK and the import system."""
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(_INTERNAL_PREFIXES)]
    if isinstance(error, MoveTimeout):
        return BotError("timeout", f"was interrupted here:\n{''.join(trace.stack.format()).rstrip()}")
    location = f"{trace.stack[-1].filename}:{trace.stack[-1].lineno}" if trace.stack else ""
    return BotError(f"{trace.exc_type_str} {location}", f"raised an exception:\n{''.join(trace.format()).rstrip()}")


def _read_cpu_time() -> float:
    """Includes every thread, and the subprocesses that have been waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
