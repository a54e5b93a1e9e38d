"""The agent that plays an approximate Nash equilibrium."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from arena.adapters.counting_game import NodeCountingGame
from arena.artifacts.header import read_artifact
from arena.artifacts.policy import Policy
from arena.core.agent import Clock, Decision
from arena.core.game import Game
from arena.core.rng import get_random_bits, to_uniform_float
from arena.equilibrium.policy import TabularPolicy
from arena.equilibrium.solver import MAX_ITERATIONS, Method, SolverSettings, run_solver
from arena.errors import InputError, check_range

from .base import SearchAgent

type PolicyLookup = Callable[..., dict[int, float]]


@dataclass(frozen=True, kw_only=True)
class Cfr(SearchAgent[PolicyLookup]):
    """Plays an equilibrium of a two-seat zero-sum game, from counterfactual regret minimization."""

    iterations: Annotated[int | None, "iterations; by default until the exploitability is 0.001"] = None
    method: Annotated[Method, "discounted CFR, CFR+, or Monte Carlo CFR for a large game"] = "dcfr"
    policy: Annotated[str | None, "a policy file from `arena solve`, to play without solving"] = None

    _policy_file: Policy | None = field(init=False, repr=False, compare=False, default=None)

    trusted = True

    def __post_init__(self) -> None:
        check_range("iterations", self.iterations, 1, MAX_ITERATIONS)
        if self.policy is not None:
            if self.iterations is not None or self.method != Cfr.method:
                raise InputError("policy is already solved, so iterations and method do not apply to it")
            object.__setattr__(self, "_policy_file", read_artifact(self.policy, Policy))
        super().__post_init__()

    def build_kernels[State](self, game: Game[State]) -> PolicyLookup:
        if self._policy_file:
            return self._policy_file.create_table(game, str(self.policy)).get_probabilities
        result = run_solver(game, SolverSettings(self.method, iterations=self.iterations))
        return TabularPolicy(game, result.iterate_entries(), self.method == "mccfr").get_probabilities

    def get_action_probabilities[State](self, game: Game[State], state: State) -> dict[int, float]:
        """Look up the distribution from which `decide` samples.

        Args:
            game: The game being played.
            state: A state in which a seat is to move. Only what that seat sees of it is used.

        Returns:
            The probability of each legal action.

        Raises:
            InputError: If `state` is terminal or a chance node, or if `game` cannot be solved.
        """
        return self.get_kernels(game.wrapped_game if isinstance(game, NodeCountingGame) else game)(state)

    def run_search[State](
        self, kernels: PolicyLookup, game: Game[State], state: State, seed: int, clock: Clock
    ) -> Decision:
        probabilities = {action: probability for action, probability in kernels(state).items() if probability}
        threshold = to_uniform_float(get_random_bits(seed, 0))
        for action, probability in probabilities.items():  # noqa: B007
            if (threshold := threshold - probability) < 0:
                break
        return Decision(action, nodes=1, depth=0)
