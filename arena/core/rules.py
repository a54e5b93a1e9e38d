"""The members of `Game` that define its rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .rng import to_bounded_int

CHANCE = -1
"""What `Game.player` returns at a chance node."""


class Rules[State](ABC):
    """The rules of a `Game`, including what each seat may see."""

    action_count: int
    """Every action and chance outcome is an int in ``range(action_count)``."""
    seats: int = 2
    """The number of players."""
    chance: bool = False
    """Whether `player` can return `CHANCE`."""
    zero_sum: bool = True
    """Whether one seat's gain is always the other seats' loss."""
    hides_information: bool = False
    """Whether a seat may see only part of a state. It is set for a class that overrides `mask_state`."""
    ranked_by: Literal["outcome", "score"] = "outcome"
    """Whether standings go by wins, draws and losses, or by mean `score`. One seat implies ``"score"``."""

    @abstractmethod
    def initial(self) -> State:
        """Create the initial state.

        Returns:
            The state in which every game starts.
        """

    @abstractmethod
    def player(self, state: State) -> int:
        """Identify who moves next. A seat may move several times in a row.

        Args:
            state: A non-terminal state.

        Returns:
            The index of the seat to move, from 0, or `CHANCE`.
        """

    @abstractmethod
    def actions(self, state: State) -> Iterable[int]:
        """Generate the legal actions.

        Args:
            state: A non-terminal state.

        Returns:
            At least one action, each in ``range(action_count)``.
        """

    @abstractmethod
    def play(self, state: State, action: int) -> State:
        """Apply an action or a chance outcome. The caller is responsible for its legality.

        Args:
            state: A non-terminal state.
            action: A legal action or chance outcome in `state`.

        Returns:
            The successor state.
        """

    @abstractmethod
    def is_over(self, state: State) -> bool:
        """Test whether the game has ended.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            True if `state` is terminal.
        """

    @abstractmethod
    def reward(self, state: State, seat: int) -> float:
        """Compute the result of a finished game.

        Args:
            state: A terminal state.
            seat: The index of a seat.

        Returns:
            A value from -1 to 1: 1 for a win, 0 for a draw and -1 for a loss.
        """

    def chances(self, state: State) -> Iterable[tuple[int, float]]:
        """Generate the outcomes of a chance node. The default is a uniform distribution over `actions`.

        Args:
            state: A state whose `player` is `CHANCE`.

        Yields:
            ``(outcome, probability)`` pairs whose probabilities sum to 1.
        """
        count = 0
        for _ in self.actions(state):
            count += 1
        for outcome in self.actions(state):
            yield outcome, 1 / count

    def allows_action(self, state: State, action: int) -> bool:
        """Test whether an action is legal. Override it if that is faster than generating the actions.

        Args:
            state: A state in which a seat is to move.
            action: Any int.

        Returns:
            True if `action` is an item of `actions`.
        """
        for legal_action in self.actions(state):
            if legal_action == action:
                return True
        return False

    def count_actions(self, state: State) -> int:
        """Count the legal actions. Override it if that is faster than generating them.

        Args:
            state: A state in which a seat is to move.

        Returns:
            The number of items in `actions`.
        """
        count = 0
        for _ in self.actions(state):
            count += 1
        return count

    def fill_action_mask(self, state: State, mask: NDArray[np.int8]) -> None:
        """Write an environment's action mask. Override it if that is faster than generating the actions.

        Args:
            state: A state in which a seat is to move.
            mask: `action_count` items to overwrite: 1 for each legal action, and 0 for the others.
        """
        mask[:] = 0
        for action in self.actions(state):
            mask[action] = 1

    def random_action(self, state: State, bits: int) -> int:
        """Select a legal action uniformly at random. An override must select the same action.

        Args:
            state: A state in which a seat is to move.
            bits: 64 random bits.

        Returns:
            The item of `actions` at index ``to_bounded_int(bits, legal_action_count)``.

        Raises:
            ValueError: If `state` has no legal action.
        """
        skip_count = to_bounded_int(bits, self.count_actions(state))
        for action in self.actions(state):
            if skip_count == 0:
                return action
            skip_count -= 1
        raise ValueError("a game that is not over has no legal action")

    def score(self, state: State, seat: int) -> float:
        """Compute a seat's points in the game's own units.

        Args:
            state: A terminal or non-terminal state.
            seat: The index of a seat.

        Returns:
            The points. The default is the reward in a terminal state, and otherwise 0.
        """
        return self.reward(state, seat) if self.is_over(state) else 0

    def variant(self, seed: int) -> Self:
        """Select the game for one pair of games or one episode, such as a newly generated maze.

        Args:
            seed: The seed that determines the variant.

        Returns:
            A game of the same class. The default is `self`.
        """
        return self

    def decline_draw(self, state: State) -> State:
        """Continue past a draw that players elsewhere need not claim, as an imported game may.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            A non-terminal copy of `state` if it is such a draw, and otherwise `state`.
        """
        return state

    # Hidden information.

    def mask_state(self, state: State, seat: int) -> State:
        """Blank out all that a seat has not seen. Overriding it makes this a game of hidden information.

        Equal masked states are one information set. `player`, `actions`, `observe`, `render` and `key` must
        accept a masked state, and masking it again must not change it.

        Args:
            state: Any state, including a chance node, a terminal state and another seat's turn.
            seat: The index of a seat.

        Returns:
            A state of the same type. The default is `state`.
        """
        return state

    def sample_state(self, masked_state: State, seat: int, seed: int) -> State:
        """Fill the blanks of a masked state at random, for the searches.

        Args:
            masked_state: A result of `mask_state`.
            seat: The seat that it was masked for.
            seed: 64 bits, possibly negative, that determine the sample.

        Returns:
            A full state that `mask_state` maps to `masked_state`.

        Raises:
            InputError: If the game does not override this method.
        """
        raise InputError(f"{type(self).__name__} does not define sample_state(masked_state, seat, seed)")
