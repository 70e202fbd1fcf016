"""Encodes small integer features as row indexes into a network's embedding table."""

import math

import numpy as np
from numpy.typing import NDArray

type Features = NDArray[np.void]
type Rows = NDArray[np.int32]


class Encoding:
    """Each of `crosses` names some features, and has one row for every combination of their values.

    `sizes` has the number of values of each feature. A larger value is clamped.
    """

    def __init__(self, sizes: dict[str, int], crosses: list[str]) -> None:
        self.dtype = np.dtype([(name, "f4") for name in sizes])
        self._max_values = np.array(list(sizes.values()), np.float32) - 1
        self._strides = np.zeros((len(sizes), len(crosses)), np.float32)
        self._offsets = np.zeros(len(crosses), np.float32)
        self.row_count = 0
        for column, cross in enumerate(crosses):
            names = cross.split()
            for index, name in enumerate(names):
                self._strides[list(sizes).index(name), column] = math.prod(sizes[other] for other in names[:index])
            self._offsets[column] = self.row_count
            self.row_count += math.prod(sizes[name] for name in names)

    def create_features(self, count: int) -> Features:
        """Return `count` records in which every feature is 0."""
        return np.zeros(count, self.dtype)

    def compute_rows(self, features: Features) -> Rows:
        """Return the row index of each cross, for each record of `features`."""
        values = features.view(np.float32).reshape(len(features), len(self._max_values))
        rows: Rows = (np.minimum(values, self._max_values) @ self._strides + self._offsets).astype(np.int32)
        return rows
