"""Steps a batch of episodes for every environment. `runner` compiles it if it can."""

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import allocate_buffer
from ..core.primitives import copy_into
from ..core.rng import get_random_bits
from ..match.game_loop import advance_game
from ..match.player import MoveRecord
from .batch_state import EVERY_SEAT, BatchState

NO_SEAT = -1
SKIP = -1
"""In place of an action, it leaves an episode unchanged."""
SEED, EPISODE_COUNT, STREAM, EVENT_COUNT = range(4)
VARIANT_STREAM = -2


class EpisodeSeeds:
    """The `SeedSource` of the episode `index`. Chance and the opponent share one stream."""

    def __init__(self, size: int) -> None:
        self.counters = allocate_buffer(size, 4)
        self.index = 0

    def reseed(self, index: int, rng: np.random.Generator) -> None:
        self.counters[index, SEED], self.counters[index, EPISODE_COUNT] = int(rng.integers(2**63)), 0

    def start_episode(self) -> int:
        """Start the next stream, and return the seed of the episode's variant."""
        counters, index = self.counters, self.index
        counters[index, STREAM] = get_random_bits(counters[index, SEED], counters[index, EPISODE_COUNT])
        counters[index, EVENT_COUNT] = 0
        counters[index, EPISODE_COUNT] += 1
        return get_random_bits(counters[index, STREAM], VARIANT_STREAM)

    def take_chance_seed(self) -> int:
        event_count = self.counters[self.index, EVENT_COUNT]
        self.counters[self.index, EVENT_COUNT] = event_count + 1
        return get_random_bits(self.counters[self.index, STREAM], event_count)

    def take_move_seed(self) -> int:
        return self.take_chance_seed()


class Episodes[State]:
    """Its arrays hold the result of each episode's latest step. `observations` has only the first one's."""

    def __init__(self, batch: BatchState[State], size: int) -> None:
        self.batch, self.seeds = batch, EpisodeSeeds(size)
        game = batch.get_game(0)
        example = game.encode_observation(game.initial(), 0)
        self.observations = np.zeros((1, *example.shape), example.dtype)
        self.masks = np.zeros((size, game.action_count), np.int8)
        self.rewards = np.zeros(size)
        self.terminated, self.illegal = np.ones(size, bool), np.zeros(size, bool)

    def step_first(self, action: int) -> int:
        """Advance and observe the first episode; return the seat to move, or `NO_SEAT`."""
        next_seat = self.advance(0, action)
        self.write_observation(self.observations, 0, self.get_observing_seat(next_seat))
        return next_seat

    def step_all(self, actions: NDArray[np.int64], observations: NDArray[np.generic]) -> None:
        """Advance each episode whose action is not `SKIP`, and fill every row of `observations`."""
        for index in range(len(actions)):
            if actions[index] != SKIP:
                self.advance(index, int(actions[index]))
        for index in range(len(actions)):
            self.write_observation(observations, index, self.batch.learner_seat)

    def advance(self, index: int, action: int) -> int:
        """Play `action`, or reset a terminated episode; return the seat to move, or `NO_SEAT`.

        The opponent may end a game before the learner's first turn. The first step then reports that.
        """
        batch, is_reset, is_illegal = self.batch, self.terminated[index], False
        self.seeds.index = index
        batch.select_episode(index)
        state = batch.start_episode(index, self.seeds.start_episode()) if is_reset else batch.get_state(index)
        game = batch.get_game(index)
        if not is_reset:
            if self.masks[index, action]:
                batch.record_action(action)
                state = game.play(state, action)
            else:
                is_illegal = not game.is_over(state)
        state = advance_game(game, state, batch, self.seeds, self)
        batch.set_state(index, state)

        if is_illegal or game.is_over(state):
            self.masks[index] = 0
            self.terminated[index], self.illegal[index] = not is_reset, is_illegal
            seat = self.get_observing_seat(NO_SEAT)
            self.rewards[index] = -1.0 if is_illegal else 0.0 if is_reset else game.reward(state, seat)
            batch.end_episode(index)
            return NO_SEAT
        game.fill_action_mask(state, self.masks[index])
        self.terminated[index], self.illegal[index], self.rewards[index] = False, False, 0.0
        return game.player(state)

    def get_observing_seat(self, next_seat: int) -> int:
        return max(next_seat, 0) if self.batch.learner_seat == EVERY_SEAT else self.batch.learner_seat

    def write_observation(self, observations: NDArray[np.generic], index: int, seat: int) -> None:
        state = self.get_masked_state(index, seat)
        copy_into(observations, index, self.batch.get_game(index).encode_observation(state, seat))

    def get_masked_state(self, index: int, seat: int) -> State:
        return self.batch.get_game(index).mask_state(self.batch.get_state(index), seat)

    def record_move(self, seat: int, move: MoveRecord) -> None:
        self.batch.record_action(move.action)

    def close(self) -> None:
        for index in range(len(self.terminated)):
            self.batch.end_episode(index)
