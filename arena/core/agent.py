"""The interface that every agent implements."""

import textwrap
from abc import ABC, abstractmethod
from math import inf
from typing import ClassVar, NamedTuple, Protocol

from ..errors import InputError
from .game import Game
from .history import History
from .notation import list_legal_actions
from .rules import CHANCE


class Decision(NamedTuple):
    """A chosen action and the statistics of its search. An unknown statistic is None.

    Attributes:
        action: The action to play.
        value: The value of the state for the seat to move.
        nodes: The number of states visited, including the root.
        depth: The search depth in decisions. Chance events do not count.
        principal_variation: The expected sequence of actions, or an empty tuple.
        cutoffs: The number of alpha-beta cutoffs.
        table_hits: The number of transposition table hits.
        note: A short label for the `moves` table and replays, such as a state machine's state.
    """

    action: int
    value: float | None = None
    nodes: int | None = None
    depth: int | None = None
    principal_variation: tuple[int, ...] = ()
    cutoffs: int | None = None
    table_hits: int | None = None
    note: str | None = None


class Clock(NamedTuple):
    """The time limits of a seat, in seconds. An absent limit is infinite.

    Attributes:
        move_time: The limit for one move.
        remaining: The time that remains for the rest of the game.
        increment: The time added to `remaining` for each move.
    """

    move_time: float = inf
    remaining: float = inf
    increment: float = 0.0

    @property
    def time_left(self) -> float:
        """The seconds that this move may take before the seat forfeits on time."""
        return min(self.move_time, self.remaining)

    @property
    def allowance(self) -> float:
        """The seconds that this move should take, with a reserve for later moves and system load."""
        safe_limit = max(0.75 * self.time_left - 0.01, 0.25 * self.time_left)
        return min(safe_limit, self.remaining / 20 + 0.75 * self.increment)


NO_CLOCK = Clock()


class ActionSelector[State](Protocol):
    """An agent bound to one game, in a form that compiled code can call."""

    def select_action(self, state: State, seed: int) -> int:
        """Return the action that `Agent.decide` would choose without a clock."""


class Agent(ABC):
    """The base class of agents. The parameters of a subclass's constructor are its options."""

    trusted: ClassVar[bool] = False
    """Whether the agent discards all state on `restart`, respects the clock and prints nothing.

    A trusted agent runs in the process of the game loop. Subclasses do not inherit this flag.
    """
    instant: ClassVar[bool] = False
    """Whether the agent has no options and inspects only the root state, so that it needs no clock.

    Its self-play games run entirely in compiled code. Subclasses do not inherit this flag.
    """

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.trusted, cls.instant = vars(cls).get("trusted", False), vars(cls).get("instant", False)
        # An inherited selector would not match the overriding `decide`.
        if "decide" in vars(cls) and "create_selector" not in vars(cls):
            cls.create_selector = Agent.create_selector  # type: ignore[method-assign]

    @property
    def runs_user_code(self) -> bool:
        """Whether an attribute holds a user's function, which the guarantees of `trusted` do not cover."""
        return any(map(callable, vars(self).values()))

    def restart(self) -> None:  # noqa: B027
        """Discard all state from the previous game."""

    def set_start_position(self, text: str | None) -> None:  # noqa: B027
        """Receive, before each game, the position at which its history starts.

        Args:
            text: The position as `Game.parse_state` reads it, or None for the initial state.
        """

    def set_history(self, history: History) -> None:  # noqa: B027
        """Receive the actions and chance outcomes that led to the state of the next `decide`.

        Args:
            history: None stands for an event that the seat did not see. It is valid until that call returns.
        """

    def close(self) -> None:  # noqa: B027
        """Release resources. It is called once after each game, off the clock."""

    def prepare[State](self, game: Game[State]) -> None:  # noqa: B027
        """Validate the options against a game and do any slow setup, before the clock starts.

        Args:
            game: The game that the agent will play.

        Raises:
            InputError: If the agent cannot play `game` with its options.
        """

    def create_selector[State](self, game: Game[State]) -> ActionSelector[State] | None:
        """Bind this agent to a game, for use inside a kernel.

        Args:
            game: A compiled game.

        Returns:
            The selector, or None if `decide` must be called from Python.
        """
        return None

    @abstractmethod
    def decide[State](
        self, game: Game[State], state: State, seed: int = 0, clock: Clock = NO_CLOCK
    ) -> Decision:
        """Choose an action for the seat to move.

        Args:
            game: The rules.
            state: A state in which a seat is to move.
            seed: The random seed. The same seed gives the same choice.
            clock: The time limits of the seat to move.

        Returns:
            The action and its search statistics.

        Raises:
            InputError: If `state` is terminal or a chance node.
        """


def validate_decision_state[State](game: Game[State], state: State) -> None:
    """Raise `InputError` if `state` is terminal or a chance node."""
    if game.is_over(state):
        raise InputError("the game is over, so there is no move to choose")
    if game.player(state) == CHANCE:
        outcomes = textwrap.shorten(", ".join(map(str, list_legal_actions(game, state))), 100)
        raise InputError(f"chance moves next, not a seat; first play one of its outcomes: {outcomes}")
