"""Node storage for Monte Carlo tree search, and the operations on a single node."""

from math import inf, log, nan, sqrt

import numpy as np

from arena.compiler.kernel import allocate_buffer
from arena.core.game import Game
from arena.core.playout import sample_chance_outcome
from arena.core.rng import get_random_bits, to_bounded_int
from arena.core.rules import CHANCE

from ..budget import Budget
from ..payoff import create_payoff

ROOT = 0
NODE_BYTES = 32
MAX_PATH_LENGTH = 1024
MAX_EXPLORATION_FACTORS = 2**16

# The columns of `MctsTree.nodes` and of `MctsTree.values`.
FIRST_CHILD, CHILD_COUNT, ACTION, VISIT_COUNT = range(4)
MEAN_REWARD, INV_SQRT_VISITS = range(2)


class MctsTree[State]:
    """A tree whose nodes hold no states: each simulation replays the actions from the root.

    `MEAN_REWARD` is the mean payoff of the seat that chose the node. `INV_SQRT_VISITS` is
    1 / sqrt(visit count); it is infinite before the first visit, and zero once the node's value is proven.
    """

    def __init__(self, game: Game[State], capacity: int, exploration: float, proofs: bool) -> None:
        self.game, self.payoff = game, create_payoff(game)
        self.payoff_scale = self.payoff.estimate_scale(game)
        self.exploration = exploration * self.payoff_scale
        self.use_proofs = proofs and game.seats == 2 and game.zero_sum
        self.budget = Budget(game.compiled)
        self.nodes = allocate_buffer(capacity, 4, dtype=np.int32)
        self.values = allocate_buffer(capacity, 2, dtype=np.float64)
        self.path = allocate_buffer(MAX_PATH_LENGTH, 2)
        """Each node that the current simulation selected, and the seat that chose it."""
        self.size = self.seed = self.rng_counter = self.max_depth = 0
        self.exploration_factors = allocate_buffer(min(capacity, MAX_EXPLORATION_FACTORS), dtype=np.float64)
        """By the parent's visit count. An item is zero until it is first needed."""

    def get_exploration_factor(self, parent_visit_count: int) -> float:
        """Return the coefficient of a child's `INV_SQRT_VISITS` in its upper confidence bound."""
        is_in_table = parent_visit_count < len(self.exploration_factors)
        if is_in_table and self.exploration_factors[parent_visit_count]:
            return self.exploration_factors[parent_visit_count]
        factor = self.exploration * sqrt(log(parent_visit_count + 2))
        if is_in_table:
            self.exploration_factors[parent_visit_count] = factor
        return factor

    def draw_random_bits(self) -> int:
        self.rng_counter += 1
        return get_random_bits(self.seed, self.rng_counter)

    def add_node(self, action: int) -> None:
        node = self.size
        self.nodes[node, CHILD_COUNT] = self.nodes[node, VISIT_COUNT] = 0
        self.nodes[node, ACTION] = action
        self.values[node, MEAN_REWARD], self.values[node, INV_SQRT_VISITS] = 0.0, inf
        self.size += 1

    def expand_node(self, node: int, state: State, shuffle: bool) -> None:
        """Add the children of `node`. With `shuffle`, unvisited actions are selected in a random order."""
        nodes, first_child = self.nodes, self.size
        if self.game.player(state) == CHANCE:
            for outcome, _ in self.game.chances(state):
                self.add_node(outcome)
        else:
            for action in self.game.actions(state):
                self.add_node(action)
                if shuffle:
                    sibling = first_child + to_bounded_int(self.draw_random_bits(), self.size - first_child)
                    nodes[self.size - 1, ACTION], nodes[sibling, ACTION] = nodes[sibling, ACTION], action
        if self.size == first_child:
            raise ValueError("a game that is not over has no legal action")
        nodes[node, FIRST_CHILD], nodes[node, CHILD_COUNT] = first_child, self.size - first_child

    def select_child(self, node: int) -> int:
        """Return the child with the highest upper confidence bound."""
        first_child = int(self.nodes[node, FIRST_CHILD])
        exploration_factor = self.get_exploration_factor(self.nodes[node, VISIT_COUNT])
        best_child, best_bound = first_child, -inf
        for child in range(first_child, first_child + self.nodes[node, CHILD_COUNT]):
            bound = self.values[child, MEAN_REWARD] + exploration_factor * self.values[child, INV_SQRT_VISITS]
            best_child, best_bound = child if bound > best_bound else best_child, max(bound, best_bound)
        return best_child

    def sample_chance_child(self, node: int, state: State) -> int:
        """Sample an outcome of the chance node `node`, and return its child."""
        child = int(self.nodes[node, FIRST_CHILD])
        outcome = sample_chance_outcome(self.game, state, self.draw_random_bits())
        while self.nodes[child, ACTION] != outcome:
            child += 1
        return child

    def is_proven(self, node: int) -> bool:
        return bool(self.values[node, INV_SQRT_VISITS] == 0)

    def compute_proven_value(self, node: int) -> float:
        """Return the exact reward of the seat to move at `node`, or NaN if its children do not prove one."""
        first_child = int(self.nodes[node, FIRST_CHILD])
        best_value, all_proven = -inf, True
        for child in range(first_child, first_child + self.nodes[node, CHILD_COUNT]):
            if self.is_proven(child):
                best_value = max(best_value, self.values[child, MEAN_REWARD])
            else:
                all_proven = False
        return best_value if all_proven or best_value >= 1 else nan
