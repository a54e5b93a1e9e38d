"""The compiler's public interface. It imports Numba only when a kernel has to be compiled."""

import math
import mmap
import os
from collections.abc import Callable
from functools import cache, partial
from typing import overload

import numpy as np

from ..core.buffer import Buffer
from ..utils.stopwatch import stopwatch

_MIN_MMAP_BYTES = 2**22


def is_compilation_disabled() -> bool:
    """Whether the environment variable ``NUMBA_DISABLE_JIT`` is set."""
    return os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"


@cache
def has_fixed_tuple_lengths(module_name: str) -> bool:
    """Whether kernels assume that each tuple in a state from this module always has the same length."""
    from .backend.plain_style import is_plain_module

    return not is_plain_module(module_name)


def bind_kernel[Result](
    function: Callable[..., Result], subject: object, *example_args: object, compiled: bool
) -> Callable[..., Result]:
    """Bind `subject` as the first argument of `function`, and compile the result if `compiled` is true.

    Compiled code works on a copy of the scalar attributes of `subject` and shares its arrays. Pass values
    that change between calls as further arguments, and return the outputs.

    Args:
        function: A plain Python function.
        subject: The object whose attributes and methods `function` uses.
        *example_args: Values with the types of the remaining arguments.
        compiled: Whether to compile. The environment variable ``NUMBA_DISABLE_JIT`` overrides it.

    Returns:
        A function of the remaining arguments.

    Raises:
        InputError: If Numba cannot compile `function` for these types.
    """
    if not compiled or is_compilation_disabled():
        return partial(function, subject)
    with stopwatch.paused():
        from .backend import compile_kernel

        return compile_kernel(function, subject, example_args)


@overload
def allocate_buffer(*shape: int, dtype: type[np.integer] = ...) -> Buffer[int]: ...
@overload
def allocate_buffer(*shape: int, dtype: type[np.floating]) -> Buffer[float]: ...
def allocate_buffer(*shape: int, dtype: type[np.number] = np.int64) -> object:
    """Allocate a zeroed array for kernels, to be indexed one item at a time with non-negative indices.

    Unlike a NumPy array, it returns plain ints and floats to interpreted code.
    """
    byte_count = math.prod(shape) * np.dtype(dtype).itemsize
    if byte_count < _MIN_MMAP_BYTES:
        return np.zeros(shape, dtype).data
    # NumPy would request huge pages, whose first page fault can stall a timed search for milliseconds.
    return np.frombuffer(mmap.mmap(-1, byte_count, access=mmap.ACCESS_COPY), dtype).reshape(shape).data
