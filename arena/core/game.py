"""The interface that every game implements."""

import copy
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from .display import Display
from .observation import encode_state, estimate_encoding_length
from .primitives import widen_integers
from .rules import Rules
from .search_hints import SearchHints

RULE_METHODS = ("player", "actions", "play", "is_over", "reward", "score")


class Game[State](SearchHints[State], Display[State], Rules[State]):
    """The rules of a game, as pure methods over an immutable, hashable state.

    A subclass defines `action_count` and the six abstract methods of `Rules`; every other member, including
    those of `SearchHints` and `Display`, has a default. The parameters of its constructor are its options.
    """

    compiled: bool = False
    """Whether to compile the game with Numba. Subclasses do not inherit it."""
    observation_range: ClassVar[tuple[float, float] | None] = None
    """The lower and upper bounds of the values from `observe`, if known."""
    _given_options: Mapping[str, object] = {}
    """The options that `make_game` passed to the constructor. Stored pickles hold this attribute name."""
    _method_dependencies: ClassVar[Mapping[str, tuple[str, ...]]] = {
        **dict.fromkeys(
            ("allows_action", "count_actions", "fill_action_mask", "random_action"), ("actions",)
        ),
        **dict.fromkeys(("bounds", "candidates"), (*RULE_METHODS, "exact_value")),
        "locate_action": ("actions", "board"),
        "exact_value": ("reward",),
    }
    """For each method, those whose override in a subclass restores its default."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.compiled = vars(cls).get("compiled", False)
        cls.selective_switches = vars(cls).get("selective_switches", frozenset())
        if "hides_information" not in vars(cls) and _overrides(cls, "mask_state"):
            cls.hides_information = True
        for name, dependencies in cls._method_dependencies.items():
            # An inherited override matches the `dependencies` of its own class, not those of `cls`.
            owner, mro = _find_owner(cls, name), cls.__mro__
            nearest_index = min(mro.index(_find_owner(cls, dependency)) for dependency in dependencies)
            if owner not in Game.__mro__ and nearest_index < mro.index(owner):
                setattr(cls, name, getattr(Game, name))
                if name == "exact_value":
                    cls.objective = Game.objective
        if _overrides(cls, "observe"):
            observe = vars(_find_owner(cls, "observe"))["observe"]
            cls.encode_observation = observe  # type: ignore[method-assign]
            cls.observe = _widen_observations(observe)  # type: ignore[method-assign, assignment]

    def observe(self, state: State, seat: int) -> NDArray[np.generic]:
        """Encode a state as an array, for evaluations and learning.

        If an override returns integers, callers receive them as int64, so that arithmetic does not wrap.

        Args:
            state: A terminal or non-terminal state.
            seat: The observing seat.

        Returns:
            An array with the same shape for every state. The default holds `seat` and the state's numbers.

        Raises:
            GameError: If `state` is too long for the default encoding.
        """
        return encode_state(self, state, seat, self._observation_length)

    def encode_observation(self, state: State, seat: int) -> NDArray[np.generic]:
        """Encode a state for environments and trained policies. Override `observe`, not this method.

        Args:
            state: A terminal or non-terminal state.
            seat: The observing seat.

        Returns:
            The array of `observe`, with the dtype that the game's own code gave it.
        """
        return self.observe(state, seat)

    @cached_property
    def _observation_length(self) -> int:
        return estimate_encoding_length(self)

    def interpreted(self) -> Self:
        """Disable compilation, for debugging and comparisons.

        Returns:
            A shallow copy of this game whose `compiled` is false.
        """
        game = copy.copy(self)
        object.__setattr__(game, "compiled", False)
        return game


type _Observer[State] = Callable[[Game[State], State, int], NDArray[np.generic]]


def _find_owner(cls: type, name: str) -> type:
    """The first class in the method resolution order of `cls` that defines the attribute `name`."""
    return next(base for base in cls.__mro__ if name in vars(base))


def _overrides(cls: type, name: str) -> bool:
    """Whether `cls`, or a mixin of it, replaces the method `name` of the nearest `Game` among its bases."""
    owner = _find_owner(cls, name)
    return owner is cls or not issubclass(owner, Rules)


def _widen_observations[State](encode: _Observer[State]) -> _Observer[State]:
    def observe(self: Game[State], state: State, seat: int) -> NDArray[np.generic]:
        return widen_integers(encode(self, state, seat))

    observe.__doc__ = encode.__doc__
    return observe
