"""`solve_equilibrium` and its result."""

from functools import cached_property
from pathlib import Path

from ..artifacts.header import describe_game, write_artifact
from ..artifacts.policy import Policy
from ..core.game import Game
from ..equilibrium.policy import TabularPolicy
from ..equilibrium.solver import Method, SolverResult, SolverSettings, run_solver
from ..loading.factory import make_game


class EquilibriumSolution[State]:
    """An approximate Nash equilibrium. `solve_equilibrium` returns one.

    Attributes:
        value: The expected payoff of seat 0. After ``"mccfr"`` it is an estimate.
        exploitability: The mean over both seats of what a best response gains; None after ``"mccfr"``.
        iterations: The number of iterations that were run.
        information_set_count: The number of information sets of both seats; after ``"mccfr"``, those visited.
    """

    def __init__(self, game: Game[State], result: SolverResult) -> None:
        self._game, self._iterate_entries = game, result.iterate_entries
        self.value, self.exploitability = result.value, result.exploitability
        self.iterations, self.information_set_count = result.iteration_count, result.set_count

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in vars(self).items() if not name.startswith("_"))
        return f"EquilibriumSolution({', '.join(fields)})"

    def get_action_probabilities(self, state: State) -> dict[int, float]:
        """Look up the policy of the seat to move.

        Args:
            state: A full state, or one that is masked for the seat to move.

        Returns:
            The probability of each legal action.

        Raises:
            InputError: `state` is terminal, a chance node, or not a state of the game.
        """
        return self._table.get_probabilities(state)

    def list_information_sets(self) -> list[State]:
        """List the information sets.

        Returns:
            The masked state of each.
        """
        return list(self._table.states)

    def save(self, path: str | Path) -> None:
        """Write a policy file, for the agent ``cfr:policy=PATH``.

        Args:
            path: The name of a new file.

        Raises:
            InputError: `path` exists or cannot be written.
        """
        entries, is_sampled = list(self._iterate_entries()), self.exploitability is None
        write_artifact(Policy(**describe_game(self._game), is_sampled=is_sampled, entries=entries), path)

    @cached_property
    def _table(self) -> TabularPolicy[State]:
        return TabularPolicy(self._game, self._iterate_entries(), is_sampled=self.exploitability is None)


def solve_equilibrium(
    game: object,
    tolerance: float | None = None,
    *,
    iterations: int | None = None,
    method: Method = "dcfr",
    max_histories: int | None = None,
    seed: int = 0,
    progress: bool | None = None,
) -> EquilibriumSolution[object]:
    """Approximate a Nash equilibrium of a two-seat zero-sum game with perfect recall.

    The payoff is `Game.score` if the game is ranked by score, and otherwise `Game.reward`.

    Args:
        game: A game or its spec.
        tolerance: The exploitability at which to stop. The default is 0.001, unless `iterations` is given.
        iterations: The maximum number of iterations. The default is 100,000, or 10,000 for ``"mccfr"`` on an
            interpreted game.
        method: ``"dcfr"`` (discounted CFR) or ``"cfr+"``, which enumerate the game, or ``"mccfr"`` (Monte
            Carlo CFR), which samples it.
        max_histories: The largest tree to enumerate. The default is 5 million, or 1 million if interpreted.
        seed: The seed of ``"mccfr"``.
        progress: Whether to show a progress bar. By default, it appears in a terminal or a notebook.

    Returns:
        The average policy, with its value and exploitability.

    Raises:
        InputError: The game is not two-seat zero-sum, lacks perfect recall or is too large to enumerate, or
            an argument is out of range.
    """
    instance = make_game(game)
    settings = SolverSettings(method, tolerance, iterations, max_histories, seed, progress)
    return EquilibriumSolution(instance, run_solver(instance, settings))
