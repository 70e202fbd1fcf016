"""A vector of WIDTH floats for kernels, which stays in registers. Numba can't keep an array's running sum there.

`array` is always a C-contiguous float32 matrix, and the vector is `array[row, column : column + WIDTH]`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

WIDTH = 64
_LLVM_TYPE = ir.VectorType(ir.FloatType(), WIDTH)
_ZEROS = ir.Constant(_LLVM_TYPE, None)


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("Vector")
extending.register_model(_VectorType)(partial(extending.models.PrimitiveModel, be_type=_LLVM_TYPE))

_intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic
"""Callers omit the `typing_context`, which Numba's own annotation doesn't allow for."""


@_intrinsic
def create_zeros(typing_context: Any) -> Any:
    return _VECTOR(), lambda *_: _ZEROS


@_intrinsic
def load_vector(typing_context: Any, array: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_get_pointer(context, builder, array, args), align=4, typ=_LLVM_TYPE)

    return _VECTOR(array, types.intp, types.intp), emit


@_intrinsic
def store_vector(typing_context: Any, array: Any, row: Any, column: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _get_pointer(context, builder, array, args), align=4)

    return types.void(array, types.intp, types.intp, _VECTOR), emit


@_intrinsic
def add_scaled(typing_context: Any, total: Any, vector: Any, scale: Any) -> Any:
    """Return `total + scale * vector`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_ZEROS, args[2], ir.IntType(32)(0))
        scales = builder.shuffle_vector(first, _ZEROS, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None))
        return builder.fadd(args[0], builder.fmul(args[1], scales, flags=["contract"]), flags=["contract"])

    return _VECTOR(_VECTOR, _VECTOR, types.float32), emit


@_intrinsic
def rectify_vector(typing_context: Any, vector: Any) -> Any:
    """Return the ReLU of `vector`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", args[0], _ZEROS), args[0], _ZEROS)

    return _VECTOR(_VECTOR), emit


@_intrinsic
def get_nonzero_bits(typing_context: Any, vector: Any) -> Any:
    """Return an integer with a bit for each item of `vector` that isn't 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(builder.fcmp_unordered("!=", args[0], _ZEROS), ir.IntType(WIDTH))

    return types.int64(_VECTOR), emit


def _get_pointer(context: Any, builder: Any, array_type: Any, args: Any) -> Any:
    if array_type != types.Array(types.float32, 2, "C"):
        raise TypeError(f"A vector needs a C-contiguous float32 matrix, not {array_type}.")
    array = context.make_array(array_type)(context, builder, args[0])
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, args[1:3])  # type: ignore[no-untyped-call]
    return builder.bitcast(pointer, _LLVM_TYPE.as_pointer())
