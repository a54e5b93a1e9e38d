"""Converts arrays to and from Arrow. `pa.array`, `pa.scalar` and `to_numpy` would import pandas."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def convert_to_arrow(values: NDArray[np.generic], is_valid: NDArray[np.bool_] | None = None) -> pa.Array:
    """Copy numbers or booleans, with a null where `is_valid` is false."""
    if values.dtype == np.bool_:
        data = _pack_bits(values)
    else:  # The huge pages of Arrow's memory pool cost far fewer page faults than NumPy's memory.
        data = pa.allocate_buffer(values.nbytes)
        np.frombuffer(data, values.dtype)[:] = values
    buffers = [None if is_valid is None else _pack_bits(is_valid), data]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def convert_strings_to_arrow(strings: Iterable[str]) -> pa.Array:
    encoded = [string.encode() for string in strings]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def convert_to_numpy[Number: np.number](
    values: pa.Array | pa.ChunkedArray, dtype: type[Number], null_value: float = 0
) -> NDArray[Number]:
    """Cast `values` to `dtype`, with `null_value` for each null. The result is read-only."""
    array = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    if array.type != (arrow_type := pa.from_numpy_dtype(dtype)):
        array = array.cast(arrow_type, safe=False)
    if array.null_count:
        array = pc.coalesce(array, convert_to_arrow(np.array([null_value], dtype))[0])
    return np.from_dlpack(array).view(dtype)


def _pack_bits(flags: NDArray[np.generic]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags.view(np.bool_), bitorder="little"))
