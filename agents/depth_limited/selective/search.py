"""Principal variation search with null moves, reductions, futility pruning and check extensions.

A window and a result are for the caller's side: `parent_sign` is 1 for the root seat and -1 for the others.
"""

from math import inf

from ...move_list import NO_MOVE
from ..context import MAX_PLIES, add_epsilon, get_bounds
from .context import PruningContext

MIN_NULL_MOVE_DEPTH = 2


class SelectiveContext[State](PruningContext[State]):
    """Searches the children of the root with `search_selective`."""

    def search_root_child(self, child: State, depth: int, alpha: float) -> float:
        self.root_depth = depth + 1
        return search_selective(self, child, depth, 1, alpha, inf, 1.0)


def search_selective[State](
    context: PruningContext[State],
    state: State,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
    parent_sign: float,
) -> float:
    """Return an estimate of the value of `state`, which outside the window is a fail-soft bound."""
    game, ordering, switches = context.game, context.ordering, context.switches
    context.variation_lengths[ply] = 0
    key = game.key(state)
    if switches.repetition and context.is_repetition(key, ply):
        context.budget.count_node()
        return 0.0
    if depth <= 0 or game.is_over(state):
        return search_quiescence(context, state, ply, alpha, beta, parent_sign)
    if not context.budget.count_node():
        return 0.0

    # From here on values are for `seat`. Multiplying by `flip` converts them for the caller.
    seat = game.player(state)
    sign, alpha, beta = context.orient_window(seat, parent_sign, alpha, beta)
    flip = sign * parent_sign
    is_principal = alpha == -inf or beta > add_epsilon(add_epsilon(alpha))

    best_value, best_move = -inf, NO_MOVE
    if context.use_table:
        lower, upper, best_move = context.probe_table(key, depth, ply)
        if not is_principal and (lower >= beta or upper <= alpha):
            return flip * (lower if lower >= beta else upper)

    in_check = game.is_in_check(state)
    can_prune = not (is_principal or in_check or context.is_decisive(beta))
    can_pass = (
        switches.null_move
        and depth >= MIN_NULL_MOVE_DEPTH
        and context.null_move_ply != ply
        and game.can_pass(state)
    )
    margin, is_futile = context.get_margin(depth), False
    if can_prune and (can_pass or margin < inf):
        static_value = sign * context.evaluate_horizon(state, context.root_seat)
        if static_value - margin >= beta:  # Reverse futility pruning.
            return flip * (static_value - margin)
        is_futile = static_value + margin + context.futility_margin <= alpha
        if can_pass and static_value >= beta:  # Null-move pruning.
            previous_ply, context.null_move_ply = context.null_move_ply, ply + 1
            value = search_selective(
                context, game.pass_turn(state), depth - 4 - depth // 5, ply + 1, alpha, beta, sign
            )
            context.null_move_ply = previous_ply
            if value >= beta:  # A win after a pass is not a proven win.
                return flip * (beta if context.is_decisive(value) else value)

    move_count = ordering.score_moves(game, state, seat, ply, best_move, False)
    if move_count == 0:
        raise ValueError("a game that is not over has no legal action")
    for index in range(move_count):
        action = ordering.select_move(ply, index, move_count)
        is_quiet = ordering.is_quiet_move(ply, index)
        # A loss is proven only if every move has been searched.
        can_skip = can_prune and is_quiet and not context.is_decisive(best_value)
        is_late = index >= context.get_move_limit(depth)
        # At depth 1, playing every late move to find the checks pays only where a pass has ignored a threat.
        if can_skip and is_late and depth == 1 and context.null_move_ply != ply:
            break
        child = game.play(state, action)
        gives_check = game.is_in_check(child)
        if can_skip and (is_futile or is_late) and not gives_check:
            continue

        child_depth = depth - 1 + context.get_extension(gives_check, depth, ply)
        is_reducible = is_quiet and not in_check and not gives_check
        reduction = context.get_reduction(depth, index, is_principal) if is_reducible else 0
        child_alpha = max(alpha, best_value)
        child_beta = min(beta, add_epsilon(child_alpha)) if index and is_principal else beta
        while True:  # A move that beats alpha is searched again at full depth, then with the full window.
            value = search_selective(
                context, child, child_depth - reduction, ply + 1, child_alpha, child_beta, sign
            )
            if reduction and value > child_alpha:
                reduction = 0
            elif child_alpha < value < beta and child_beta < beta:
                child_beta = beta
            else:
                break
        if context.budget.exhausted:
            return 0.0

        best_value = max(best_value, value)
        if value > child_alpha:
            best_move = action
            context.update_variation(ply, action)
        if value >= beta:
            context.cutoff_count += 1
            if is_quiet:
                ordering.record_quiet_cutoff(seat, ply, depth, index)
            break

    if context.use_table:
        # Where positions repeat, a draw may depend on the path, so it bounds nothing for another path.
        is_bound = best_value != 0 or not switches.repetition
        lower, upper = get_bounds(best_value, alpha, beta) if is_bound else (-inf, inf)
        context.store_bounds(key, depth, ply, lower, upper, best_move)
    return flip * best_value


def search_quiescence[State](
    context: PruningContext[State], state: State, ply: int, alpha: float, beta: float, parent_sign: float
) -> float:
    """Return the value of `state` after its noisy moves. A seat in check may not stand pat."""
    game, ordering = context.game, context.ordering
    if not context.budget.count_node():
        return 0.0
    if game.is_over(state):
        return parent_sign * context.evaluate_terminal(state, context.root_seat, ply)
    seat = game.player(state)
    sign, alpha, beta = context.orient_window(seat, parent_sign, alpha, beta)
    flip = sign * parent_sign

    can_continue = context.use_quiescence and ply + 1 < MAX_PLIES
    in_check = can_continue and context.switches.extensions and game.is_in_check(state)
    best_value = -inf
    if not in_check:
        best_value = sign * context.evaluate_horizon(state, context.root_seat)
        if best_value >= beta or not can_continue or game.is_quiet(state):
            return flip * best_value

    move_count = ordering.score_moves(game, state, seat, ply, NO_MOVE, not in_check)
    for index in range(move_count):
        child = game.play(state, ordering.select_move(ply, index, move_count))
        value = search_quiescence(context, child, ply + 1, max(alpha, best_value), beta, sign)
        best_value = max(best_value, value)
        if best_value >= beta:
            context.cutoff_count += 1
            break
        # Quiet replies to a check serve only to avoid a loss, so the first one that does ends the loop.
        if ordering.is_quiet_move(ply, index) and not context.is_decisive(best_value):
            context.reached_horizon = True
            break
    return flip * best_value
