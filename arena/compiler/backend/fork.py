"""Start-up work that a template process does once for all of its forks."""

import sys

from .cache_key import memoize_digests
from .numba_compat.accessors import initialize_runtime

_KERNEL_PACKAGES = ("arena.agents.", "arena.core.", "arena.games.")


def prepare_for_fork() -> None:
    """Do the per-process work of loading a kernel that does not depend on a user's code.

    Only modules that are already imported are hashed, so import the built-in games and agents first.
    This starts no thread and does not access the cache.
    """
    initialize_runtime()
    for name, module in list(sys.modules.items()):
        if name.startswith(_KERNEL_PACKAGES):
            memoize_digests(module)
