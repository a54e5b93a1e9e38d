"""Refuses a vector environment that cannot fit in memory, before anything is allocated."""

import contextlib
from pathlib import Path

import psutil
from gymnasium import spaces

from ..errors import InputError

_CGROUP_LIMIT_PATH = Path("/sys/fs/cgroup/memory.max")
_BOOKKEEPING_BYTES = 256
"""An allowance for the state, seeds, reward and flags of a sub-environment."""


def check_batch_memory(num_envs: int, observation_space: spaces.Box, action_count: int) -> None:
    """Raise `InputError` if the arrays of `num_envs` sub-environments exceed the available memory."""
    # The results of two steps and the space's two bounds hold observations; the space also has two masks.
    observation_bytes = 4 * observation_space.low.nbytes + 2 * observation_space.low.size
    env_bytes = observation_bytes + 2 * action_count + _BOOKKEEPING_BYTES
    available_bytes = _get_available_bytes()
    if num_envs * env_bytes > available_bytes:
        raise InputError(
            f"num_envs={num_envs:,} needs about {num_envs * env_bytes / 2**30:,.1f} GB of memory, but "
            f"{available_bytes / 2**30:,.1f} GB is available; use at most {available_bytes // env_bytes:,}"
        )


def _get_available_bytes() -> int:
    available_bytes = psutil.virtual_memory().available
    with contextlib.suppress(OSError, ValueError):  # There is no cgroup, or its limit is "max".
        return min(available_bytes, int(_CGROUP_LIMIT_PATH.read_text()))
    return available_bytes
