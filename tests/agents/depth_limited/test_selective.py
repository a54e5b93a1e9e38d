"""The switches of selective search, on interpreted games."""

from typing import NamedTuple

import numpy as np
import pytest

import arena
from arena.artifacts.header import describe_game, write_artifact
from arena.artifacts.weights import Weights
from arena.core.switches import Switches
from arena.experiments.search_ablation import compare_search


class Features(NamedTuple):
    value: float


class GraphGame(arena.Game):
    """Seats alternate along the edges of a graph. A seat with no move loses. Values are for seat 0."""

    action_count = 8

    def __init__(self, edges, values=None, checks=()):
        self.edges, self.values, self.checks = edges, values or {}, checks

    def initial(self):
        return ("root", 0)

    def player(self, state):
        return state[1]

    def actions(self, state):
        return range(len(self.edges[state[0]]))

    def play(self, state, action):
        return (self.edges[state[0]][action], 1 - state[1])

    def is_over(self, state):
        return state[0] not in self.edges

    def reward(self, state, seat):
        return -1 if seat == state[1] else 1

    def features(self, state, seat):
        return Features(self.values.get(state[0], 0) * (-1) ** seat)

    def is_in_check(self, state):
        return state[0] in self.checks


class RaceGame(arena.Game):
    """Each move adds to the seat's points, so a pass is never better than a move."""

    action_count = 6

    def initial(self):
        return (0, 0, 0)

    def player(self, state):
        return state[0] % 2

    def actions(self, state):
        return range(6)

    def play(self, state, action):
        ply, lead, path = state
        return (ply + 1, lead + (1 + (action + path) % 6) * (-1) ** ply, 7 * path + action + 1)

    def is_over(self, state):
        return False

    def reward(self, state, seat):
        return 0

    def features(self, state, seat):
        return Features(state[1] * (-1) ** seat)

    def priority(self, state, action):
        return (action + state[2]) % 6

    def can_pass(self, state):
        return True

    def pass_turn(self, state):
        return (state[0] + 1, state[1], 7 * state[2])

    def futility_margin(self, weights):
        return weights["value"] / 2


def search_root(game, **options):
    return arena.make_agent("alphabeta", ties="first", **options).decide(game, game.initial())


@pytest.mark.parametrize("switch", ["aspiration", "deep_hits", "partial", "repetition"])
@pytest.mark.parametrize("seed", range(3))
def test_a_switch_that_discards_no_move_gives_the_minimax_value(sample_position, switch, seed):
    game = arena.make_game("connect4").interpreted()
    state = sample_position(game, seed)
    expected = arena.make_agent("alphabeta:depth=5").decide(game, state)
    agent = arena.make_agent("alphabeta:depth=5,nodes=1000000,selective=false", **{switch: True})
    assert agent.decide(game, state).value == expected.value


@pytest.mark.parametrize("switch", ["null_move", "reductions", "futility"])
def test_a_pruning_switch_saves_nodes_and_keeps_a_clear_best_move(switch):
    unpruned, pruned = (
        search_root(RaceGame(), depth=7, deep_hits=True, **{switch: enabled}) for enabled in (False, True)
    )
    assert pruned.action == unpruned.action == 5
    assert pruned.nodes < unpruned.nodes


def test_deep_hits_save_nodes_and_keep_the_distance_of_a_win():
    edges = {"root": ["a", "b"], "a": ["b2"], "b2": ["b"], "b": ["c"], "c": ["d"], "d": ["e"], "e": ["end"]}
    game = GraphGame(edges)
    expected = search_root(game, depth=9, table=False)
    decision = search_root(game, depth=9, deep_hits=True)
    assert (decision.action, decision.value) == (expected.action, expected.value) == (1, 1_000_000 - 5)


@pytest.mark.parametrize("heap", [7, 9, 10, 12])
def test_deep_hits_agree_with_minimax_in_nim(heap):
    game = arena.make_game("nim", heap=heap).interpreted()
    assert search_root(game, depth=12, deep_hits=True).value == search_root(game, depth=12).value


def test_extensions_find_a_mate_past_the_depth_limit():
    edges = {"root": ["quiet", "check"], "quiet": ["quiet"], "check": ["reply"], "reply": ["check2"]}
    edges |= {"check2": ["reply2"], "reply2": ["mate"]}
    game = GraphGame(edges, {"quiet": 1}, checks={"check", "check2", "mate"})
    assert search_root(game, depth=4).action == 0
    assert search_root(game, depth=4, extensions=True).value == 1_000_000 - 5


