"""Scores a candidate in a few games with no run, whose tables would cost as much as the games."""

from collections.abc import Callable
from math import nan
from typing import NamedTuple

import numpy as np

from ..compiler.kernel import bind_kernel
from ..core.agent import ActionSelector, Agent
from ..core.game import Game
from ..core.rng import get_random_bits
from ..loading.factory import make_agent
from ..match.player import UNKNOWN, MoveRecord
from ..match.recorded_games import RecordedGames
from ..match.recorder import GameRecorder
from ..match.seeds import OneWaySeeds

RANDOM_OPPONENT_PERIOD = 5
"""One round in this many is against `random`; otherwise self-play could converge on merely not losing."""

CANDIDATE_SEAT, IS_AGAINST_RANDOM = range(2)


class Outcome(NamedTuple):
    """The candidate's means."""

    reward: float
    lead: float
    """In the game's own score, and not against `random`, since points taken from it would reward greed."""


def evaluate_candidate[State](
    game: Game[State], candidate: Agent, opponent: Agent, round_count: int, opening_length: int, seed: int
) -> Outcome:
    """In each round `candidate` plays from each seat, with `opponent` in all the others."""
    recorder, lineup = GameRecorder(game.seats), np.zeros(2, np.int64)
    rewards, leads, bound_variant = [], [], None
    for round_index in range(round_count):
        game_seed = get_random_bits(seed, round_index)
        lineup[IS_AGAINST_RANDOM] = (round_index + 1) % RANDOM_OPPONENT_PERIOD == 0
        variant = game.variant(OneWaySeeds().derive_variant_seed(game_seed))
        if variant is not bound_variant:
            moves = _CandidateMoveSource(variant, candidate, opponent, lineup.data)
            bound_variant, play_game = variant, _bind_game_loop(variant, moves, recorder, opening_length)
        for seat in range(game.seats):
            recorder.clear()
            lineup[CANDIDATE_SEAT] = seat
            play_game(variant.initial(), game_seed, seat)
            seat_rewards, scores = np.asarray(recorder.seat_floats)[:, 0]
            rewards.append(seat_rewards[seat])
            if not lineup[IS_AGAINST_RANDOM]:
                leads.append(scores[seat] - (np.delete(scores, seat).mean() if game.seats > 1 else 0))
    return Outcome(*np.nan_to_num([np.mean(rewards), np.mean(leads)]))


class _PythonSelector[State]:
    """The `ActionSelector` of an agent that cannot be compiled."""

    def __init__(self, agent: Agent, game: Game[State]) -> None:
        self._agent, self._game = agent, game

    def select_action(self, state: State, seed: int) -> int:
        return self._agent.decide(self._game, state, seed).action


class _CandidateMoveSource[State]:
    """A `MoveSource` with no clock. `lineup` is an array, so that compiled code sees changes to it."""

    def __init__(self, game: Game[State], candidate: Agent, opponent: Agent, lineup: memoryview) -> None:
        selectors: list[ActionSelector[State]] = [
            agent.create_selector(game) or _PythonSelector(agent, game)
            for agent in (candidate, opponent, make_agent("random"))
        ]
        self.candidate, self.opponent, self.random_opponent = selectors
        self.is_compilable = not any(isinstance(selector, _PythonSelector) for selector in selectors)
        self.lineup = lineup

    def is_external(self, seat: int) -> bool:
        return False

    def select_move(self, game: Game[State], state: State, seat: int, seed: int) -> MoveRecord:
        is_candidate = seat == self.lineup[CANDIDATE_SEAT]
        if self.lineup[IS_AGAINST_RANDOM] and not is_candidate:
            action = self.random_opponent.select_action(state, seed)
        else:
            action = (self.candidate if is_candidate else self.opponent).select_action(state, seed)
        return MoveRecord(action, UNKNOWN, UNKNOWN, nan, nan)

    def raise_illegal_action(self, game: Game[State], state: State, seat: int, action: int) -> None:
        raise ValueError("the search chose an action that is not legal")


def _bind_game_loop[State](
    game: Game[State], moves: _CandidateMoveSource[State], recorder: GameRecorder, opening_length: int
) -> Callable[..., None]:
    recorded = RecordedGames(game, moves, recorder, opening_length)
    return bind_kernel(RecordedGames.play_game, recorded, game.initial(), 0, 0, compiled=moves.is_compilable)
