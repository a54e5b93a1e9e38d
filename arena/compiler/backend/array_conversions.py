"""Converts between sequences and NumPy arrays."""
# mypy: disable-error-code="no-untyped-def, no-untyped-call"

import numpy as np
from numba import types
from numba.np.numpy_support import as_dtype

from .decorators import overload, overload_method
from .sequence_methods import collect_items
from .sequence_types import SequenceType, get_python_type
from .sequences import new_list


@overload(np.array)
@overload(np.asarray)
def _make_array(items, dtype=None):
    if not isinstance(items.dtype if isinstance(items, types.UniTuple) else items, SequenceType):
        return None
    is_nested = bool(get_python_type(items.dtype))
    item_type = items.dtype.dtype if is_nested else items.dtype
    if not isinstance(item_type, types.Number | types.Boolean):
        return None
    if isinstance(dtype, types.DTypeSpec):
        item_type = dtype.dtype
    elif isinstance(dtype, types.Function):
        item_type = {int: types.int64, float: types.float64, bool: types.boolean}[dtype.typing_key]
    array_dtype = as_dtype(item_type).type

    def make_vector(items, dtype=None):
        array = np.empty(len(items), array_dtype)
        for index, item in enumerate(items):
            array[index] = item
        return array

    def make_matrix(items, dtype=None):
        array = np.empty((len(items), len(items[0])), array_dtype)
        for row_index, row in enumerate(items):
            if len(row) != array.shape[1]:
                raise ValueError("the rows of an array must have one length")
            for index, item in enumerate(row):
                array[row_index, index] = item
        return array

    return make_matrix if is_nested else make_vector


@overload_method(types.Array, "tolist")
def _convert_to_list(array):
    def convert_vector(array):
        return collect_items(array)

    def convert_rows(array):
        rows = new_list()
        for row in array:
            rows.append(row.tolist())
        return rows

    return convert_vector if array.ndim == 1 else convert_rows
