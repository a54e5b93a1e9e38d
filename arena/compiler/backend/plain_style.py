"""Decides which code is compiled with the sequences of this package, and which with Numba's own types."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LOW_LEVEL_GAMES = {
    "cards",
    "chase",
    "chess",
    "connect4",
    "kuhn",
    "leduc",
    "liars_dice",
    "nim",
    "othello",
    "pig",
    "pursuit",
    "tictactoe",
}
"""The built-in games that are written for Numba's fixed-length tuples, as the rest of Arena is."""

_is_enabled = ContextVar("is_plain_style_enabled", default=True)


def is_plain_style_enabled() -> bool:
    return _is_enabled.get()


def is_plain_style(module_name: str | None) -> bool:
    """Whether the functions, constants and states of a module now use this package's sequences."""
    return is_plain_style_enabled() and is_plain_module(module_name)


def is_plain_module(module_name: str | None) -> bool:
    """Whether a module is a user's, or a built-in game that is written as a user would."""
    match str(module_name).split("."):
        case ["arena", "games", game_name, *_]:
            return game_name not in _LOW_LEVEL_GAMES
        case ["arena", _, *_]:
            return False
    return True


@contextmanager
def disable_plain_style() -> Iterator[None]:
    """Compile all code as it is written, for a game that depends on Numba's own lists or tuples."""
    token = _is_enabled.set(False)
    try:
        yield
    finally:
        _is_enabled.reset(token)
