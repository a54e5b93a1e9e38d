"""The game proxy that a user's agent receives, which counts the agent's nodes."""

from collections.abc import Callable
from functools import partial
from typing import Self

from ..core.game import Game
from .compiled_rules import (
    INT_TYPES,
    MIN_PLAY_COUNT,
    MIN_TOTAL_PLAY_COUNT,
    CompiledRules,
    Method,
    SuccessorKernel,
    find_compiled_rules,
    load_compiled_rules,
)

type ActionChain = tuple[ActionChain, int] | None
"""A linked list of actions, from the last to the first."""


class NodeCountingGame[State]:
    """Counts each call of `play` as one node, and forwards everything else to the game.

    It also records how each state was reached. If the game raises, that sequence can be replayed with
    every action checked, to tell a fault in the game from an agent's misuse of it.
    """

    def __init__(self, game: Game[State]) -> None:
        self.wrapped_game = game
        self._play: Callable[[State, int], State] = game.play
        self._compiled_rules: CompiledRules | None = None
        self._compiled_methods: dict[str, Method] = {}
        self._play_count = self.counted_nodes = 0
        self._load_threshold = MIN_PLAY_COUNT
        self._chains: dict[int, ActionChain] = {}

    def start_game(self) -> None:
        """Count the calls of `play` so far towards `MIN_TOTAL_PLAY_COUNT` alone."""
        self._load_threshold = min(self._play_count + MIN_PLAY_COUNT, MIN_TOTAL_PLAY_COUNT)

    def select_rules(self) -> None:
        """Use the game's compiled methods if they are loaded, or if the agent has called `play` often.

        Call it between moves, since an agent with a clock of its own would notice the delay.
        """
        rules = find_compiled_rules(self.wrapped_game)
        if rules is None and self._play_count >= self._load_threshold:
            rules, self._play_count = load_compiled_rules(self.wrapped_game), 0
        if rules is not self._compiled_rules:
            for name in self._compiled_methods:
                vars(self).pop(name, None)
            methods = dict(rules.methods) if rules else {}
            self._play = methods.pop("play", self.wrapped_game.play)
            if rules and rules.successor:
                methods |= self._create_successor_methods(rules.successor, methods.get("is_over"))
            self._compiled_rules, self._compiled_methods = rules, methods
            for name, method in methods.items():
                setattr(self, name, method)

    def _create_successor_methods(
        self, kernel: SuccessorKernel, compiled_is_over: Method | None
    ) -> dict[str, Method]:
        """Return `play` and `is_over` for one kernel call a node, which costs as much as the rules do."""
        call, state_class, _ = kernel
        chains, interpreted_play = self._chains, partial(NodeCountingGame.play, self)
        compute_is_over = compiled_is_over or self.wrapped_game.is_over
        create_tuple: Method = tuple.__new__
        last_child, is_last_child_over = object(), False
        last_parent = object()
        parent_chain: ActionChain = None

        def play(state: State, action: int) -> object:
            nonlocal last_child, is_last_child_over, last_parent, parent_chain
            if type(state) is state_class and (type(action) is int or type(action) in INT_TYPES):
                try:
                    fields, is_child_over = call((state, action))
                except Exception:
                    pass
                else:
                    self.counted_nodes += 1
                    child = create_tuple(state_class, fields)
                    last_child, is_last_child_over = child, is_child_over
                    if state is not last_parent:
                        last_parent, parent_chain = state, chains.get(id(state))
                    chains[id(child)] = (parent_chain, action)
                    return child
            return interpreted_play(state, action)

        def is_over(state: State) -> bool:
            return is_last_child_over if state is last_child else compute_is_over(state)

        return {"play": play, "is_over": is_over}

    def __getstate__(self) -> dict[str, object]:
        """Kernels hold addresses of this process."""
        return vars(NodeCountingGame(self.wrapped_game))

    def reset_node_count(self) -> None:
        self._play_count += self.counted_nodes
        self.counted_nodes = 0
        self._chains.clear()

    def add_nodes(self, node_count: int) -> None:
        """Add the nodes of a search that ran on the wrapped game."""
        self.counted_nodes += node_count
        self._play_count -= node_count

    def play(self, state: State, action: int) -> State:
        self.counted_nodes += 1
        child = self._play(state, action)
        # Addresses are reused, so this grows with the states alive at once, not with the nodes.
        self._chains[id(child)] = (self._chains.get(id(state)), action)
        return child

    def actions(self, state: State) -> list[int]:
        """A new list, which the agent may modify."""
        return list(self.wrapped_game.actions(state))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.wrapped_game)  # Makes `isinstance` see the game's class.

    def find_action_sequence(self, state: object) -> list[int]:
        """The actions from the root to `state`; empty unless `play` appears to have returned it."""
        chain, actions = self._chains.get(id(state)), []
        while chain:
            chain, action = chain
            actions.append(action)
        return actions[::-1]

    def __getattr__(self, name: str) -> object:
        if name.startswith("__") or name == "wrapped_game":
            raise AttributeError(name)
        value = getattr(self.wrapped_game, name)
        setattr(self, name, value)
        return value

    def __deepcopy__(self, memo: object) -> Self:
        return self  # A game is immutable, and a copy's nodes would go uncounted.

    def __copy__(self) -> Self:
        return self
