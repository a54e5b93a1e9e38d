"""Exact values in games without chance, by null-window searches to terminal states."""

from arena.compiler.kernel import allocate_buffer
from arena.core.buffer import Buffer
from arena.core.game import Game
from arena.core.primitives import highest_bit
from arena.core.search_hints import QUICKEST_WIN, WIN_VALUE

from ..budget import Budget
from ..move_list import NO_MOVE, fill_root_moves
from .bounds_table import VALUE_INFINITY, BoundsTable

MAX_SOLVER_PLIES = 300


class SolverContext[State]:
    """The solver's working memory for one game."""

    def __init__(self, game: Game[State], table_size: int) -> None:
        self.game = game
        self.budget = Budget(game.compiled)
        self.table = BoundsTable(table_size)
        self.ply_penalty = 1 if game.objective == QUICKEST_WIN else 0
        self.moves = allocate_buffer(MAX_SOLVER_PLIES + 1, game.action_count)
        self.priorities = allocate_buffer(MAX_SOLVER_PLIES + 1, game.action_count)
        self.keys = allocate_buffer(MAX_SOLVER_PLIES + 1, game.action_count)
        self.root_move = NO_MOVE
        self.max_depth = 0
        self.exceeded_ply_limit = False

    def start_decision(self, node_limit: int, deadline: float) -> None:
        self.budget.start(node_limit, deadline)
        self.budget.count_node()
        self.table.clear()
        self.root_move, self.max_depth, self.exceeded_ply_limit = NO_MOVE, 1, False

    def discount_value(self, value: int) -> int:
        """Convert a node's `value` to that of its parent, for which a win or a loss is one ply further."""
        return value - self.ply_penalty * ((value > 0) - (value < 0))

    def get_child_beta(self, beta: int) -> int:
        """Return the least value of a child whose `discount_value` reaches `beta`."""
        return beta + (self.ply_penalty if beta > 0 else -self.ply_penalty)

    def get_static_bounds(self, state: State, seat: int) -> tuple[int, int]:
        """Return the lower and upper bounds that the game gives for `seat`, without a search."""
        game = self.game
        if game.is_over(state):
            value = int(game.exact_value(state, seat))
            return value, value
        lower, upper = game.bounds(state)
        return (lower, upper) if game.player(state) == seat else (-upper, -lower)


def search_null_window[State](
    context: SolverContext[State], state: State, key: int, caller_seat: int, ply: int, beta: int
) -> int:
    """Return a lower bound of at least `beta`, or an upper bound below it, on the value for `caller_seat`."""
    game, budget, table = context.game, context.budget, context.table
    moves, priorities, keys = context.moves, context.priorities, context.keys
    seat, initial_node_count = game.player(state), budget.node_count
    sign, beta = (1, beta) if seat == caller_seat else (-1, 1 - beta)  # From here on values are for `seat`.
    lower, upper = table.probe(key)
    if lower >= beta or upper < beta:
        return sign * (lower if lower >= beta else upper)
    if ply >= MAX_SOLVER_PLIES and not budget.exhausted:
        budget.exhausted = context.exceeded_ply_limit = True
    if budget.exhausted:
        return 0
    context.max_depth = max(context.max_depth, ply + 1)

    # Resolve the moves whose static bounds suffice, and insertion-sort the rest by priority.
    child_beta = context.get_child_beta(beta)
    best_value, best_move, move_count = -VALUE_INFINITY, NO_MOVE, 0
    for action, priority in game.candidates(state):
        child = game.play(state, action)
        budget.count_node()
        child_lower, child_upper = context.get_static_bounds(child, seat)
        if child_lower >= child_beta:
            best_value, best_move, move_count = child_lower, action, 0
            break
        if child_upper < child_beta:
            best_value = max(best_value, child_upper)
            continue
        child_key = game.solver_key(child)
        table.prefetch_entry(child_key)
        slot = move_count
        while slot and priorities[ply, slot - 1] < priority:
            moves[ply, slot], priorities[ply, slot] = moves[ply, slot - 1], priorities[ply, slot - 1]
            keys[ply, slot] = keys[ply, slot - 1]
            slot -= 1
        moves[ply, slot], priorities[ply, slot], keys[ply, slot] = action, priority, child_key
        move_count += 1

    # Enhanced transposition cutoff: start with a move whose table entry already fails high.
    first_index = 0
    for index in range(1, move_count):
        if -table.probe(keys[ply, index])[1] >= child_beta:
            first_index = index
            break

    for step in range(move_count):
        index = first_index if step == 0 else step - 1 if step <= first_index else step
        child = game.play(state, moves[ply, index])
        value = search_null_window(context, child, keys[ply, index], seat, ply + 1, child_beta)
        if value > best_value:
            best_value, best_move = value, moves[ply, index]
            if best_value >= child_beta:
                break

    best_value = context.discount_value(best_value)
    if best_value >= beta:
        lower = best_value
        if ply == 0:
            context.root_move = best_move
    else:
        upper = best_value
    table.store(key, lower, upper, highest_bit(budget.node_count - initial_node_count | 1))
    return sign * best_value


