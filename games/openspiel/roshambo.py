"""The bots of the RoShamBo programming competitions, which play repeated rock-paper-scissors."""

import ctypes
from collections.abc import Sequence
from typing import cast

import pyspiel

from arena.core.game import Game
from arena.errors import InputError

from ..matrix_games import RockPaperScissors, State
from .game_adapter import OpenSpiel
from .loader import load_game
from .state import SeatView, SpielState
from .views import parse_finished_rounds

SPIEL_GAME_NAME = "repeated_game(stage_game=matrix_rps(),num_repetitions={})"
MAX_THROWS = 1000
"""The length of a competition match. Every bot is told it, since greenberg crashes with a smaller one."""


class RoshamboSession:
    """One bot in one seat of a match, with OpenSpiel's state at the last throw that the bot chose."""

    def __init__(self, bot_name: str, seat: int, seed: int) -> None:
        _seed_c_generator(seed)
        self._bot = pyspiel.make_roshambo_bot(seat, bot_name, MAX_THROWS)
        self._state = load_game(SPIEL_GAME_NAME.format(MAX_THROWS)).new_initial_state()
        self._moves: tuple[int, ...] = ()
        self._action = int(self._bot.step(self._state))

    def can_continue(self, moves: Sequence[int]) -> bool:
        """Whether `moves` extends the throws that the bot knows of."""
        return tuple(moves[: len(self._moves)]) == self._moves

    def select_action(self, moves: Sequence[int], seed: int) -> int:
        """Return the throw that follows `moves`. A bot must step once after each throw to record it."""
        _seed_c_generator(seed)
        for index in range(len(self._moves), len(moves), 2):
            self._state.apply_actions(moves[index : index + 2])
            self._action = int(self._bot.step(self._state))
        self._moves = tuple(moves)
        return self._action


def validate_game[GameState](game: Game[GameState], bot_name: str) -> None:
    """Raise `InputError` unless `game` is rock-paper-scissors of at most `MAX_THROWS` throws."""
    throw_count = _count_throws(game)
    if throw_count is None:
        spec = "openspiel:name=" + SPIEL_GAME_NAME.format("N").replace(",", ";")
        raise InputError(f"the RoShamBo bot {bot_name} plays only rps and {spec}")
    if throw_count > MAX_THROWS:
        raise InputError(f"the RoShamBo bot {bot_name} plays at most {MAX_THROWS} throws, not {throw_count}")


def _count_throws[GameState](game: Game[GameState]) -> int | None:
    if isinstance(game, RockPaperScissors):
        return game.throws
    if isinstance(game, OpenSpiel):
        parameters = load_game(game.name).get_parameters()
        if game.name.startswith("repeated_game(") and parameters["stage_game"]["name"] == "matrix_rps":
            return int(parameters["num_repetitions"])
    return None


def list_finished_moves(masked_state: object) -> tuple[int, ...]:
    """Return both seats' actions in each finished throw, in turn."""
    if isinstance(masked_state, SpielState):
        return parse_finished_rounds(cast("SeatView", masked_state.view))
    moves = cast("State", masked_state).moves
    return moves[: len(moves) // 2 * 2]


def _seed_c_generator(seed: int) -> None:
    """The bots take no seed, and draw from the C library's global generator."""
    ctypes.CDLL(None).srandom(seed)
