"""Exception classes and their constructors. Each message names the input, the cause and the fix."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class ArenaError(Exception):
    """Base class of the errors that a user can fix. The command line prints them without a traceback."""


class InputError(ArenaError, ValueError):
    """A spec, option, file or position is invalid."""


class RunReplacedError(InputError):
    """The games of a run were replaced after it had been loaded."""


class HiddenInformationError(InputError):
    """An operation that needs the true state was requested for a game of hidden information."""


class MissingSamplerError(InputError):
    """A search needs `Game.sample_state`, because the game is too large to enumerate."""


class CompileError(InputError):
    """An agent sets ``compiled = True``, but its search cannot be compiled."""


class UnsupportedCodeError(InputError):
    """Code that is marked `compiled` does not compile. `description` gives the construct and a rewrite."""

    def __init__(self, description: str) -> None:
        super().__init__(description)
        self.description = description

    def __str__(self) -> str:
        return (
            f"{self.description}\n"
            "`arena check FILE` lists every such line. Without `compiled = True` it runs as plain Python."
        )


class GameError(ArenaError):
    """A game's code failed. No agent forfeits, and the run stops."""


class OutOfTimeError(Exception):
    """An agent aborted its search because it could not finish within its time limit."""


class UnsolvedError(ArenaError):
    """The solver cannot compute an exact value. It never returns an approximation."""


class SearchLimitError(ArenaError):
    """A path search stopped at a limit. `nodes` and `peak_nodes` are its counts, as in a `Route`."""

    def __init__(self, message: str, nodes: int = 0, peak_nodes: int = 0) -> None:
        super().__init__(message)
        self.nodes, self.peak_nodes = nodes, peak_nodes


class ExpansionLimitError(SearchLimitError):
    """A path search reached `max_expansions`."""


class MemoryLimitError(SearchLimitError):
    """A path search found no path within `max_nodes` stored nodes. A longer path may exist."""


class NotAnActionError(ArenaError):
    """An agent returned a value whose type cannot represent an action."""


def make_unknown_name_error(kind: str, name: str, valid_names: Iterable[str]) -> InputError:
    """Create the error for an unknown `name`, suggesting the closest of `valid_names`."""
    names = sorted(valid_names)
    if not names:
        return InputError(f"unknown {kind} {name!r}; there are none")
    spellings = {each.lower(): each for each in names}
    matches = get_close_matches(name.lower(), spellings, n=1, cutoff=0.5)
    hint = f" did you mean {spellings[matches[0]]!r}? The" if matches else " the"
    return InputError(f"unknown {kind} {name!r};{hint} choices are {', '.join(names)}")


def check_range(name: str, value: float | None, low: float, high: float) -> None:
    """Raise `InputError` unless `value` is None or between `low` and `high`, inclusive."""
    if value is not None and not low <= value <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}, not {value}")


@contextmanager
def prefix_errors(spec: object) -> Iterator[None]:
    """Prefix the message of an `InputError` with `spec`, if that is a string that the message lacks."""
    try:
        yield
    except InputError as error:
        if not isinstance(spec, str) or spec in str(error):
            raise
        raise InputError(f"{spec}: {error}") from error.__cause__