def bisect_value[State](
    context: SolverContext[State], state: State, seat: int, ply: int, outcome_only: bool
) -> int:
    """Return the exact value of `state` for `seat`, or with `outcome_only` a value of the same sign.

    Windows far from zero are tested first, because an early win is cheap to prove or disprove.
    """
    lower, upper = context.get_static_bounds(state, seat)
    key = context.game.solver_key(state)
    while lower < upper and not context.budget.exhausted and not (outcome_only and (lower > 0 or upper < 0)):
        middle = (lower + upper) // 2
        middle = min(middle, -(-lower // 2)) if middle <= 0 else max(middle, upper // 2)
        beta = (1 if upper > 0 else 0) if outcome_only else middle + 1
        value = search_null_window(context, state, key, seat, ply, beta)
        lower, upper = (max(value, lower), upper) if value >= beta else (lower, min(value, upper))
    if context.exceeded_ply_limit and context.ply_penalty:
        return find_forced_result(context, state, seat, ply)
    return upper if upper < 0 else lower


def find_forced_result[State](context: SolverContext[State], state: State, seat: int, ply: int) -> int:
    """Return the value of a forced win or loss in a game with cycles, by deepening one ply at a time."""
    context.exceeded_ply_limit = context.budget.exhausted = False
    context.table.clear()
    context.root_move, key = NO_MOVE, context.game.solver_key(state)
    for win_value in range(int(WIN_VALUE) - 1, int(WIN_VALUE) + ply - MAX_SOLVER_PLIES, -1):
        if search_null_window(context, state, key, seat, ply, win_value) >= win_value:
            return win_value
        if search_null_window(context, state, key, seat, ply, 1 - win_value) <= -win_value:
            return -win_value
    context.budget.exhausted = True
    return 0


def prove_lower_bound[State](context: SolverContext[State], state: State, action: int, bound: int) -> bool:
    """Return whether the value of the root move `action` is proven, within the budget, to reach `bound`."""
    game, seat = context.game, context.game.player(state)
    child, beta = game.play(state, action), context.get_child_beta(bound)
    context.budget.count_node()
    lower, upper = context.get_static_bounds(child, seat)
    if lower >= beta or upper < beta:
        return lower >= beta
    value = search_null_window(context, child, game.solver_key(child), seat, 1, beta)
    return value >= beta and not context.budget.exhausted


def solve_root[State](
    context: SolverContext[State], state: State, shuffle: bool, seed: int, node_limit: int, deadline: float
) -> tuple[int, int, int, int]:
    """Return an optimal action (`NO_MOVE` if the budget ran out), its value, the node count and the depth."""
    budget, moves = context.budget, context.moves
    context.start_decision(node_limit, deadline)
    value = bisect_value(context, state, context.game.player(state), 0, False)
    action = NO_MOVE if budget.exhausted else context.root_move
    if not budget.exhausted and (shuffle or action == NO_MOVE):
        if action != NO_MOVE:  # Random tie-breaking gets only a small additional node budget.
            extra_nodes = budget.node_count // 32 + min(budget.node_count + 50, 600)
            budget.node_limit = min(node_limit, budget.node_count + extra_nodes)
            budget.next_check_at = budget.node_count
        for index in range(fill_root_moves(context.game, state, moves, shuffle, seed)):
            if moves[0, index] == action or prove_lower_bound(context, state, moves[0, index], value):
                action = moves[0, index]
                break
    return action, value, budget.node_count, context.max_depth


def compute_action_values[State](
    context: SolverContext[State],
    state: State,
    values: Buffer[int],
    outcome_only: bool,
    node_limit: int,
    deadline: float,
) -> bool:
    """Write each action's value to `values`. Return False if the budget ran out."""
    context.start_decision(node_limit, deadline)
    game = context.game
    for action in game.actions(state):
        value = bisect_value(context, game.play(state, action), game.player(state), 1, outcome_only)
        values[action] = value if outcome_only else context.discount_value(value)
    return not context.budget.exhausted
