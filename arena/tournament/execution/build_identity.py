"""Identifies the installed Arena, so that all the machines of a run play by the same code."""

import functools
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parents[2]


@functools.cache
def describe_build() -> str:
    """The version and a hash of the sources, since two clones with different code may share a version."""
    digest = sha256()
    for path in sorted(_PACKAGE_DIRECTORY.rglob("*.py"), key=lambda path: path.parts):
        digest.update(path.read_text(encoding="utf-8").encode())
    return f"Arena {version('turn-arena')} (sources {digest.hexdigest()[:8]})"
