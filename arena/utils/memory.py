"""Returns freed memory to the operating system."""

import ctypes
import sys

import pyarrow as pa


def release_free_memory() -> None:
    """Arrow and glibc each keep the pages that they freed, and neither can reuse those of the other."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(0)
