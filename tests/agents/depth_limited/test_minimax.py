"""The depth-limited searches, against known node counts and a recursive reference implementation."""

from functools import cache
from itertools import product
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.core.evaluation import get_default_weights

TEXTBOOK_OPTIONS = {"table": False, "ordering": False, "ties": "first"}
DEPTHS = {
    "tictactoe": 5,
    "connect4": 4,
    "othello": 3,
    "pig:target=12,seats=3": 3,
    "nim:heap=13": 4,
    "pig:target=12": 3,
    "chase:maze=small": 6,
    "chase": 6,
}
ENHANCEMENTS = ["table", "ordering", "deepening", "killers", "history", "hints", "pvs", "star1"]
# An agent binds its kernels once for each game object, so tests share both.
get_game = cache(arena.make_game)
get_agent = cache(arena.make_agent)


def search_reference(game, state, seat, depth, ply=0, aggregate_opponent=min):
    """Return the value and the node count of an unoptimised recursive search."""
    weights = get_default_weights(game)
    if game.is_over(state):
        return game.reward(state, seat) * game.win_value(weights) * (1 - ply / 1e6), 1
    if game.player(state) == arena.CHANCE:
        children = [
            (
                probability,
                *search_reference(game, game.play(state, outcome), seat, depth, ply, aggregate_opponent),
            )
            for outcome, probability in game.chances(state)
        ]
        return sum(probability * value for probability, value, _ in children), 1 + sum(
            nodes for *_, nodes in children
        )
    if depth == 0:
        return sum(
            weight * feature
            for weight, feature in zip(weights.values(), game.features(state, seat), strict=True)
        ), 1
    children = [
        search_reference(game, game.play(state, a), seat, depth - 1, ply + 1, aggregate_opponent)
        for a in game.actions(state)
    ]
    values, nodes = zip(*children, strict=True)
    return (max if game.player(state) == seat else aggregate_opponent)(values), 1 + sum(nodes)


@pytest.mark.parametrize(("name", "nodes"), [("minimax", 549_946), ("alphabeta", 20_866)])
def test_textbook_node_counts_at_tictactoe(name, nodes):
    game = get_game("tictactoe")
    assert get_agent(name, **TEXTBOOK_OPTIONS).decide(game, game.initial())[:4] == (0, 0, nodes, 9)


def test_textbook_alphabeta_matches_openspiel_node_count_at_connect4():
    game = get_game("connect4")
    agent = arena.make_agent("alphabeta", depth=8, weights=dict.fromkeys(game.weights, 0), **TEXTBOOK_OPTIONS)
    assert agent.decide(game, game.initial()).nodes == 12_574


@pytest.mark.parametrize("spec", DEPTHS)
@pytest.mark.parametrize(("name", "aggregate_opponent"), [("minimax", min), ("expectimax", fmean)])
@given(seed=st.integers(0, 2**32))
def test_values_and_node_counts_match_the_reference(spec, name, aggregate_opponent, sample_position, seed):
    game, depth = get_game(spec), DEPTHS[spec] - 1
    state = sample_position(game, seed)
    seat = game.player(state)
    decision = get_agent(name, depth=depth).decide(game, state, seed)
    value, nodes = search_reference(game, state, seat, depth, aggregate_opponent=aggregate_opponent)
    assert (decision.value, decision.nodes, decision.depth) == (pytest.approx(value, abs=1e-7), nodes, depth)
    action_value, _ = search_reference(
        game, game.play(state, decision.action), seat, depth - 1, 1, aggregate_opponent
    )
    assert action_value == pytest.approx(value, abs=1e-7)
    assert get_agent(name, depth=depth, table=True).decide(game, state, seed)[:2] == decision[:2]


@pytest.mark.parametrize("spec", DEPTHS)
@given(
    seed=st.integers(0, 2**32),
    subset=st.sets(st.sampled_from(ENHANCEMENTS)),
    table_size=st.sampled_from([16, 4096]),
)
def test_enhancements_preserve_the_minimax_action_and_value(spec, sample_position, seed, subset, table_size):
    game, depth = get_game(spec), DEPTHS[spec] + 1
    state = sample_position(game, seed)
    expected = get_agent("minimax", depth=depth).decide(game, state, seed)
    for enabled in [(), ENHANCEMENTS, subset, *([option] for option in ENHANCEMENTS)]:
        options = {option: option in enabled for option in ENHANCEMENTS}
        agent = get_agent("alphabeta", depth=depth, quiescence=False, table_size=table_size, **options)
        assert agent.decide(game, state, seed)[:2] == expected[:2], enabled


@pytest.mark.parametrize(
    ("name", "spec"),
    [
        *product(["minimax", "expectimax", "alphabeta", "alphabeta:table_size=16"], DEPTHS),
        *product(["maxn"], ["connect4", "pig:target=12", "pig:target=12,seats=3"]),
    ],
)
def test_compiled_and_interpreted_searches_agree(spec, name, sample_position):
    game, agent = get_game(spec), get_agent(name, depth=DEPTHS[spec])
    for seed in range(4):
        state = sample_position(game, seed)
        assert agent.decide(game, state, seed) == agent.decide(game.interpreted(), state, seed)


def test_every_tictactoe_position_has_its_value_with_a_cold_warm_or_tiny_table():
    game = get_game("tictactoe")
    states, frontier = [], {game.initial()}
    while frontier:
        states += frontier
        frontier = {
            child for s in frontier for a in game.actions(s) if not game.is_over(child := game.play(s, a))
        }
    assert len(states) == 4520
    minimax, warm, tiny = map(arena.make_agent, ("minimax", "alphabeta", "alphabeta:table_size=16"))
    for index, state in enumerate(states):
        cold_agents = [arena.make_agent("alphabeta:table_size=1024")] if index % 10 == 0 else []
        assert len({agent.decide(game, state).value for agent in (minimax, warm, tiny, *cold_agents)}) == 1


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "expectimax"])
def test_an_immediate_win_is_selected(name, play_actions):
    game = get_game("tictactoe")
    assert {
        get_agent(name).decide(game, play_actions(game, 0, 1, 4, 2), seed).action for seed in range(10)
    } == {8}


@pytest.mark.parametrize("name", ["minimax", "alphabeta"])
def test_a_forced_loss_is_delayed(name, play_actions):
    game = get_game("tictactoe")
    decisions = {get_agent(name).decide(game, play_actions(game, 0, 1, 4), seed)[:2] for seed in range(10)}
    assert decisions == {(8, -(1_000_000 - 4))}


def test_weights_come_from_the_spec():
    game = get_game("tictactoe")
    assert arena.make_agent("minimax:depth=1").decide(game, game.initial())[:2] == (4, 4)
    decision = arena.make_agent("minimax:depth=1,weights.open_lines=-2.5").decide(game, game.initial())
    assert (decision.action % 2, decision.value) == (1, -5)


def test_an_evaluation_never_exceeds_a_win(play_actions):
    game = get_game("tictactoe")
    agent = arena.make_agent("minimax:depth=1,weights.open_lines=1e12")
    assert agent.decide(game, play_actions(game, 0, 3, 1, 8)).action == 2


def test_expectimax_rolls_on_a_low_pig_total_and_holds_on_a_high_one(play_actions):
    game, agent = get_game("pig"), arena.make_agent("expectimax")
    assert agent.decide(game, play_actions(game, 0, 5)).action == 0
    assert agent.decide(game, play_actions(game, *[0, 5] * 7)).action == 1
