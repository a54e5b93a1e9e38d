"""Alpha-beta search, with an option for each enhancement."""

from dataclasses import dataclass
from math import inf
from typing import Annotated

from arena.core.evaluation import Evaluation
from arena.core.game import Game
from arena.core.rules import CHANCE
from arena.core.switches import Switches, resolve_switches

from ..move_list import NO_MOVE
from .context import MAX_PLIES, MIN_TABLE_DEPTH, SearchContext, VariationContext, add_epsilon, get_bounds
from .determinization import Determinization
from .iterative_deepening import RootSearch, SearchLimits
from .move_ordering import MoveOrdering, OrderingOptions
from .selective.root import SelectiveRootSearch
from .selective.search import SelectiveContext
from .tracing import TraceableAgent

MIN_PVS_DEPTH = 2
"""At a smaller remaining depth, re-searching a child costs more than a null window saves."""


class AlphaBetaContext[State](VariationContext[State]):
    """Adds move ordering, and the enhancements that `agent` enables."""

    def __init__(self, game: Game[State], evaluation: Evaluation, table_size: int, agent: AlphaBeta) -> None:
        super().__init__(game, evaluation, table_size)
        self.ordering = MoveOrdering(game, agent.get_ordering_options())
        self.use_pvs = agent.is_enabled(agent.pvs)
        self.use_quiescence = agent.is_enabled(agent.quiescence) and type(game).is_quiet is not Game.is_quiet
        self.use_star1 = agent.is_enabled(agent.star1)

    def search_root_child(self, child: State, depth: int, alpha: float) -> float:
        if self.use_pvs and depth >= MIN_PVS_DEPTH and alpha > -inf:
            value = search_alphabeta(self, child, depth, 1, alpha, add_epsilon(alpha), 1.0)
            if value <= alpha:
                return value
        return search_alphabeta(self, child, depth, 1, alpha, inf, 1.0)

    def prepare_root(self, state: State) -> None:
        self.ordering.clear()


def search_alphabeta[State](
    context: AlphaBetaContext[State],
    state: State,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
    parent_sign: float,
) -> float:
    """Return the value of `state`: exact inside the window, else a fail-soft bound.

    The window and the result are for the caller's seat: `parent_sign` is 1 for the root seat, else -1.
    `trace_search_tree` reads the parameters `state`, `alpha`, `beta` and `parent_sign` by name.
    """
    game = context.game
    context.variation_lengths[ply] = 0
    if not context.budget.count_node():
        return 0.0
    if game.is_over(state):
        return parent_sign * context.evaluate_terminal(state, context.root_seat, ply)
    seat = game.player(state)
    if seat == CHANCE:
        return search_chance_node(context, state, depth, ply, alpha, beta, parent_sign)
    if depth <= 0 and (not context.use_quiescence or ply + 1 >= MAX_PLIES or game.is_quiet(state)):
        return parent_sign * context.evaluate_horizon(state, context.root_seat)

    # From here on values are for `seat`, so that one loop handles max and min nodes.
    sign, alpha, beta = context.orient_window(seat, parent_sign, alpha, beta)
    flip = sign * parent_sign
    best_value, best_move = -inf, NO_MOVE
    if depth <= 0:  # Quiescence search: `seat` may stand pat or make a noisy move.
        best_value = sign * context.evaluate_horizon(state, context.root_seat)
        if best_value >= beta:
            return flip * best_value

    use_table = context.use_table and depth >= MIN_TABLE_DEPTH
    key = game.key(state) if use_table else 0
    if use_table:
        lower, upper, best_move = context.table.probe(key, depth)
        if lower >= beta or lower == upper:
            return flip * lower
        if upper <= alpha:
            return flip * upper

    use_pvs = context.use_pvs and depth > MIN_PVS_DEPTH
    moves, child_alpha = context.ordering.moves[ply], max(alpha, best_value)
    for index in range(context.ordering.order_moves(game, state, seat, ply, best_move)):
        action = int(moves[index])  # A game may yield NumPy integers, which overflow.
        if depth <= 0 and not game.is_noisy(state, action):
            continue
        child = game.play(state, action)
        # Principal variation search: test each later move with a null window first.
        child_beta = min(beta, add_epsilon(child_alpha)) if use_pvs and index else beta
        value = search_alphabeta(context, child, depth - 1, ply + 1, child_alpha, child_beta, sign)
        if child_beta < beta and child_beta <= value < beta:
            value = search_alphabeta(context, child, depth - 1, ply + 1, child_alpha, beta, sign)
        if value > best_value:
            best_value, best_move = value, action
        if value >= beta:
            context.cutoff_count += 1
            context.ordering.record_cutoff(seat, ply, depth, action)
            break
        if value > child_alpha:
            child_alpha = value
            context.update_variation(ply, action)

    if use_table:
        lower, upper = get_bounds(best_value, alpha, beta)
        context.table.store(key, depth, lower, upper, best_move)
    return flip * best_value


