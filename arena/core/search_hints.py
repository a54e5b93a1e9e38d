"""The members of `Game` that guide searches and the solver."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import ClassVar, NamedTuple

from .rules import Rules
from .state_hash import hash_state

WIN_VALUE = 1_000_000.0
"""The search value of an immediate win. Each ply before the win subtracts a millionth of it."""

MAX_WIN_PLIES = 1000
"""A value within this many plies of `WIN_VALUE` is a forced result, not an estimate."""

QUICKEST_WIN = "the quickest win"


class ScoreFeatures(NamedTuple):
    """The features of a game that does not override `Game.features`."""

    score: float


class SearchHints[State](Rules[State]):
    """The evaluation, hashing, move ordering and pruning conditions of a `Game`."""

    objective: str = QUICKEST_WIN
    """What `exact_value` measures. By default each ply reduces the magnitude of a win or a loss by 1."""
    selective_switches: frozenset[str] = frozenset()
    """The options of ``alphabeta`` that are on under a node or time limit. Subclasses do not inherit it."""
    weights: ClassVar[Mapping[str, float]] = {}
    """The default weight of each feature. A feature that is omitted has weight 1."""

    def features(self, state: State, seat: int) -> tuple[float, ...]:
        """Compute the terms of a weighted evaluation.

        Args:
            state: A terminal or non-terminal state.
            seat: The seat from whose perspective the terms are computed.

        Returns:
            A NamedTuple of numbers whose field names are the keys of `weights`. The default holds `score`.
        """
        return ScoreFeatures(self.score(state, seat))

    def win_value(self, weights: Mapping[str, float]) -> float:
        """Scale a win relative to the evaluation. The ratio matters only where values are averaged.

        Args:
            weights: The weight of each feature.

        Returns:
            The value of an immediate win.
        """
        return WIN_VALUE

    def search_depth(self, state: State) -> int:
        """Suggest a default search depth.

        Args:
            state: The root state of the search.

        Returns:
            A depth that plain minimax completes quickly, or 0 to limit searches by node count.
        """
        return 0

    def key(self, state: State) -> int:
        """Hash a state for transposition tables.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            A 64-bit int that distinguishes `state` from every other state. It may omit move counters and
            history if `solver_key` includes them.
        """
        return hash_state(state)

    def priority(self, state: State, action: int) -> int:
        """Estimate the strength of an action, for move ordering.

        Args:
            state: A state in which a seat is to move.
            action: A legal action in `state`.

        Returns:
            An int from -1,000 to 1,000. Actions with higher values are searched first.
        """
        return 0

    def is_quiet(self, state: State) -> bool:
        """Test whether quiescence search can stop.

        Args:
            state: A non-terminal state.

        Returns:
            False if the evaluation is unreliable until the noisy actions have been searched.
        """
        return True

    def is_noisy(self, state: State, action: int) -> bool:
        """Select the actions of quiescence search.

        Args:
            state: A state that is not quiet.
            action: A legal action in `state`.

        Returns:
            True if quiescence search should try `action`.
        """
        return True

    def can_pass(self, state: State) -> bool:
        """Test whether null-move pruning may assume that some legal action is no worse than a pass.

        Args:
            state: A state in which a seat is to move.

        Returns:
            True if `pass_turn` accepts `state` and zugzwang is unlikely.
        """
        return False

    def pass_turn(self, state: State) -> State:
        """Make a null move, which exists only in the search.

        Args:
            state: A state for which `can_pass` is true.

        Returns:
            The same position with the next seat to move.
        """
        return state

    def is_in_check(self, state: State) -> bool:
        """Test whether the seat to move must answer a threat, so that the search extends and never prunes.

        Args:
            state: A terminal state, or one in which a seat is to move.

        Returns:
            True if the evaluation of `state` is meaningless until the seat has moved.
        """
        return False

    def futility_margin(self, weights: Mapping[str, float]) -> float:
        """Estimate how much one ply of quiet moves can change the evaluation, for futility pruning.

        Args:
            weights: The weight of each feature.

        Returns:
            The margin, such as a pawn's value in chess. The default, infinity, disables the pruning.
        """
        return inf

    # Solver hints.

    def exact_value(self, state: State, seat: int) -> float:
        """Compute the terminal value that the solver maximizes, which `objective` describes.

        Args:
            state: A terminal state.
            seat: The index of a seat.

        Returns:
            The value for `seat`. It must be a whole number unless the game has chance.
        """
        return self.reward(state, seat) * WIN_VALUE

    def bounds(self, state: State) -> tuple[int, int]:
        """Bound the exact value of a state.

        Args:
            state: A non-terminal state.

        Returns:
            The inclusive lower and upper bounds, for the seat to move.
        """
        return -int(WIN_VALUE), int(WIN_VALUE)

    def candidates(self, state: State) -> Iterable[tuple[int, int]]:
        """Generate a subset of the legal actions that contains an optimal one.

        Args:
            state: A non-terminal state whose two `bounds` differ.

        Yields:
            ``(action, priority)`` pairs.
        """
        for action in self.actions(state):
            yield action, self.priority(state, action)

    def solver_key(self, state: State) -> int:
        """Hash a state for the solver's table.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            A value like `key`, which states of equal exact value, such as mirror images, may share.
        """
        return self.key(state)
