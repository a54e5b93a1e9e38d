"""Information-set MCTS: each simulation samples a full state, and each node is an information set."""

import numpy as np

from arena.compiler.kernel import allocate_buffer
from arena.core.game import Game
from arena.core.playout import sample_chance_outcome
from arena.core.primitives import wrap
from arena.core.rng import mix64, to_bounded_int
from arena.core.rules import CHANCE
from arena.core.sampler import create_sampler

from .search import MctsSearch, finish_simulation
from .tree import ACTION, CHILD_COUNT, MAX_PATH_LENGTH, ROOT, VISIT_COUNT, MctsTree

MAX_BUCKET_COUNT = 2**20
END_OF_CHAIN = ROOT
"""The root is in no chain."""

# The columns of `InformationSetTree.links`.
KEY, NEXT_NODE = range(2)


class InformationSetTree[State](MctsTree[State]):
    """Alternates between the nodes of information sets and their children, which are the legal actions.

    A chained hash table finds the information set that follows an action, by the key of the masked state.
    Each seat therefore has one set of statistics for all the states that it cannot tell apart.
    """

    def __init__(self, game: Game[State], capacity: int, exploration: float) -> None:
        self.sampler = create_sampler(game)
        game = game if self.sampler.compiled else game.interpreted()
        super().__init__(game, capacity, exploration, proofs=False)
        self.buckets = allocate_buffer(min(capacity, MAX_BUCKET_COUNT), dtype=np.int32)
        self.links = allocate_buffer(capacity, 2)

    def get_bucket(self, key: int) -> int:
        return to_bounded_int(mix64(key), len(self.buckets))

    def get_chain_head(self, bucket: int) -> int:
        """Return the newest node of `bucket`. Stale entries are detected, so the table is never cleared."""
        node = int(self.buckets[bucket])
        is_information_set = node < self.size and self.nodes[node, CHILD_COUNT] > 0
        is_current = is_information_set and self.get_bucket(self.links[node, KEY]) == bucket
        return node if is_current else END_OF_CHAIN

    def find_information_set(self, state: State, seat: int) -> int:
        """Return the node of what `seat` sees in `state`, added if new, or `END_OF_CHAIN` if full."""
        key = wrap(self.game.key(self.game.mask_state(state, seat)))
        bucket = self.get_bucket(key)
        node = head = self.get_chain_head(bucket)
        while node != END_OF_CHAIN and self.links[node, KEY] != key:
            node = self.links[node, NEXT_NODE]
        if node == END_OF_CHAIN and self.size + self.game.action_count < len(self.nodes):
            node = self.buckets[bucket] = self.size
            self.links[node, KEY], self.links[node, NEXT_NODE] = key, head
            self.add_node(0)
            self.expand_node(node, state, True)
        return node


class InformationSetSearch[State](MctsSearch[State]):
    """Searches from a masked state. Chance outcomes are sampled, and have no nodes."""

    tree: InformationSetTree[State]

    def run_simulation(self, root_state: State) -> None:
        """Sample a full state, descend to an unvisited action and finish the simulation from there."""
        tree = self.tree
        game, nodes, path = tree.game, tree.nodes, tree.path
        state = tree.sampler.sample_state(root_state, game.player(root_state), tree.draw_random_bits())
        path_length, is_leaf = 1, False
        while not is_leaf and not game.is_over(state) and path_length < MAX_PATH_LENGTH:
            seat = game.player(state)
            if seat == CHANCE:
                action = sample_chance_outcome(game, state, tree.draw_random_bits())
            else:
                node = ROOT
                if path_length > 1:
                    node = tree.find_information_set(state, seat)
                    if node == END_OF_CHAIN:
                        break
                child = tree.select_child(node)
                nodes[node, VISIT_COUNT] += node != ROOT  # Backpropagation counts the root's visits.
                path[path_length, 0], path[path_length, 1] = child, seat
                path_length += 1
                action, is_leaf = int(nodes[child, ACTION]), nodes[child, VISIT_COUNT] == 0
            if not tree.budget.count_node():
                return
            state = game.play(state, action)
        finish_simulation(tree, state, path_length, path_length - 1)
