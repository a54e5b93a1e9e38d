"""The contract that every registered game must satisfy."""

import math
import pickle

import numpy as np
import pytest
from arena.games.chess import Chess
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.compiler.kernel import bind_kernel
from arena.core.evaluation import get_default_weights
from arena.core.rng import get_random_bits, to_bounded_int
from arena.core.state_hash import hash_state
from arena.envs.base_env import create_observation_space
from arena.loading.registry import GAMES
from arena.validation.cell_checks import check_action_cells

SPECS = [
    *sorted(set(GAMES.installed) - {"gomoku", "hex", "openspiel", "prisoners_dilemma", "rps"}),
    "prisoners_dilemma:iterations=8",
    "rps:throws=8",
    "gomoku:size=7",
    "hex:size=6",
    "nim:heap=100",
    "chase:maze=small",
    "chase:maze=random,seed=1",
    "pig:seats=3,target=20",
]
seeds = st.integers(0, 2**32)
few_examples = settings(max_examples=8)  # Each example plays a whole game.


@pytest.fixture(scope="module", params=SPECS)
def game(request):
    return arena.make_game(request.param)


@given(seed=seeds)
@few_examples
def test_only_nonterminal_states_have_legal_actions(game, play_random_game, seed):
    *nonterminal_states, terminal_state = play_random_game(game, seed)
    for state in nonterminal_states:
        if game.player(state) == arena.CHANCE:
            assert game.chance
            assert math.isclose(sum(probability for _, probability in game.chances(state)), 1)
        else:
            actions = list(game.actions(state))
            assert 0 <= game.player(state) < game.seats
            assert 0 < len(actions) == len(set(actions))
            assert all(type(action) is int and 0 <= action < game.action_count for action in actions)
            assert (
                game.random_action(state, get_random_bits(seed, 0))
                == actions[to_bounded_int(get_random_bits(seed, 0), len(actions))]
            )
    state = nonterminal_states[seed % len(nonterminal_states)]
    if game.player(state) != arena.CHANCE:
        actions = sorted(game.actions(state))
        assert game.count_actions(state) == len(actions)
        assert [n for n in range(-1, game.action_count + 1) if game.allows_action(state, n)] == actions
        mask = np.ones(game.action_count, np.int8)
        game.fill_action_mask(state, mask)
        assert mask.tolist() == [action in actions for action in range(game.action_count)]
        assert [game.parse_move(state, game.format_move(state, action)) for action in actions] == actions
    assert not list(game.actions(terminal_state))
    rewards = [game.reward(terminal_state, seat) for seat in range(game.seats)]
    assert all(-1 <= reward <= 1 for reward in rewards)
    assert game.seats > 1 or not game.zero_sum
    if game.zero_sum:
        assert math.isclose(sum(rewards), 0, abs_tol=1e-12)
        assert max(rewards) in (0, 1)


def test_actions_on_a_board_have_distinct_cells(game, play_random_game):
    states = play_random_game(game, 0)[:100]
    check_action_cells(game, states)
    for state in states:
        if game.board(state) and not game.is_over(state) and game.player(state) != arena.CHANCE:
            names = {action: game.format_move(state, action) for action in game.actions(state)}
            # A pass has no cells, and the promotions of a pawn share theirs.
            actions = [action for action, name in names.items() if name != "pass" and "=" not in name]
            clicks = {repr(game.locate_action(state, action)) for action in actions} - {"[]"}
            assert len(clicks) == len(actions)


@given(seed=seeds)
@few_examples
def test_states_are_hashable_picklable_and_accept_numpy_actions(game, sample_position, seed):
    state = sample_position(game, seed)
    action = next(iter(game.actions(state)))
    assert {pickle.loads(pickle.dumps(state))} == {state}
    assert repr(game.play(state, np.int8(action) if action < 128 else np.int64(action))) == repr(
        game.play(state, action)
    )


@given(seed=seeds)
@few_examples
def test_states_render_observe_and_evaluate(game, sample_position, seed):
    state = sample_position(game, seed)
    assert game.render(state).strip()
    for seat in range(game.seats):
        assert game.encode_observation(state, seat) in create_observation_space(game)
        assert game.features(state, seat)._fields == tuple(get_default_weights(game))
    if game.seats == 2 and game.zero_sum:
        assert [-feature for feature in game.features(state, 0)] == list(game.features(state, 1))


@given(seed=seeds)
@few_examples
def test_masked_states_keep_the_mover_actions_and_observation(game, play_random_game, seed):
    for state in play_random_game(game, seed)[:30] if game.hides_information else [game.initial()]:
        for seat in range(game.seats):
            masked_state = game.mask_state(state, seat)
            assert game.mask_state(masked_state, seat) == masked_state
            assert game.is_over(masked_state) or game.player(masked_state) == game.player(state)
            assert np.array_equal(game.observe(masked_state, seat), game.observe(state, seat))
            assert game.render(masked_state).strip()
            if game.player(state) == seat:
                assert list(game.actions(masked_state)) == list(game.actions(state))
            if game.hides_information:
                assert game.mask_state(game.sample_state(masked_state, seat, seed), seat) == masked_state


def test_distinct_states_have_distinct_keys(game, play_random_game):
    states = {state for seed in range(30) for state in play_random_game(game, seed)}
    positions = {state.position for state in states} if isinstance(game, Chess) else states
    assert len({game.key(state) for state in states}) == len(positions)


def hash_playout(game, state, seed):
    """Return a hash of every state, key and feature in a random game, its length, and its final value."""
    digest, ply = 0, 0
    while not game.is_over(state):
        state = game.play(state, game.random_action(state, get_random_bits(seed, ply)))
        digest = hash_state((digest, state, game.key(state), game.features(state, 0), game.player(state)))
        ply += 1
    return digest, ply, game.reward(state, 0) + game.score(state, 0)


def test_compiled_rules_agree_with_interpreted(game):
    compiled = bind_kernel(hash_playout, game, game.initial(), 0, compiled=True)
    for seed in range(20):
        assert compiled(game.initial(), seed) == hash_playout(game, game.initial(), seed)
