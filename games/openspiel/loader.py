"""Loading of OpenSpiel's games."""

from functools import cache
from typing import Any, NamedTuple

from arena.errors import InputError, make_unknown_name_error
from arena.utils.extras import require_extra


class GameTraits(NamedTuple):
    """What an OpenSpiel game declares about its moves and its information."""

    is_simultaneous: bool
    has_private_information: bool
    """Whether it hides more than the moves of an unfinished simultaneous round."""


@cache
def load_game(name: str) -> Any:
    """Return the ``pyspiel.Game`` for the game string `name`, or raise `InputError` with the reason."""
    pyspiel = require_extra("pyspiel", "openspiel")
    if name.partition("(")[0] not in pyspiel.registered_names():
        raise make_unknown_name_error("OpenSpiel game", name.partition("(")[0], pyspiel.registered_names())
    try:
        game = pyspiel.load_game(name)
        game.new_initial_state()
    except pyspiel.SpielError as error:
        raise InputError(f"OpenSpiel cannot load {name}: {str(error).splitlines()[0]}") from None
    game_type = game.get_type()
    limitations = {
        "it is a mean-field game": game_type.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD,
        "its actions are not integers": game_type.action_structs_only,
        "it samples chance outcomes implicitly, without chance nodes": game_type.chance_mode
        == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC,
    }
    for reason, applies in limitations.items():
        if applies:
            raise InputError(f"{name} cannot be played here: {reason}")
    return game


@cache
def get_traits(name: str) -> GameTraits:
    game_type = load_game(name).get_type()
    return GameTraits(
        is_simultaneous=game_type.dynamics == game_type.Dynamics.SIMULTANEOUS,
        has_private_information=game_type.information == game_type.Information.IMPERFECT_INFORMATION,
    )
