"""Matches between weight vectors, from random openings. Their games are not stored."""

import contextlib
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from ..api import create_temporary_run_directory, run
from ..core.agent import Agent
from ..core.evaluation import get_default_weights
from ..core.game import Game
from ..loading.factory import make_agent, make_game
from ..loading.pickling import pickle_by_value
from ..results import Results
from ..utils.paired_comparisons import FloatArray
from ..utils.tracebacks import wrap_user_errors
from .fitness import Outcome, evaluate_candidate

DEFAULT_ROUNDS, SLOW_GAME_ROUNDS, CALIBRATION_ROUNDS = 60, 15, 4
LONG_GAME_PLIES = 100
SHORT_OPENING_PLIES, MAX_OPENING_PLIES = 4, 8
CANDIDATE_LABEL, OPPONENT_LABEL = "challenger", "rival"
"""A run derives its seeds from agent names, so changing these changes the tuned weights."""


@dataclass(frozen=True)
class SelfPlayConfig:
    game_source: object
    """The argument for `make_game`."""
    agent_spec: str
    """The search agent that uses the weights."""
    rounds: int
    opening_plies: int

    @classmethod
    def calibrate(cls, game_source: object, agent_spec: str, weights: FloatArray, rounds: int | None) -> Self:
        """Choose the opening length, and `rounds` if it is None, from the mean length of a few games.

        Weights would overfit a small set of short openings, unless games are long enough to diverge anyway.
        """
        trial_config = cls(game_source, agent_spec, CALIBRATION_ROUNDS, SHORT_OPENING_PLIES)
        with trial_config.play_match(weights, None, in_process=True) as results:
            mean_plies = int(results.games["plies"].mean())
        is_long = mean_plies > LONG_GAME_PLIES
        is_slow = is_long or not make_game(game_source).compiled
        rounds = rounds or (SLOW_GAME_ROUNDS if is_slow else DEFAULT_ROUNDS)
        opening_plies = SHORT_OPENING_PLIES if is_long else min(mean_plies // 2, MAX_OPENING_PLIES)
        return cls(game_source, agent_spec, rounds, opening_plies)

    @cached_property
    def game(self) -> Game[object]:
        return make_game(self.game_source)

    @contextlib.contextmanager
    def play_match(
        self, candidate: FloatArray, opponent: FloatArray | None, **run_options: Any
    ) -> Iterator[Results]:
        """A temporary run of `candidate` against `opponent` in every other seat; None is the random agent.

        In a game of one seat, each of the two plays the same seeds.
        """
        opponents = {
            f"{OPPONENT_LABEL} {seat}": self._create_agent(opponent)
            for seat in range(1, max(self.game.seats, 2))
        }
        run_options = {"rounds": self.rounds, "seed": 0, "progress": False} | run_options
        with create_temporary_run_directory() as directory:
            yield run(
                self.game_source,
                {CANDIDATE_LABEL: self._create_agent(candidate)} | opponents,
                opening=self.opening_plies,
                out=directory,
                **run_options,
            )

    def evaluate_weights(self, candidate: FloatArray, opponent: FloatArray, seed: int) -> Outcome:
        """The mean result of `candidate` against `opponent`, without the cost of recording a run."""
        with wrap_user_errors("self-play failed"):
            first, second = self._create_agent(candidate), self._create_agent(opponent)
            return evaluate_candidate(self.game, first, second, self.rounds, self.opening_plies, seed)

    def _create_agent(self, weights: FloatArray | None) -> Agent:
        if weights is None:
            return make_agent("random")
        feature_names = get_default_weights(self.game)
        return make_agent(self.agent_spec, weights=dict(zip(feature_names, weights.tolist(), strict=True)))

    @cached_property
    def _pickled_fields(self) -> bytes:
        fields = (self.game_source, self.agent_spec, self.rounds, self.opening_plies)
        return pickle_by_value(fields, "the game")

    def __reduce__(self) -> tuple[Callable[[bytes], SelfPlayConfig], tuple[bytes]]:
        # The cached `game` is omitted: each worker loads a user's game itself.
        return _unpickle_config, (self._pickled_fields,)


def _unpickle_config(pickled_fields: bytes) -> SelfPlayConfig:
    return SelfPlayConfig(*pickle.loads(pickled_fields))
