"""Tells a caller that a compilation is about to start. This module does not import Numba."""

from collections.abc import Callable
from contextvars import ContextVar

cache_miss_listener: ContextVar[Callable[[], None] | None] = ContextVar("cache_miss_listener", default=None)
"""Called before each kernel that is not in the cache is compiled."""
