"""Numba set-up: the two decorators, the cache directory, and the rules' own functions made callable from kernels."""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, cast

import numba
import platformdirs
from llvmlite import ir
from numba.extending import intrinsic, overload, register_jitable

from sergeant.rules import cards, formulas

# Without the runtime (NRT) a kernel can't allocate, and so needs no reference counting.
_OPTIONS: Any = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile `function`, on its first call, for use from Python. It can't allocate arrays or check their bounds.

    The machine code is cached on disk until a file in this package, in the rules' integer functions or in the
    directory of `function` changes.
    """
    directory = _create_cache_directory(Path(inspect.getfile(function)).parent)
    default_directory, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(directory)  # type: ignore[attr-defined]
    try:
        return cast(F, numba.njit(cache=directory is not None, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = default_directory  # type: ignore[attr-defined]


def jitable[F: Callable[..., Any]](function: F) -> F:
    """Let kernels call `function`, which remains plain Python for other callers."""
    return register_jitable(**_OPTIONS)(function)


def register_module(module: ModuleType) -> None:
    """Apply `jitable` to every function that `module` defines, so that the module itself needn't import Numba."""
    for function in vars(module).values():
        if inspect.isfunction(function) and function.__module__ == module.__name__ and function not in _INSTRUCTIONS:
            jitable(function)


@cache
def _create_cache_directory(source_directory: Path) -> Path | None:
    """Numba notices a change only in a kernel's own file, so each version of the sources gets its own directory."""
    sources = {Path(cards.__file__), Path(formulas.__file__), *Path(__file__).parent.glob("*.py")}
    sources.update(source_directory.glob("*.py"))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sorted(sources))).hexdigest()[:16]
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("sergeant")
    directory = Path(root, f"kernels-{digest}")
    try:
        directory.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=directory).close()
    except OSError:
        return None
    return directory


def _overload_with_instruction(function: Callable[[int], int], emit: Callable[[Any, Any], Any]) -> None:
    def define_instruction(typing_context: Any, bits: Any) -> Any:
        return numba.int64(numba.int64), lambda context, builder, signature, args: emit(builder, args[0])

    instruction: Any = intrinsic(define_instruction)
    overload(function, jit_options=_OPTIONS, strict=False, inline="always")(lambda bits: lambda bits: instruction(bits))


_DEFINED_AT_ZERO = ir.IntType(1)(0)
_INSTRUCTIONS: dict[Callable[[int], int], Callable[[Any, Any], Any]] = {
    cards.count_cards: lambda builder, bits: builder.ctpop(bits),
    cards.get_lowest_card: lambda builder, bits: builder.cttz(bits, _DEFINED_AT_ZERO),
    cards.get_highest_card: lambda builder, bits: builder.sub(bits.type(63), builder.ctlz(bits, _DEFINED_AT_ZERO)),
}
"""Numba lacks `int.bit_count` and `int.bit_length`."""

for _function, _emit in _INSTRUCTIONS.items():
    _overload_with_instruction(_function, _emit)
register_module(cards)
register_module(formulas)
