"""The limits on isolated agents."""

from typing import NamedTuple

from ..loading.descriptor import Descriptor


class IsolationSettings(NamedTuple):
    start_seconds: float
    memory_megabytes: int
    sandbox: bool
    allow_network: bool
    allow_read: tuple[str, ...]
    """Absolute paths."""
    private_paths: tuple[str, ...] = ()
    """Absolute paths that stay unreadable inside a readable directory: the output directory and entrants."""

    def is_sandboxed(self, agent: Descriptor) -> bool:
        """The sandbox applies to files and programs, not to the host's own objects."""
        return self.sandbox and bool(agent.working_directory)
