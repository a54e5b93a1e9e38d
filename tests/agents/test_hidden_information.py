"""The built-in agents in games of hidden information."""

import time
from typing import NamedTuple

import pytest
from arena.games.kuhn import BET, PASS, Kuhn
from arena.games.leduc import CALL, FOLD, RAISE

import arena
from arena.core.playout import iterate_playout
from arena.core.sampler import create_sampler
from arena.loading.registry import GAMES

AGENT_SPECS = [
    "random",
    "minimax:depth=2,samples=3",
    "expectimax:depth=2,samples=3",
    "maxn:depth=2,samples=3",
    "alphabeta:nodes=150,samples=3",
    "alphabeta:level=3,samples=3",
    "mcts:simulations=12",
    "ismcts:simulations=12",
]
GAME_SPECS = [
    "kuhn",
    "leduc",
    "liars_dice",
    "rps:throws=3",
    "prisoners_dilemma:iterations=3",
    "chase:sight=2,move_limit=8",
]
JACK, QUEEN, KING = range(3)


class KuhnWithoutSampler(Kuhn):
    compiled = True
    sample_state = arena.Game.sample_state


class GuessState(NamedTuple):
    coin: int = -1
    bet: int = -1


class Gamble(arena.Game):
    """Action 0 scores 1. Action 1 scores 9 if a hidden coin shows 1, with probability 0.4, and else -1."""

    action_count, chance, ranked_by = 2, True, "score"

    def initial(self):
        return GuessState()

    def player(self, state):
        return arena.CHANCE if state.coin == -1 else 0

    def actions(self, state):
        return range(2)

    def chances(self, state):
        return [(0, 0.6), (1, 0.4)]

    def play(self, state, action):
        return GuessState(action) if state.coin == -1 else state._replace(bet=action)

    def is_over(self, state):
        return state.bet != -1

    def score(self, state, seat):
        points = 0 if state.bet == -1 else 1 if state.bet == 0 else 10 * state.coin - 1
        return -points if seat else points

    def reward(self, state, seat):
        return 1 if self.score(state, seat) > 0 else -1

    def mask_state(self, state, seat):
        return state if state.coin == -1 else state._replace(coin=2)


class GambleByOutcome(Gamble):
    ranked_by = "outcome"


def list_indistinguishable_pairs(game, pair_count):
    """Pairs of different states that the seat to move cannot tell apart, from seeded random playouts."""
    sampler, pairs = create_sampler(game), []
    for seed in range(100):
        for state in iterate_playout(game, game.initial(), seed, 12):
            if not game.is_over(state) and (seat := game.player(state)) != arena.CHANCE:
                masked_state = game.mask_state(state, seat)
                other = sampler.sample_state(masked_state, seat, seed)
                assert game.mask_state(other, seat) == masked_state
                pairs += [(state, other)] * (other != state)
        if len(pairs) >= pair_count:
            return pairs[:pair_count]
    raise AssertionError("the game hides nothing")


def test_every_game_of_hidden_information_is_covered():
    names = {
        name for name in GAMES.installed if name != "openspiel" and arena.make_game(name).hides_information
    }
    assert names <= {spec.partition(":")[0] for spec in GAME_SPECS}


@pytest.mark.parametrize("game_spec", [*GAME_SPECS, KuhnWithoutSampler()], ids=str)
@pytest.mark.parametrize("agent_spec", AGENT_SPECS)
def test_indistinguishable_states_give_the_same_decision(agent_spec, game_spec):
    assert_same_decisions(agent_spec, game_spec)


@pytest.mark.parametrize("game_spec", ["kuhn", "leduc", "rps:throws=3"])
def test_indistinguishable_states_give_the_same_cfr_decision(game_spec):
    assert_same_decisions("cfr:iterations=3", game_spec)


def assert_same_decisions(agent_spec, game_spec):
    game, agent = arena.make_game(game_spec).interpreted(), arena.make_agent(agent_spec)
    selector = agent.create_selector(game)
    for seed, (state, other) in enumerate(list_indistinguishable_pairs(game, 8)):
        decision = agent.decide(game, state, seed)
        assert decision.action in game.actions(state)
        assert agent.decide(game, other, seed) == decision
        if selector:
            assert selector.select_action(state, seed) == decision.action
            assert selector.select_action(other, seed) == decision.action
        if hasattr(agent, "move_values") and seed < 2:
            assert agent.move_values(game, state) == agent.move_values(game, other)


