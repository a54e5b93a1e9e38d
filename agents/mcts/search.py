"""Monte Carlo tree search with UCT: selection, expansion, rollout and backpropagation."""

from math import inf, isnan, nan, sqrt

from arena.core.rules import CHANCE

from ..budget import compute_deadline
from ..rollout import run_rollout
from .tree import (
    ACTION,
    CHILD_COUNT,
    FIRST_CHILD,
    INV_SQRT_VISITS,
    MAX_PATH_LENGTH,
    MEAN_REWARD,
    ROOT,
    VISIT_COUNT,
    MctsTree,
)


def finish_simulation[State](tree: MctsTree[State], state: State, path_length: int, depth: int) -> None:
    """Run a rollout from `state`, the end of `tree.path` after `depth` decisions, and backpropagate it."""
    is_terminal_node = tree.game.is_over(state)
    state = run_rollout(tree.game, state, tree.draw_random_bits(), tree.budget)
    if not tree.budget.exhausted:
        tree.max_depth = max(tree.max_depth, depth)
        backpropagate(tree, state, path_length, tree.use_proofs and is_terminal_node)


def backpropagate[State](
    tree: MctsTree[State], terminal_state: State, path_length: int, proven: bool
) -> None:
    """Update the nodes of `tree.path` with the payoffs of `terminal_state`.

    With `proven`, the exact value propagates upwards until a chance node or a node that it does not prove.
    """
    nodes, values, path = tree.nodes, tree.values, tree.path
    nodes[ROOT, VISIT_COUNT] += 1
    exact_value = float(tree.game.reward(terminal_state, 0))  # Always for seat 0.
    for index in range(path_length - 1, 0, -1):
        node, seat = path[index, 0], path[index, 1]
        nodes[node, VISIT_COUNT] += 1
        proven = proven and seat != CHANCE
        if proven:
            values[node, MEAN_REWARD] = -exact_value if seat else exact_value
            values[node, INV_SQRT_VISITS] = 0.0
            parent_value = tree.compute_proven_value(path[index - 1, 0])
            proven, exact_value = not isnan(parent_value), -parent_value if seat else parent_value
        elif seat != CHANCE and not tree.is_proven(node):
            weight = 1 / nodes[node, VISIT_COUNT]
            reward = tree.payoff.get_value(tree.game, terminal_state, seat)
            values[node, MEAN_REWARD] += (reward - values[node, MEAN_REWARD]) * weight
            values[node, INV_SQRT_VISITS] = sqrt(weight)
    if proven:
        values[ROOT, INV_SQRT_VISITS] = 0.0


def select_best_child[State](tree: MctsTree[State]) -> int:
    """Return the root's most visited child, unless another is a proven win or it is a proven loss."""
    best_child, best_score = 1, -inf
    for child in range(1, 1 + tree.nodes[ROOT, CHILD_COUNT]):
        mean_reward, visit_count = tree.values[child, MEAN_REWARD], tree.nodes[child, VISIT_COUNT]
        is_decisive = tree.is_proven(child) and (abs(mean_reward) >= 1 or tree.is_proven(ROOT))
        score = visit_count + mean_reward / (4 * tree.payoff_scale)
        score += 1e12 * mean_reward if is_decisive else 0.0
        if score > best_score:
            best_child, best_score = child, score
    return best_child


class MctsSearch[State]:
    """Runs simulations until a limit is reached or the root is proven, then selects a root move."""

    def __init__(
        self, tree: MctsTree[State], simulation_limit: int, node_limit: int, time_limit: float, shuffle: bool
    ) -> None:
        self.tree, self.shuffle, self.compiled = tree, shuffle, tree.game.compiled
        self.simulation_limit, self.node_limit, self.time_limit = simulation_limit, node_limit, time_limit

    def select_action(self, state: State, seed: int) -> int:
        return self.decide(state, seed, inf)[0]

    def decide(self, state: State, seed: int, allowance: float) -> tuple[int, float, int, int]:
        """Return the best action, its mean reward (NaN if unvisited), the node count and the tree depth."""
        tree = self.tree
        tree.seed = seed
        tree.size = tree.rng_counter = tree.max_depth = 0
        tree.budget.start(self.node_limit, compute_deadline(min(self.time_limit, allowance)))
        tree.budget.count_node()
        tree.add_node(0)
        tree.expand_node(ROOT, state, self.shuffle)
        for _ in range(self.simulation_limit):
            self.run_simulation(state)
            if tree.budget.exhausted or tree.is_proven(ROOT):
                break
        best_child = select_best_child(tree)
        value = tree.values[best_child, MEAN_REWARD] if tree.nodes[best_child, VISIT_COUNT] else nan
        return int(tree.nodes[best_child, ACTION]), value, tree.budget.node_count, tree.max_depth

    def run_simulation(self, root_state: State) -> None:
        """Descend from the root to an unvisited node, and finish the simulation from there."""
        tree, state = self.tree, root_state
        game, nodes, path = tree.game, tree.nodes, tree.path
        node, path_length, depth, is_leaf = ROOT, 1, 0, False
        while not is_leaf and not game.is_over(state) and path_length < MAX_PATH_LENGTH:
            if not nodes[node, CHILD_COUNT]:
                if tree.size + game.action_count > len(nodes):
                    break
                tree.expand_node(node, state, True)
            seat = game.player(state)
            # Children are first visited in order. Below the root, a node's own first visit selects none.
            selection_count = nodes[node, VISIT_COUNT] - (node != ROOT)
            if seat == CHANCE:
                node = tree.sample_chance_child(node, state)
                is_leaf = not nodes[node, VISIT_COUNT]
            elif selection_count < nodes[node, CHILD_COUNT]:
                node, is_leaf = nodes[node, FIRST_CHILD] + selection_count, True
            else:
                node = tree.select_child(node)
            if not tree.budget.count_node():
                return
            state = game.play(state, int(nodes[node, ACTION]))
            path[path_length, 0], path[path_length, 1] = node, seat
            path_length, depth = path_length + 1, depth + (seat != CHANCE)
        finish_simulation(tree, state, path_length, depth)
