"""Positions as users write them: in the game's own notation, or as the moves that lead to them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ..errors import InputError
from .game import Game
from .notation import create_start_state, parse_move_sequence
from .state_hash import are_states_equal


class Position[State](NamedTuple):
    """A state, and the history that leads to it."""

    start_position: str | None
    """The text of the state before `actions`, or None for the initial state."""
    actions: list[int]
    state: State


def parse_position[State](game: Game[State], text: str, one_based: bool = False) -> Position[State]:
    """Read `text` with `Game.parse_state`, or else as moves from the initial state.

    Raises:
        InputError: `text` is neither.
    """
    if type(game).parse_state is Game.parse_state or not text.strip():
        return parse_continuation(game, None, text, one_based)
    try:
        return parse_continuation(game, text.strip(), "")
    except InputError as state_error:
        try:
            return parse_continuation(game, None, text, one_based)
        except InputError as moves_error:
            raise InputError(
                f"neither a list of moves ({moves_error}) nor a position ({state_error})"
            ) from None


def parse_continuation[State](
    game: Game[State], start_position: str | None, moves: str, one_based: bool = False
) -> Position[State]:
    """Play the text `moves` from `start_position`, or from the initial state if that is None.

    Raises:
        InputError: `start_position` is invalid, or a move is illegal.
    """
    try:
        start_state = create_start_state(game, start_position)
    except (ValueError, LookupError) as error:  # A user's parser may let these escape for malformed text.
        raise InputError(str(error)) from None
    if start_position is None or are_states_equal(start_state, game.initial()):
        start_position = None
    else:
        with suppress(InputError):  # A game need not define `format_state`.
            start_position = game.format_state(start_state)
    return Position(start_position, *parse_move_sequence(game, start_state, moves, one_based))


def replay_actions[State](
    game: Game[State], start_position: str | None, actions: Sequence[int]
) -> Position[State]:
    """Play the legal `actions` of a recorded game, in which a draw that could be claimed was declined."""
    state = create_start_state(game, start_position)
    for action in actions:
        state = game.play(game.decline_draw(state), action)
    return Position(start_position, list(actions), state)


def validate_start[State](game: Game[State], position: Position[State]) -> None:
    """Raise `InputError` unless agents can play a game from `position`."""
    if game.is_over(position.state):
        raise InputError("the game is already over in this position")
    if game.hides_information and position.start_position is not None:
        raise InputError("a game of hidden information needs its whole history; give the position as moves")
