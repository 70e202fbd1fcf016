"""The two operations that take most of a forward pass. Each adds up rows of a matrix, a vector at a time."""

import numpy as np
from numpy.typing import NDArray

from sergeant.ai.encoding import Rows
from sergeant.ai.vectors import (
    WIDTH,
    add_scaled,
    create_zeros,
    get_nonzero_bits,
    load_vector,
    rectify_vector,
    store_vector,
)
from sergeant.rules.cards import get_lowest_card as get_lowest_bit
from sergeant.simulation.compiled import kernel
from sergeant.simulation.state import Integers

type Floats = NDArray[np.float32]


def embed_rows(table: Floats, rows: Rows, bases: Floats, base_indexes: Integers) -> Floats:
    """Return, for each item of `rows`, the ReLU of its row of `bases` plus its rows of `table`."""
    _check_widths(table, bases, table.shape[1])
    out = np.empty((len(rows), table.shape[1]), np.float32)
    _sum_rows(table, rows, bases, base_indexes, out)
    return out


def multiply_sparse(inputs: Floats, matrix: Floats) -> Floats:
    """Return `inputs @ matrix`. Two thirds of a ReLU's outputs are 0, and skipping them is twice as fast as BLAS."""
    _check_widths(matrix, inputs, len(matrix))
    out = np.empty((len(inputs), matrix.shape[1]), np.float32)
    _sum_scaled_rows(inputs, matrix, out)
    return out


def _check_widths(weights: Floats, operand: Floats, expected_width: int) -> None:
    """Raise ValueError where a kernel, which doesn't check bounds, would read past `weights` or `operand`."""
    if operand.shape[1] != expected_width or expected_width % WIDTH or weights.shape[1] % WIDTH:
        raise ValueError(f"Shapes {weights.shape} and {operand.shape} must agree, in widths that {WIDTH} divides.")


@kernel
def _sum_scaled_rows(inputs: Floats, matrix: Floats, out: Floats) -> None:
    for index in range(len(inputs)):
        for column in range(0, out.shape[1], WIDTH):
            total = create_zeros()
            for start in range(0, len(matrix), WIDTH):
                bits = get_nonzero_bits(load_vector(inputs, index, start))
                while bits:
                    row = np.uint64(start + get_lowest_bit(bits))
                    total = add_scaled(total, load_vector(matrix, row, column), inputs[index, row])
                    bits &= bits - 1
            store_vector(out, index, column, total)


@kernel
def _sum_rows(table: Floats, rows: Rows, bases: Floats, base_indexes: Integers, out: Floats) -> None:
    for index in range(len(rows)):
        for column in range(0, out.shape[1], WIDTH):
            total = load_vector(bases, base_indexes[index], column)
            for row in rows[index]:
                total = add_scaled(total, load_vector(table, row, column), 1)
            store_vector(out, index, column, rectify_vector(total))
