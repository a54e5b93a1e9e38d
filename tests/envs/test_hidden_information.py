"""Environments show the learner and its opponent masked states only."""

import gymnasium as gym
import numpy as np
import pytest
from arena.games.kuhn import Kuhn

import arena


class RevealingKuhn(Kuhn):
    """Its observation would show both cards of a state that was not masked."""

    observation_range = (-2, 2)

    def observe(self, state, seat):
        return np.array([state.cards[seat], state.cards[1 - seat]])


def test_learner_and_opponent_see_only_their_own_cards():
    def act(turn):
        return int(turn.state.cards[1] < 0 and turn.history[1] is None)

    env = gym.make("arena/Game-v0", game=RevealingKuhn(), opponent=act, seat=1, render_mode="ansi")
    for seed in range(5):
        (own_card, opponent_card), _ = env.reset(seed=seed)
        assert opponent_card < 0 <= own_card
        assert env.unwrapped.state.cards == (opponent_card, own_card)
        assert env.render().startswith("cards: ? ")
        assert env.render().endswith("moves: bet")


def test_each_aec_agent_sees_only_its_own_card():
    pytest.importorskip("pettingzoo")
    env = arena.aec_env(RevealingKuhn())
    env.reset(seed=0)
    assert [(env.observe(agent)["observation"] >= 0).tolist() for agent in env.agents] == [[True, False]] * 2
