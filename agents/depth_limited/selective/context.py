"""The working memory of selective search, and its rules for pruning and reducing."""

from math import inf, log

from arena.compiler.kernel import allocate_buffer
from arena.core.evaluation import Evaluation, WeightedEvaluation, get_default_weights
from arena.core.game import Game
from arena.core.switches import Switches

from ..context import MAX_DEPTH, MAX_PLIES, VariationContext
from ..move_ordering import OrderingOptions
from ..transposition_table import DRAFTS_PER_PASS
from .ordering import SelectiveOrdering

MIN_REDUCTION_DEPTH = 3
MIN_REDUCTION_INDEX = 2
MAX_FUTILITY_DEPTH = 5


def get_futility_margin[State](game: Game[State], evaluation: Evaluation) -> float:
    """Return the game's margin, or infinity for a user's evaluation, whose scale is unknown."""
    if not isinstance(evaluation, WeightedEvaluation):
        return inf
    return float(game.futility_margin(dict(zip(get_default_weights(game), evaluation.weights, strict=True))))


class PruningContext[State](VariationContext[State]):
    """Adds the switches, and the keys of the positions from the root to the current node."""

    def __init__(
        self,
        game: Game[State],
        evaluation: Evaluation,
        table_size: int,
        ordering: OrderingOptions,
        use_quiescence: bool,
        switches: Switches,
    ) -> None:
        super().__init__(game, evaluation, table_size)
        self.ordering = SelectiveOrdering(game, ordering)
        self.use_quiescence, self.switches = use_quiescence, switches
        self.futility_margin = get_futility_margin(game, evaluation) if switches.futility else inf
        self.path_keys = allocate_buffer(MAX_PLIES)
        self.null_move_ply = -1
        """The ply of the position after the latest null move on the path, or -1."""
        self.root_depth = 0

    def prepare_root(self, state: State) -> None:
        self.ordering.clear()
        self.path_keys[0], self.null_move_ply = self.game.key(state), -1

    def is_repetition(self, key: int, ply: int) -> bool:
        """Add `key` to the path, and return whether it has occurred since the latest null move."""
        self.path_keys[ply] = key
        for earlier_ply in range(max(self.null_move_ply, 0), ply):
            if self.path_keys[earlier_ply] == key:
                return True
        return False

    def shift_distance(self, value: float, plies: int) -> float:
        """Return a win or a loss as if it came `plies` later, and any other value unchanged."""
        if not self.is_decisive(value):
            return value
        return value - plies * self.ply_penalty if value > 0 else value + plies * self.ply_penalty

    def probe_table(self, key: int, depth: int, ply: int) -> tuple[float, float, int]:
        """Return bounds on the value at `depth` or, with `deep_hits`, deeper, and the best move."""
        table = self.table
        draft = table.get_draft(key)
        is_deep_enough = self.switches.deep_hits and draft % DRAFTS_PER_PASS >= depth
        lower, upper, move = table.probe(key, draft - table.pass_draft if is_deep_enough else depth)
        if draft < table.pass_draft and (lower > -inf or upper < inf):
            self.reached_horizon = True  # An earlier pass may have evaluated a position for this entry.
        return self.shift_distance(lower, ply), self.shift_distance(upper, ply), move

    def store_bounds(self, key: int, depth: int, ply: int, lower: float, upper: float, move: int) -> None:
        """Store wins and losses by their distance from the position, which may recur at another ply."""
        self.table.store(key, depth, self.shift_distance(lower, -ply), self.shift_distance(upper, -ply), move)

    def get_extension(self, gives_check: bool, depth: int, ply: int) -> int:
        """Return the plies to add for a move. The bounds end a perpetual check."""
        is_within_bounds = ply < 2 * self.root_depth and ply + depth < MAX_DEPTH
        return int(self.switches.extensions and gives_check and is_within_bounds)

    def get_reduction(self, depth: int, index: int, is_principal: bool) -> int:
        """Return the plies to subtract for the quiet move at `index`. At least one ply remains."""
        if not self.switches.reductions or depth < MIN_REDUCTION_DEPTH or index < MIN_REDUCTION_INDEX:
            return 0
        return max(0, min(int(0.75 + log(depth) * log(index + 1) / 2.25) - is_principal, depth - 2))

    def get_margin(self, depth: int) -> float:
        """Return the most that `depth` plies of quiet moves are assumed to change the evaluation."""
        return self.futility_margin * depth if depth <= MAX_FUTILITY_DEPTH else inf

    def get_move_limit(self, depth: int) -> int:
        """Return the index from which quiet moves are pruned."""
        return 4 + depth * depth if self.get_margin(depth) < inf else self.game.action_count