def search_chance_node[State](
    context: AlphaBetaContext[State],
    state: State,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
    parent_sign: float,
) -> float:
    """Return the expected value over the outcomes of a chance node.

    Star1 pruning stops once the remaining outcomes cannot bring the expected value inside the window,
    even if all are wins or all are losses. The tolerance prevents cutoffs caused by rounding error.
    """
    total, remaining_probability = 0.0, 1.0
    tolerance = 1e-9 * context.win_value
    for outcome, probability in context.game.chances(state):
        remaining_probability -= probability
        margin = max(remaining_probability, 0.0) * context.win_value + tolerance
        child_alpha, child_beta = -inf, inf
        if context.use_star1 and probability > 0:
            child_alpha = (alpha - total - margin) / probability
            child_beta = (beta - total + margin) / probability
        child = context.game.play(state, outcome)
        value = search_alphabeta(context, child, depth, ply, child_alpha, child_beta, parent_sign)
        total += probability * value
        context.variation_lengths[ply] = 0
        if value <= child_alpha or value >= child_beta:
            context.cutoff_count += 1
            return min(alpha, total + margin) if value <= child_alpha else max(beta, total - margin)
    return total


@dataclass(frozen=True, kw_only=True)
class AlphaBeta(TraceableAgent):
    """Minimax with pruning. With table and ordering both off it is the textbook algorithm."""

    table: Annotated[bool, "use a transposition table"] = True
    ordering: Annotated[bool, "use move ordering, starting with the table's move"] = True
    deepening: Annotated[bool | None, "use iterative deepening"] = None
    killers: Annotated[bool | None, "order by the latest cutoff moves at the same ply"] = None
    history: Annotated[bool | None, "order by how often a move has caused a cutoff"] = None
    hints: Annotated[bool | None, "order by the game's move priorities"] = None
    pvs: Annotated[bool | None, "use principal variation search"] = None
    quiescence: Annotated[bool | None, "search the game's noisy moves past the depth limit"] = None
    star1: Annotated[bool | None, "prune at chance nodes"] = None
    selective: Annotated[bool | None, "the default of the options below, which may change the value"] = None
    deep_hits: Annotated[bool | None, "use table entries from deeper searches"] = None
    aspiration: Annotated[bool | None, "start each iteration with a window around the last value"] = None
    null_move: Annotated[bool | None, "prune where even a pass causes a cutoff"] = None
    reductions: Annotated[bool | None, "search late quiet moves less deeply"] = None
    futility: Annotated[bool | None, "prune near the leaves by the evaluation and the move count"] = None
    extensions: Annotated[bool | None, "search checks one ply deeper, and every reply to a check"] = None
    repetition: Annotated[bool | None, "score a position that repeats in a variation as a draw"] = None
    partial: Annotated[bool | None, "play the best move of an unfinished iteration"] = None

    trusted = True
    search_code = search_alphabeta.__code__

    def is_enabled(self, option: bool | None) -> bool:
        """Resolve an enhancement's option. None means enabled, unless `table` and `ordering` are both off."""
        return self.table or self.ordering if option is None else option

    def uses_deepening(self) -> bool:
        return self.is_enabled(self.deepening)

    def get_ordering_options(self) -> OrderingOptions:
        """Resolve the options of move ordering. None means the value of `ordering`."""
        options = (self.killers, self.history, self.hints)
        return OrderingOptions(self.ordering, *(self.ordering if each is None else each for each in options))

    def get_switches[State](self, game: Game[State]) -> Switches:
        """Resolve the options of selective search.

        Args:
            game: The game, whose `selective_switches` are the defaults under a node or time limit.

        Returns:
            Whether each switch is on.

        Raises:
            InputError: If a switch is on and `game` has chance or hidden information.
        """
        has_budget = bool(self.nodes or self.time)
        options = {name: getattr(self, name) for name in Switches._fields}
        return resolve_switches(game, options, self.selective, has_budget and self.is_enabled(None))

    def create_context[State](
        self, game: Game[State], evaluation: Evaluation, table_size: int
    ) -> SearchContext[State]:
        if any(switches := self.get_switches(game)):
            ordering, quiescence = self.get_ordering_options(), self.is_enabled(self.quiescence)
            return SelectiveContext(game, evaluation, table_size, ordering, quiescence, switches)
        return AlphaBetaContext(game, evaluation, table_size, self)

    def create_limited_root[State](
        self, context: SearchContext[State], determinization: Determinization[State], limits: SearchLimits
    ) -> RootSearch[State]:
        if isinstance(context, SelectiveContext):
            return SelectiveRootSearch(context, limits, self.uses_deepening(), self.ties == "random")
        return super().create_limited_root(context, determinization, limits)
