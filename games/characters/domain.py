"""The interface through which a game supplies its roles, senses and behaviours to the characters."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from arena.core.game import Game

type Behaviour = Callable[..., object]
"""A function of a game's view. `Domain.select_action` converts its result to an action."""
type Blend = Mapping[str | Behaviour, float]
"""The weight of each behaviour, which is a name in `Domain.behaviours` or a user's function."""
type Waypoints = Sequence[tuple[float, float]]
type Memory = dict[str, Any]


class CharacterView:
    """The base class of a game's view, which has one attribute for each sense.

    Args:
        memory: The character's private storage, which persists for one game.
        rng: The character's seeded random number generator.
        character_index: The index from 0 among the characters with the same role.

    Attributes:
        time: The number of moves made in the machine's current mode.
        nodes: The number of nodes that path searches have expanded for this move.
        path_method: The `find_path` method of those searches.
        route: The waypoints that the machine or tree gives to the behaviour; empty in a condition.
    """

    def __init__(self, memory: Memory, rng: random.Random, character_index: int = 0) -> None:
        self.memory, self.rng, self.character_index = memory, rng, character_index
        self.time = 0
        self.nodes = 0
        self.path_method = "astar"
        self.route: Waypoints = ()


class Mover(NamedTuple):
    """The character that is to move."""

    order: int
    """Identifies the character, and sorts it in a move's note."""
    role: str
    """A key of `Domain.roles`."""
    label: str
    """The character's name in a move's note."""
    timestamp: tuple[int, ...]
    """Increases with each move of a game. If it does not, the agent restarts."""


class Domain[GameType, State, View: CharacterView](ABC):
    """What one game supplies to the characters. `domain_registry.DOMAIN_REFERENCES` lists the instances.

    Attributes:
        name: The game's registered name.
        game_class: The game's class.
        roles: The default machine or behaviour of each role. A role is an option of `Characters`.
        boolean_senses: The attributes of the view that a condition tests alone.
        numeric_senses: The attributes of the view that a condition compares with a number.
        behaviours: The names of the built-in behaviours.
        route_behaviours: The names of the built-in behaviours that follow a route.
        is_continuous: Whether behaviours can be blended, and waypoints can have fractional coordinates.
        path_methods: The `find_path` methods that the behaviours can use.
        machine_directory: The directory of the built-in TOML files.
    """

    name: str
    game_class: type[GameType]
    roles: Mapping[str, str]
    boolean_senses: Collection[str]
    numeric_senses: Collection[str]
    behaviours: Collection[str]
    route_behaviours: Collection[str]
    is_continuous: bool
    path_methods: Collection[str] = ("astar",)
    machine_directory: Traversable

    @abstractmethod
    def get_mover(self, game: GameType, state: State) -> Mover:
        """Return the character that is to move in `state`."""

    @abstractmethod
    def create_view(self, game: GameType, state: State, memory: Memory, rng: random.Random) -> View:
        """Return the mover's view of the unmasked `state`. It is called once for each move."""

    @abstractmethod
    def select_action(self, view: View, blend: Blend) -> int:
        """Run the behaviours of `blend`, and combine their results. The agent checks the action."""

    @abstractmethod
    def validate_route(self, game: GameType, route: Waypoints) -> None:
        """Raise `InputError` if a character cannot be at a point of `route`."""

    def prepare(self, game: GameType, behaviours: Collection[str | Behaviour]) -> None:  # noqa: B027
        """Precompute what `behaviours` need in `game`, off the clock. By default there is nothing to do."""


type GameDomain = Domain[Game[object], object, CharacterView]
"""A domain whose game, state and view types are known only at run time."""
