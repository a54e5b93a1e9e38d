"""The options of the Monte Carlo tree search agents."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isnan
from typing import Annotated, Literal

from arena.compiler.kernel import bind_kernel
from arena.core.agent import Clock, Decision
from arena.core.game import Game
from arena.errors import check_range

from ..base import SearchAgent
from ..budget import UNLIMITED
from .ismcts import InformationSetSearch, InformationSetTree
from .search import MctsSearch
from .tree import NODE_BYTES, MctsTree

DEFAULT_SIMULATIONS = 1000
MAX_SIMULATIONS = 2**31 - 3

type MctsKernel = Callable[..., tuple[int, float, int, int]]
"""`MctsSearch.decide`, bound to a search."""


@dataclass(frozen=True, kw_only=True)
class MonteCarlo(SearchAgent[MctsKernel]):
    """Monte Carlo tree search (UCT) with random playouts, which needs no evaluation."""

    simulations: Annotated[int | None, "simulations for a move; 1000 if no limit is set"] = None
    nodes: Annotated[int | None, "maximum nodes for a move, playouts included"] = None
    time: Annotated[float | None, "maximum seconds for a move"] = None
    ties: Annotated[Literal["random", "first"], "tie-breaking among moves of equal value"] = "random"
    exploration: Annotated[float, "UCT's exploration constant, for rewards from -1 to 1"] = 1.4
    proofs: Annotated[bool, "propagate proven wins and losses, in two-seat zero-sum games"] = True
    tree_size: Annotated[int, "maximum nodes in the tree, at 32 bytes each"] = 2**22

    trusted = True
    memory_option = "tree_size"

    def __post_init__(self) -> None:
        check_range("simulations", self.simulations, 1, MAX_SIMULATIONS)
        check_range("nodes", self.nodes, 1, 10**15)
        check_range("time", self.time, 0.0001, 10**6)
        check_range("exploration", self.exploration, 0.001, 1000)
        check_range("tree_size", self.tree_size, 1, 2**30)
        super().__post_init__()

    def estimate_memory_bytes(self) -> int:
        """Return the minimum size of the tree: one node for each simulation, up to `tree_size`."""
        return NODE_BYTES * min(self.tree_size, self._get_simulation_limit())

    def create_search_selector[State](self, game: Game[State]) -> MctsSearch[State] | None:
        search = self._create_search(game)
        return search if search.compiled or not game.compiled else None

    def build_kernels[State](self, game: Game[State]) -> MctsKernel:
        search = self._create_search(game)
        return bind_kernel(MctsSearch.decide, search, game.initial(), 0, 0.0, compiled=search.compiled)

    def run_search[State](
        self, kernels: MctsKernel, game: Game[State], state: State, seed: int, clock: Clock
    ) -> Decision:
        action, value, node_count, depth = kernels(state, seed, clock.allowance)
        return Decision(action, None if isnan(value) else value + 0.0, node_count, depth)

    def _get_simulation_limit(self) -> int:
        return self.simulations or (MAX_SIMULATIONS if self.nodes or self.time else DEFAULT_SIMULATIONS)

    def _create_search[State](self, game: Game[State]) -> MctsSearch[State]:
        simulations, exploration = self._get_simulation_limit(), float(self.exploration)
        options = simulations, self.nodes or UNLIMITED, float(self.time or inf), self.ties == "random"
        # A simulation adds the children of one node and, if it is an information set, the node itself.
        nodes_per_simulation = game.action_count + game.hides_information
        capacity = 1 + game.action_count + min(self.tree_size, simulations * nodes_per_simulation)
        if game.hides_information:
            return InformationSetSearch(InformationSetTree(game, capacity, exploration), *options)
        return MctsSearch(MctsTree(game, capacity, exploration, self.proofs), *options)


@dataclass(frozen=True, kw_only=True)
class InformationSetMonteCarlo(MonteCarlo):
    """Information-set MCTS, for games of hidden information. It makes the same decisions as mcts."""

    trusted = True