@pytest.mark.parametrize("agent_spec", ["ismcts:simulations=300", "minimax:depth=3"])
def test_compiled_decisions_and_selectors_match_interpreted_decisions(agent_spec):
    game, agent = arena.make_game("leduc"), arena.make_agent(agent_spec)
    interpreted_game, selector = game.interpreted(), agent.create_selector(game)
    for seed, (state, other) in enumerate(list_indistinguishable_pairs(game, 8)):
        decision = agent.decide(interpreted_game, state, seed)
        assert agent.decide(game, other, seed) == decision
        assert selector.select_action(other, seed) == decision.action


@pytest.mark.parametrize("agent_spec", ["alphabeta", "mcts:simulations=50"])
def test_a_compiled_game_without_sample_state_is_searched_interpreted(agent_spec, play_actions):
    game, agent = KuhnWithoutSampler(), arena.make_agent(agent_spec)
    assert agent.create_selector(game) is None
    assert agent.decide(game, play_actions(game, KING, JACK, PASS, BET)).action == BET
    assert agent.decide(game, play_actions(game, JACK, KING, PASS, BET)).action == PASS


@pytest.mark.parametrize("name", ["minimax", "expectimax", "alphabeta", "maxn"])
def test_move_values_are_mean_scores_over_the_hidden_states(name, play_actions):
    game = arena.make_game("kuhn").interpreted()
    values = arena.make_agent(name, samples=1000).move_values(
        game, play_actions(game, QUEEN, KING, PASS, BET)
    )
    assert values == {PASS: -1, BET: pytest.approx(0, abs=0.2)}


@pytest.mark.parametrize("agent_spec", ["alphabeta:samples=400", "maxn:samples=400", "ismcts"])
def test_the_score_is_maximised_only_if_the_game_is_ranked_by_it(agent_spec):
    agent = arena.make_agent(agent_spec)
    assert agent.decide(Gamble(), GuessState(0))[:2] == (1, pytest.approx(3, abs=0.7))
    assert agent.decide(GambleByOutcome(), GuessState(1)).action == 0


def test_the_opponent_in_an_ismcts_tree_does_not_see_the_hidden_action():
    game = arena.make_game("rps:throws=1").interpreted()
    decision = arena.make_agent("ismcts:simulations=3000").decide(game, game.initial())
    assert decision.value == pytest.approx(0, abs=0.25)  # An opponent who saw the throw would make it -1.


def test_ismcts_raises_with_the_best_hand_and_folds_the_worst(play_actions):
    game, agent = arena.make_game("leduc"), arena.make_agent("ismcts:simulations=20000")
    assert agent.decide(game, play_actions(game, 4, 0, CALL, CALL, 5, CALL, RAISE)).action == RAISE
    assert agent.decide(game, play_actions(game, 0, 4, CALL, CALL, 5, CALL, RAISE)).action == FOLD


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "maxn", "ismcts"])
def test_all_samples_share_the_node_and_time_limits(name):
    game = arena.make_game("rps").interpreted()
    for node_limit in (1, 500):
        assert arena.make_agent(name, nodes=node_limit).decide(game, game.initial()).nodes == node_limit
    agent = arena.make_agent(name, time=0.02, **({} if name == "ismcts" else {"samples": 10**6}))
    agent.prepare(game)
    start_time = time.process_time()
    assert agent.decide(game, game.initial()).action in game.actions(game.initial())
    assert time.process_time() - start_time < 0.5


def test_a_full_tree_stops_growing(play_actions):
    game = arena.make_game("leduc")
    decision = arena.make_agent("ismcts:tree_size=1").decide(game, play_actions(game, 0, 4))
    assert decision.depth == 1 < arena.make_agent("ismcts").decide(game, play_actions(game, 0, 4)).depth


@pytest.mark.parametrize("name", ["alphabeta", "ismcts"])
def test_a_large_game_without_sample_state_is_refused_before_the_run(name, monkeypatch):
    monkeypatch.setattr("arena.core.sampler.MAX_ENUMERATED_STATES", 3)
    with pytest.raises(arena.InputError, match=r"define sample_state\(self, masked_state, seat, seed\)"):
        arena.run(Gamble(), [name, "random"], rounds=1, out="results")
