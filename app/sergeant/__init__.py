"""Sergeant: an open server for the card game 3-5-8, and the SDK for its bots.

Each name is imported on first use, since every server process and command imports this package too.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sergeant import rl as rl
    from sergeant.errors import IllegalActionError as IllegalActionError
    from sergeant.errors import ValidationError as ValidationError
    from sergeant.sdk.api_types import Action as Action
    from sergeant.sdk.api_types import Challenge as Challenge
    from sergeant.sdk.api_types import Record as Record
    from sergeant.sdk.api_types import Table as Table
    from sergeant.sdk.api_types import Turns as Turns
    from sergeant.sdk.client import Client as Client
    from sergeant.sdk.connection import ServerError as ServerError
    from sergeant.sdk.game_state import GameState as GameState
    from sergeant.sdk.records import InvalidRecordError as InvalidRecordError
    from sergeant.sdk.records import read_records as read_records
    from sergeant.sdk.records import replay_record as replay_record

_MODULES = {
    "Action": "sdk.api_types",
    "Challenge": "sdk.api_types",
    "Record": "sdk.api_types",
    "Table": "sdk.api_types",
    "Turns": "sdk.api_types",
    "Client": "sdk.client",
    "ServerError": "sdk.connection",
    "GameState": "sdk.game_state",
    "InvalidRecordError": "sdk.records",
    "read_records": "sdk.records",
    "replay_record": "sdk.records",
    "IllegalActionError": "errors",
    "ValidationError": "errors",
}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name == "rl":
            return import_module(f"{__name__}.rl")
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
