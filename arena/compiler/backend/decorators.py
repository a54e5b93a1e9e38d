"""Numba's decorators for implementations that only compiled code calls.

A function under `overload` or `overload_method` receives the Numba types of the arguments. It returns the
implementation for those types, or None if it does not apply to them.
"""

from functools import partial

from numba import extending

from .lowering import DEFERRED_OPTIONS

overload = partial(extending.overload, jit_options=DEFERRED_OPTIONS, strict=False)
overload_method = partial(extending.overload_method, jit_options=DEFERRED_OPTIONS, strict=False)
compile_helper = extending.register_jitable(**DEFERRED_OPTIONS)
