"""OpenSpiel's games as Arena's games."""

from typing import Annotated, Self, cast

import numpy as np
from numpy.typing import NDArray

from arena.core.game import Game
from arena.core.rng import derive_seed, get_random_bits
from arena.errors import InputError

from .loader import get_traits, load_game
from .state import TERMINAL, SpielState
from .views import create_view, get_tensor_shape, replay_finished_rounds

type GameString = Annotated[str, "such as leduc_poker or hex(board_size=5)"]


class OpenSpiel(Game[SpielState]):
    """Any of OpenSpiel's games. Simultaneous moves are made in turn, with the earlier ones masked.

    Args:
        name: An OpenSpiel game string, such as ``hex(board_size=5)``. Semicolons may separate parameters.

    Raises:
        InputError: OpenSpiel is not installed or cannot load `name`, or the game is a mean-field game, has
            implicit chance or has actions that are not integers.
    """

    hides_information = False

    def __new__(cls, name: GameString = "tic_tac_toe", *args: object, **kwargs: object) -> Self:
        """Select the subclass that defines `sample_state` if the game permits it.

        `args` and `kwargs` are the further options of a subclass.
        """
        if cls is OpenSpiel:
            traits = get_traits(name.replace(";", ","))
            if traits.is_simultaneous and not traits.has_private_information:
                return cast("Self", super().__new__(SimultaneousOpenSpiel))
        return super().__new__(cls)

    def __init__(self, name: GameString = "tic_tac_toe") -> None:
        self.name = name = name.replace(";", ",")
        game = load_game(name)
        self.seats = game.num_players()
        self.action_count = max(game.num_distinct_actions(), game.max_chance_outcomes())
        self.chance = game.max_chance_outcomes() > 0
        self.zero_sum = game.utility_sum() == 0
        self._scale = max(abs(game.min_utility()), abs(game.max_utility()))
        if any(get_traits(name)):
            self.hides_information = True
            self.ranked_by = "outcome" if self.zero_sum and self._scale <= 1 else "score"

    def initial(self) -> SpielState:
        return SpielState(self.name)

    def player(self, state: SpielState) -> int:
        return state.get_player()

    def actions(self, state: SpielState) -> list[int]:
        return state.list_actions()

    def chances(self, state: SpielState) -> list[tuple[int, float]]:
        state.require_full_state()
        return list(state.inner.chance_outcomes())

    def play(self, state: SpielState, action: int) -> SpielState:
        return state.create_child(int(action))

    def is_over(self, state: SpielState) -> bool:
        return state.view.player == TERMINAL if state.view else bool(state.inner.is_terminal())

    def reward(self, state: SpielState, seat: int) -> float:
        return self.score(state, seat) / float(self._scale)

    def score(self, state: SpielState, seat: int) -> float:
        return state.view.scores[seat] if state.view else float(state.inner.player_return(seat))

    def mask_state(self, state: SpielState, seat: int) -> SpielState:
        if state.view or not any(get_traits(self.name)):
            return state
        return SpielState(self.name, view=create_view(state, seat))

    def key(self, state: SpielState) -> int:
        return derive_seed(state.view) if state.view else super().key(state)

    def observe(self, state: SpielState, seat: int) -> NDArray[np.float32]:
        if (shape := get_tensor_shape(self.name)) is None:
            raise InputError(f"OpenSpiel's {self.name} has no observation tensor")
        if (view := self.mask_state(state, seat).view) is None:
            return np.array(state.inner.observation_tensor(seat), np.float32).reshape(shape)
        if not view.tensor:
            return np.zeros(shape, np.float32)
        return np.frombuffer(view.tensor, np.float32).reshape(shape).copy()

    def render(self, state: SpielState) -> str:
        if state.view:
            return state.view.text.rstrip()
        pending_line = f"\nActions in this round: {list(state.pending_actions)}"
        return str(state.inner).rstrip() + (pending_line if state.pending_actions else "")


class SimultaneousOpenSpiel(OpenSpiel):
    """A game that hides only the moves of the current round, so a masked state determines the rest."""

    def sample_state(self, masked_state: SpielState, seat: int, seed: int) -> SpielState:
        view = masked_state.view or create_view(masked_state, seat)
        state = replay_finished_rounds(self.name, view)
        while (mover := state.get_player()) != view.player:
            if mover == seat and view.pending_action is not None:
                state = state.create_child(view.pending_action)
            else:
                state = state.create_child(self.random_action(state, get_random_bits(seed, mover)))
        return state
