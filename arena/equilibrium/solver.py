"""Runs a variant of CFR until it reaches a tolerance or a number of iterations."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, NamedTuple, get_args

from ..core.game import Game
from ..errors import InputError, check_range, make_unknown_name_error
from ..utils.progress import create_progress_bar
from .cfr import DISCOUNT_RULES, CfrSolver
from .histories import GameTooLargeError
from .monte_carlo import MonteCarloSolver
from .policy import PolicyEntry
from .requirements import validate_by_sampling, validate_traits
from .sequence_form import SequenceForm

Method = Literal["dcfr", "cfr+", "mccfr"]

DEFAULT_TOLERANCE = 1e-3
DEFAULT_ITERATION_LIMIT = 100_000
DEFAULT_SAMPLED_ITERATIONS = 100_000
DEFAULT_INTERPRETED_SAMPLED_ITERATIONS = 10_000
MAX_ITERATIONS = 10**12
_CHECK_INTERVAL = 10
"""Computing the exploitability costs almost as much as an iteration."""
_SAMPLED_BATCH_SIZE = 100


class SolverSettings(NamedTuple):
    """`arena.learning.solve_equilibrium` documents each field."""

    method: Method = "dcfr"
    tolerance: float | None = None
    iterations: int | None = None
    max_histories: int | None = None
    seed: int = 0
    progress: bool | None = False


class SolverResult(NamedTuple):
    value: float
    exploitability: float | None
    """None if the method samples."""
    iteration_count: int
    set_count: int
    iterate_entries: Callable[[], Iterable[PolicyEntry]]


def run_solver[State](game: Game[State], settings: SolverSettings) -> SolverResult:
    """Approximate an equilibrium. Raise `InputError` if `game` or `settings` is unsuitable."""
    if settings.method not in get_args(Method):
        raise make_unknown_name_error("method", settings.method, get_args(Method))
    check_range("tolerance", settings.tolerance, 0, 10**9)
    check_range("iterations", settings.iterations, 1, MAX_ITERATIONS)
    if settings.method == "mccfr":
        return _run_monte_carlo(game, settings)
    try:
        form = SequenceForm(game, settings.max_histories)
    except GameTooLargeError as error:
        error.args = (f"{error}; the method mccfr samples it instead",)
        raise
    return _run_cfr(form, settings)


def _run_cfr(form: SequenceForm, settings: SolverSettings) -> SolverResult:
    use_default = settings.tolerance is None and not settings.iterations
    tolerance = DEFAULT_TOLERANCE if use_default else settings.tolerance
    limit = settings.iterations or DEFAULT_ITERATION_LIMIT
    solver = CfrSolver(form, DISCOUNT_RULES[settings.method])
    with create_progress_bar(
        settings.progress, "iteration", total=settings.iterations, desc="Solving"
    ) as bar:
        while True:
            solver.run_iterations(count := min(_CHECK_INTERVAL, limit - solver.iteration_count))
            plan = solver.compute_average_plan()
            exploitability = form.compute_exploitability(plan)
            bar.set_postfix_str(f"exploitability {exploitability:.3g}", refresh=False)
            bar.update(count)
            if solver.iteration_count == limit or (tolerance is not None and exploitability <= tolerance):
                break
    value, iterate_entries = form.compute_value(plan), partial(form.to_entries, plan)
    return SolverResult(value, exploitability, solver.iteration_count, form.set_count, iterate_entries)


def _run_monte_carlo[State](game: Game[State], settings: SolverSettings) -> SolverResult:
    if settings.tolerance is not None:
        raise InputError("the method mccfr cannot stop at a tolerance; give it a number of iterations")
    validate_traits(game)
    validate_by_sampling(game)
    limit = settings.iterations or (
        DEFAULT_SAMPLED_ITERATIONS if game.compiled else DEFAULT_INTERPRETED_SAMPLED_ITERATIONS
    )
    solver = MonteCarloSolver(game, settings.seed)
    with create_progress_bar(settings.progress, "iteration", total=limit, desc="Sampling") as bar:
        while count := min(_SAMPLED_BATCH_SIZE, limit - solver.iteration_count):
            solver.run_iterations(count)
            bar.set_postfix_str(f"{solver.set_count:,} information sets", refresh=False)
            bar.update(count)
    return SolverResult(solver.estimate_value(), None, limit, solver.set_count, solver.iterate_entries)
