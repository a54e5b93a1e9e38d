"""A match between two agents that stops when a sequential test reaches a verdict."""

from dataclasses import dataclass
from typing import Any

from ..analysis.duel_monitor import DuelMonitor
from ..analysis.sprt import SequentialTest, estimate_elo
from ..api import run
from ..errors import InputError
from ..loading.factory import make_game
from ..results import Results
from ..tournament.config import SprtSettings


@dataclass(frozen=True)
class Duel:
    """The result of `duel`.

    Attributes:
        verdict: ``"better"`` (`elo1` was accepted), ``"not better"`` (`elo0` was) or ``"undecided"``.
        counts: The numbers of pairs in which the first agent scored 0, 1/4, 1/2, 3/4 and 1.
        llr: The final log-likelihood ratio.
        bounds: The ratios at which the test accepts `elo0` and `elo1`.
        elo: The first agent's estimated lead. Early stopping biases it towards the verdict.
        margin: The half-width of the 95% confidence interval of `elo`.
        all_duplicates: Whether every pair had the same moves.
        results: The games that were played.
    """

    verdict: str
    counts: tuple[int, ...]
    llr: float
    bounds: tuple[float, float]
    elo: float
    margin: float
    all_duplicates: bool
    results: Results


def duel(
    first: object,
    second: object,
    game: object,
    *,
    elo0: float = 0,
    elo1: float = 20,
    alpha: float = 0.05,
    beta: float = 0.05,
    rounds: int = 10_000,
    **settings: Any,
) -> Duel:
    """Test whether `first` is stronger than `second`, with a pentanomial SPRT over seat-swapped pairs.

    Args:
        first: The agent under test, in any form that `run` accepts.
        second: The baseline agent.
        game: A two-seat game, in any form that `make_game` accepts.
        elo0: The lead of `first` under the null hypothesis.
        elo1: Its lead under the alternative hypothesis.
        alpha: The probability of the verdict ``"better"`` when the true lead is `elo0`.
        beta: The probability of the verdict ``"not better"`` when the true lead is `elo1`.
        rounds: The maximum number of pairs.
        **settings: Other keyword arguments of `run`.

    Returns:
        The verdict, its statistics and the games.

    Raises:
        InputError: An argument is out of range, the game does not have two seats, or `first` and `second`
            do not name exactly two agents. Nothing has been written.
        GameError: The game's code failed.
    """
    SequentialTest(elo0, elo1, alpha, beta)  # Validates the arguments before anything is written.
    if (seat_count := make_game(game).seats) != 2:
        raise InputError(f"a duel needs a game of two seats, not {seat_count}")
    sprt = SprtSettings(float(elo0), float(elo1), float(alpha), float(beta))
    return summarize_duel(run([game], [first, second], rounds=rounds, sprt=sprt, **settings), sprt)


def summarize_duel(results: Results, settings: SprtSettings) -> Duel:
    """Apply the test with `settings` to the stored games of a duel."""
    monitor = DuelMonitor(settings, results.settings)
    monitor.add_games(results.games)
    test = monitor.test
    elo, margin = estimate_elo(
        [min(count, 1) for count in test.counts] if test.all_duplicates else test.counts
    )
    return Duel(
        verdict=test.verdict,
        counts=tuple(test.counts),
        llr=test.llr,
        bounds=test.bounds,
        elo=elo,
        margin=margin,
        all_duplicates=test.all_duplicates,
        results=results,
    )
