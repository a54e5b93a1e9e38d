"""The sampler that is derived by enumeration."""

from collections import Counter

import pytest

import arena
from arena.core.sampler import EnumeratedSampler, create_sampler


class RerolledDie(arena.Game):
    """Seat 0 guesses a hidden die with faces 1 to 3. Outcome 0 rolls it again, and face 3 never comes up."""

    action_count, chance = 4, True

    def initial(self):
        return (0, None)

    def player(self, state):
        return 0 if state[0] else arena.CHANCE

    def actions(self, state):
        return (1, 2, 3)

    def chances(self, state):
        return enumerate((0.5, 0.1, 0.4, 0.0))

    def play(self, state, action):
        return (state[0], action) if state[0] else (action, None)

    def is_over(self, state):
        return state[1] is not None

    def reward(self, state, seat):
        return 1 if (state[0] == state[1]) == (seat == 0) else -1

    def mask_state(self, state, seat):
        return ("hidden" if state[0] else 0, state[1])


def test_a_game_with_sample_state_is_its_own_sampler():
    game = arena.make_game("kuhn")
    assert create_sampler(game) is game


def test_samples_follow_the_chance_probabilities_in_a_cyclic_game():
    sampler = create_sampler(RerolledDie())
    counts = Counter(sampler.sample_state(("hidden", None), 0, seed)[0] for seed in range(-1000, 1000))
    assert counts == pytest.approx({1: 400, 2: 1600}, abs=60)


def test_samples_cover_exactly_the_information_set(play_actions):
    game = arena.make_game("leduc")
    sampler, masked_state = EnumeratedSampler(game), game.mask_state(play_actions(game, 0, 1, 1, 1, 5), 0)
    samples = {sampler.sample_state(masked_state, 0, seed) for seed in range(100)}
    assert samples == {play_actions(game, 0, card, 1, 1, 5) for card in (1, 2, 3, 4)}


def test_an_unreachable_state_is_rejected():
    with pytest.raises(arena.InputError, match="no state that is reachable"):
        create_sampler(RerolledDie()).sample_state((7, None), 0, 0)
