import itertools
import re
import runpy
import weakref
from dataclasses import dataclass
from pathlib import Path

import pytest

import arena
from arena.paths import ExpansionLimitError, find_path

IMPLICIT_METHODS = ("bfs", "dfs", "greedy", "dijkstra", "astar", "idastar", "smastar")


def test_the_example_solves_both_hardest_eight_puzzles_in_31_moves(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/eight_puzzle.py"), run_name="__main__")
    rows = re.findall(r"(\w+): (\d+) moves, .* ([\d,]+) stored", capsys.readouterr().out)
    assert [moves for _, moves, _ in rows] == ["31"] * 6
    assert all((int(stored.replace(",", "")) > 1000) == (method == "astar") for method, _, stored in rows)


@pytest.mark.parametrize("method", IMPLICIT_METHODS)
def test_an_unbounded_space_stops_and_a_finite_one_is_exhausted(method):
    with pytest.raises(ExpansionLimitError, match="max_expansions=500"):
        find_path(lambda n: {n + 1: 0, n + 2: 1}, 0, -1, method, heuristic={}, max_expansions=500)
    route = find_path(lambda n: [((n + 1) % 5, 1)], 0, -1, method, heuristic={}, explored=True)
    assert (route.path, route.explored) == ([], [0, 1, 2, 3, 4])


@pytest.mark.parametrize("method", ["idastar", "smastar"])
def test_the_number_of_live_states_stays_within_max_nodes(method):
    @dataclass(frozen=True)
    class State:
        number: int

    live_states, live_counts = weakref.WeakValueDictionary(), []

    def iterate_neighbours(state):
        live_counts.append(len(live_states))
        for child in (State(2 * state.number), State(2 * state.number + 1)):
            live_states[id(child)] = child
            yield child, 1

    assert find_path(iterate_neighbours, State(1), State(700), method, max_nodes=30).cost == 9
    local_variable_count = 2
    assert max(live_counts) <= 30 + local_variable_count


@pytest.mark.parametrize(
    ("neighbours", "options", "message"),
    [
        ([1], {}, r"\(state, cost\) pair"),
        (None, {}, r"\(state, cost\) pairs"),
        ([(1, -1)], {}, "cost >= 0"),
        ([([1], 1)], {}, "must be hashable"),
        (itertools.repeat((0, 1)), {}, "more than 100,000 neighbours"),
        ([(1, 1)], {"heuristic": lambda state, goal: None}, "must be a number"),
        ([], {"method": "jps"}, "grids only"),
        ([], {"method": "greedy"}, "needs cost estimates"),
    ],
)
def test_invalid_input_names_the_cause(neighbours, options, message):
    with pytest.raises(arena.InputError, match=message):
        find_path(lambda state: neighbours, 0, 1, **options)
