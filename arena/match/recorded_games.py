"""Whole games with paired seeds and openings, written to a `GameRecorder`."""

from math import nan

import numpy as np
from numpy.typing import NDArray

from ..core.agent import ActionSelector
from ..core.game import Game
from ..core.primitives import read_clock
from .adjudication import NO_ADJUDICATION, AdjudicationRules, Adjudicator
from .game_loop import MoveSource, advance_game
from .opening import RandomOpening
from .player import OPENING, UNKNOWN, MoveRecord
from .recorder import GameRecorder
from .seeds import PairedSeeds


class RecordedGames[State]:
    def __init__(
        self,
        game: Game[State],
        moves: MoveSource[State],
        recorder: GameRecorder,
        opening_length: int,
        shares_chance: bool = True,
        adjudication: AdjudicationRules = NO_ADJUDICATION,
    ) -> None:
        self.game, self.recorder = game, recorder
        self.opening = RandomOpening(Adjudicator(game, moves, adjudication), opening_length)
        self.seeds = PairedSeeds(shares_chance)

    def play_opening(self, state: State, actions: NDArray[np.int64]) -> State:
        """Record the legal `actions` as the first moves of the next game, and return their result."""
        for index in range(len(actions)):
            action = int(actions[index])
            self.recorder.record_move(self.game.player(state), MoveRecord(action, OPENING, UNKNOWN, nan, nan))
            state = self.game.play(state, action)
        return state

    def play_game(self, state: State, game_seed: int, rotation: int) -> None:
        """Play and record one game from `state` to its end."""
        self.opening.start_game(game_seed)
        self.seeds.start_game(game_seed, rotation)
        final_state = advance_game(self.game, state, self.opening, self.seeds, self.recorder)
        if self.game.is_over(final_state):
            self.recorder.record_result(self.game, final_state)
        else:
            self.recorder.record_adjudication(self.game, final_state, self.opening.moves)

    def play_games(
        self,
        state: State,
        opening_actions: NDArray[np.int64],
        game_seeds: NDArray[np.int64],
        rotations: NDArray[np.int64],
        deadline: float,
    ) -> None:
        """Play a game for each seed, but stop between pairs once the recorder is full or at `deadline`."""
        for index in range(len(game_seeds)):
            starts_pair = index > 0 and rotations[index] == 0
            if starts_pair and (self.recorder.is_full or (index & 63 < 2 and read_clock() > deadline)):
                break
            self.play_game(
                self.play_opening(state, opening_actions), int(game_seeds[index]), int(rotations[index])
            )


class CompiledMoveSource[State]:
    """Every seat is the same `Agent.instant` agent, whose moves are too fast to time one by one."""

    def __init__(self, selector: ActionSelector[State]) -> None:
        self.selector = selector

    def is_external(self, seat: int) -> bool:
        return False

    def select_move(self, game: Game[State], state: State, seat: int, seed: int) -> MoveRecord:
        return MoveRecord(self.selector.select_action(state, seed), 1, 0, nan, 0.0)

    def raise_illegal_action(self, game: Game[State], state: State, seat: int, action: int) -> None:
        raise ValueError("random_action() returned an action that is not legal")
