import re

import numpy as np
import pytest

from sergeant.ai.layers import embed_rows, multiply_sparse


@pytest.mark.parametrize(("input_width", "output_width"), [(64, 64), (192, 128), (128, 64)])
@pytest.mark.parametrize("density", [0, 0.3, 1])
def test_a_sparse_product_equals_the_dense_one(input_width, output_width, density):
    rng = np.random.default_rng(0)
    inputs = rng.standard_normal((7, input_width), np.float32) * (rng.random((7, input_width)) < density)
    matrix = rng.standard_normal((input_width, output_width), np.float32)
    assert multiply_sparse(inputs, matrix) == pytest.approx(inputs @ matrix, abs=1e-4)


def test_an_embedding_is_the_relu_of_its_base_plus_its_rows():
    rng = np.random.default_rng(0)
    table, bases = rng.standard_normal((50, 128), np.float32), rng.standard_normal((3, 128), np.float32)
    rows, base_indexes = rng.integers(50, size=(9, 5), dtype=np.int32), rng.integers(3, size=9)
    expected = np.maximum(bases[base_indexes] + table[rows].sum(axis=1), 0)
    assert embed_rows(table, rows, bases, base_indexes) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("input_width", "shape"), [(64, (64, 100)), (64, (128, 64)), (100, (100, 64))])
def test_a_shape_that_would_be_read_out_of_bounds_is_refused(input_width, shape):
    with pytest.raises(ValueError, match=re.escape(str(shape))):
        multiply_sparse(np.zeros((1, input_width), np.float32), np.zeros(shape, np.float32))
