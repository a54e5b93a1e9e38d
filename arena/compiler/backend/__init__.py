"""Compiles ordinary Python with Numba. Nothing outside this package imports Numba."""

from . import (  # noqa: F401 (they register their overloads)
    array_conversions,
    mapping_methods,
    numba_compat,
)
from .compile_timer import install_compile_timer
from .entry_point import compile_kernel
from .fork import prepare_for_fork

__all__ = ["compile_kernel", "install_compile_timer", "prepare_for_fork"]
