"""Counts the searches that built-in agents run in this process, on any game object and in any thread."""

from types import SimpleNamespace

# An attribute, because the value of an int global would be part of the cache key of code that reaches it.
_counter = SimpleNamespace(search_count=0)


def get_builtin_search_count() -> int:
    """Return the number of searches started so far. Random moves and book moves are not searches."""
    return int(_counter.search_count)


def count_builtin_search() -> None:
    """Record the start of a search."""
    _counter.search_count += 1