def test_extensions_end_in_a_perpetual_check():
    game = GraphGame({"root": ["root"]}, {"root": 3}, checks={"root"})
    assert search_root(game, depth=5, extensions=True).value == 3


def test_repetition_scores_a_cycle_as_a_draw():
    edges = {"root": ["cycle", "line"], "cycle": ["root"], "line": ["line2"], "line2": ["line3"]}
    game = GraphGame(edges | {"line3": ["line"]}, {"root": -9, "cycle": -9, "line2": -5})
    assert search_root(game, depth=2).value == -5
    decision = search_root(game, depth=2, repetition=True)
    assert (decision.action, decision.value) == (0, 0)


def test_partial_plays_a_better_move_from_an_unfinished_iteration():
    edges = {"root": ["a", "b", "c"], "a": ["a2"], "b": ["b2"], "c": ["c2"], "a2": ["a"], "b2": ["b"]}
    game = GraphGame(edges | {"c2": ["c"]}, {"a": 1, "b2": 2})
    nodes = search_root(game, depth=2, nodes=1000, partial=True).nodes - 1
    partial, complete = (search_root(game, nodes=nodes, deep_hits=True, partial=on) for on in (True, False))
    assert (partial.action, partial.value, partial.principal_variation) == (1, 2, (1, 0))
    assert (complete.action, complete.value, complete.principal_variation) == (0, 1, (0,))


@pytest.mark.parametrize("nodes", [1, 2, 9, 50, 400])
def test_a_decision_respects_the_node_limit_and_ignores_earlier_decisions(sample_position, nodes):
    game, agent = arena.make_game("othello").interpreted(), arena.make_agent("alphabeta", nodes=nodes)
    state = sample_position(game, 0)
    first = agent.decide(game, state)
    agent.decide(game, sample_position(game, 1))
    assert agent.decide(game, state) == first
    assert first.action in game.actions(state)
    assert first.nodes <= nodes


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("alphabeta", set()),
        ("alphabeta:depth=4", set()),
        ("alphabeta:level=10", set()),
        ("alphabeta:nodes=9,selective=false", set()),
        ("alphabeta:nodes=9,table=false,ordering=false", set()),
        ("alphabeta:depth=4,null_move=true", {"null_move"}),
        ("alphabeta:depth=4,selective=true", set(Switches._fields)),
        ("alphabeta:time=1,partial=false", {"deep_hits", "aspiration", "reductions"}),
    ],
)
def test_the_defaults_apply_only_under_a_node_or_time_limit(spec, expected):
    switches = arena.make_agent(spec).get_switches(arena.make_game("connect4"))
    assert {name for name, enabled in switches._asdict().items() if enabled} == expected


def test_a_subclass_does_not_inherit_the_defaults():
    class Variant(type(arena.make_game("connect4"))):
        pass

    assert not any(arena.make_agent("alphabeta:time=1").get_switches(Variant()))


def test_an_unknown_default_is_refused():
    class Misspelled(RaceGame):
        selective_switches = frozenset({"nullmove"})

    with pytest.raises(arena.InputError, match="null_move"):
        search_root(Misspelled(), nodes=10)


@pytest.mark.parametrize("name", ["pig", "kuhn"])
def test_a_game_with_chance_is_refused(name):
    with pytest.raises(arena.InputError, match="reductions=true needs a game without chance"):
        arena.make_agent("alphabeta:reductions=true").prepare(arena.make_game(name))


def test_compare_search_marks_the_switches_that_may_change_the_value():
    game = RaceGame()
    table = compare_search(game, game.initial(), 1, 10).set_index("search")["may_change_value"]
    assert table["alphabeta"] == table["and pvs"] == "no"
    assert list(table.index[table == "yes"]) == [
        f"and {name}" for name in ("deep_hits", "aspiration", "null_move", "reductions", "futility")
    ]


@pytest.mark.parametrize("selective", [False, True])
def test_numpy_actions_give_the_same_decision_as_ints(selective):
    class NumpyRaceGame(RaceGame):
        def actions(self, state):
            return np.arange(6, dtype=np.int16)

    agent = arena.make_agent("alphabeta", depth=6, selective=selective)
    assert agent.decide(NumpyRaceGame(), (0, 0, 0)) == agent.decide(RaceGame(), (0, 0, 0))


def test_traced_tree_uses_the_weights_file(tmp_path):
    game, path = RaceGame(), tmp_path / "weights.json"
    write_artifact(Weights(**describe_game(game), weights={"value": 10.0}), path)
    agent = arena.make_agent("alphabeta", depth=1, weights_file=str(path))
    assert agent.trace_search_tree(game, game.initial()).value == 60
