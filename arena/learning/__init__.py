"""Learning from games: evaluation weights, opening and endgame books, and equilibria."""

from ..equilibrium.estimation import Exploitability
from .books import build_book_from_runs, build_book_from_search, build_book_from_solver
from .equilibrium import EquilibriumSolution, solve_equilibrium
from .exploitability import compute_exploitability
from .tuning import TuningResult, tune

__all__ = [
    "EquilibriumSolution",
    "Exploitability",
    "TuningResult",
    "build_book_from_runs",
    "build_book_from_search",
    "build_book_from_solver",
    "compute_exploitability",
    "solve_equilibrium",
    "tune",
]
