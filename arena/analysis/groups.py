"""Groups rows by integer keys."""

import numpy as np
import pyarrow.compute as pc

from ..utils.arrow_arrays import convert_to_arrow, convert_to_numpy
from ..utils.paired_comparisons import FloatArray, IndexArray


def factorize_keys(keys: IndexArray) -> tuple[IndexArray, IndexArray]:
    """Return the index of each key among the distinct keys, and those keys in order of first occurrence."""
    encoded = pc.dictionary_encode(convert_to_arrow(keys))
    return convert_to_numpy(encoded.indices, np.int64), convert_to_numpy(encoded.dictionary, np.int64)


def combine_codes(major_codes: np.ndarray, minor_codes: np.ndarray) -> IndexArray:
    """Return keys that sort as the pairs of codes do."""
    keys: IndexArray = major_codes.astype(np.int64) << 32 | minor_codes
    return keys


def find_run_starts(*columns: np.ndarray) -> IndexArray:
    """Return the index of the first row, and of each that differs from the previous one in any column."""
    is_start = np.zeros(len(columns[0]), np.bool_)
    is_start[:1] = True
    for codes in columns:
        is_start[1:] |= codes[1:] != codes[:-1]
    return np.flatnonzero(is_start)


class Groups:
    """The groups of rows that are equal in each of some columns of codes, in ascending order of the codes.

    Attributes:
        ids: The group of each row.
        keys: For each column, the code of each group.
    """

    def __init__(self, *columns: np.ndarray) -> None:
        shape = [int(codes.max(initial=0)) + 1 for codes in columns]
        indices, keys = factorize_keys(np.ravel_multi_index(columns, shape))
        self.ids: IndexArray = keys.argsort().argsort()[indices]
        self.keys = np.unravel_index(np.sort(keys), shape)

    def __len__(self) -> int:
        return len(self.keys[0])

    def sum_values(self, values: np.ndarray | None) -> FloatArray:
        """Sum `values` by group. With None, count the rows."""
        return np.bincount(self.ids, values, len(self)).astype(np.float64, copy=False)

    def list_members(self) -> list[IndexArray]:
        """The row indices of each group."""
        return np.split(self.ids.argsort(kind="stable"), np.bincount(self.ids).cumsum())[:-1]
