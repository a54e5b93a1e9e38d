"""Code that does not compile is reported with its line, its construct and a rewrite."""

from typing import NamedTuple

import pytest

from arena.compiler.kernel import bind_kernel
from arena.errors import UnsupportedCodeError
from arena.loading.importer import load_function

SOURCE = """import functools, math
@functools.cache
def double(number): return 2 * number
def evaluate(_, number):
    {}
"""

GAME_SOURCE = """
    import math
    from typing import NamedTuple
    import arena

    class State(NamedTuple):
        remaining: int
        label: object

    def get_reward():
        with open("reward.txt"): return 1

    class Countdown(arena.Game):
        action_count, compiled = 2, True
        def initial(self): return State(4, LABEL)
        def player(self, state): return math.comb(state.remaining, 1) % 2
        def actions(self, state):
            import os
            yield from range(2)
        def play(self, state, action): return State(state.remaining - 1, state.label)
        def is_over(self, state): return state.remaining == 0
        def reward(self, state, seat): return get_reward() if seat > 1 else 0
"""


@pytest.mark.parametrize(
    ("statement", "construct", "advice"),
    [
        ("import os", "an import inside a function", "top of the file"),
        ("try: return 1 // number\n    except Exception: return 0", "a try statement", "`if`"),
        ("return math.comb(number, 2)", "math.comb", "plain function"),
        ("return double(number)", "the cached function double", "decorator"),
        ("return '%d' % number", "this use of a string", "int constants"),
        ("return number & 1 << 70", "an int above 64 bits", "tuple"),
        ("return _.table", "the attribute table", "__init__"),
        ("return math.pi if number else (1, 2)", "", "one type"),
        ("for item in {number, 5}: return item", "iteration over a set", "sorted"),
        ("return tuple({number, 5})[0]", "iteration over a set", "sorted"),
        ("items = [number]; items.append((1, 2))", "a list whose items differ in type", "one type"),
    ],
)
def test_error_has_the_line_the_construct_and_a_rewrite(write_file, statement, construct, advice):
    function = load_function(write_file("rules.py", SOURCE.format(statement)), "evaluate")
    with pytest.raises(UnsupportedCodeError) as error_info:
        bind_kernel(function, object(), 0, compiled=True)
    heading, source, fix = error_info.value.description.splitlines()
    assert heading.startswith(f"rules.py, line 5: cannot compile {construct}")
    assert source.strip() == statement.splitlines()[0]
    assert advice in fix


def find_median(_, number):
    return sorted({number, 5, 1})[1]


def test_sorted_set_compiles():
    assert bind_kernel(find_median, object(), 0, compiled=True)(3) == 3


class State(NamedTuple):
    board: tuple[str, ...]
    seat: int
    visited: frozenset[int]


def test_error_names_each_unsupported_field_of_a_state():
    with pytest.raises(UnsupportedCodeError) as error_info:
        bind_kernel(lambda _, state: 0, object(), State(("x", "o"), 0, frozenset()), compiled=True)
    assert error_info.value.description.splitlines()[::2] == [
        "cannot compile the field state.board[0], of type str",
        "cannot compile the field state.visited, of type frozenset",
    ]


@pytest.mark.parametrize(
    ("label", "first_problem"),
    [("0", "line 15: cannot compile math.comb"), ("'a'", "line 14: cannot compile the field state.label")],
)
def test_check_lists_every_problem_once(write_file, run_cli, label, first_problem):
    output = run_cli("check", write_file("countdown.py", GAME_SOURCE.replace("LABEL", label))).output
    failures = [line.partition("countdown.py, ")[2] for line in output.splitlines() if "FAIL" in line]
    assert failures[0].startswith(first_problem)
    assert failures[1:] == [
        "line 17: cannot compile an import inside a function",
        "line 10: cannot compile a with statement",
    ]
