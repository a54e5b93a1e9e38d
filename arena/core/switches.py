"""The options of selective search, and their defaults."""

from collections.abc import Mapping
from typing import NamedTuple

from ..errors import InputError, make_unknown_name_error
from .game import Game


class Switches(NamedTuple):
    """Whether each technique is on. The fields are options of `AlphaBeta`."""

    deep_hits: bool
    aspiration: bool
    null_move: bool
    reductions: bool
    futility: bool
    extensions: bool
    repetition: bool
    partial: bool


def resolve_switches[State](
    game: Game[State], options: Mapping[str, bool | None], selective: bool | None, use_game_defaults: bool
) -> Switches:
    """Set each switch from `options`, else from `selective`, else from `Game.selective_switches`."""
    if selective is not None:
        defaults = set(Switches._fields if selective else ())
    else:
        defaults = set(game.selective_switches if use_game_defaults else ())
    if unknown_names := defaults.difference(Switches._fields):
        raise make_unknown_name_error("switch in selective_switches", min(unknown_names), Switches._fields)
    values = {name: name in defaults if option is None else option for name, option in options.items()}
    if any(values.values()) and (game.chance or game.hides_information):
        name = "selective" if selective else next(name for name, value in values.items() if value)
        raise InputError(
            f"{name}=true needs a game without chance or hidden information, "
            "because a narrow window does not bound the terms of an expected value"
        )
    return Switches(**values)
