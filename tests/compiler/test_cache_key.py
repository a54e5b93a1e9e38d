"""Edits and reloads within one process."""

import sys

import pytest

import arena
from arena.compiler.kernel import bind_kernel
from arena.loading.importer import load_function

ENUM_SOURCE = """import enum
    class Size(enum.Enum):
        SMALL = 1
        BIG = 2
    def get_size(action): return Size.BIG if action == 2 else Size.SMALL
    def get_amount"""

SCALE = 2


class Subject:
    pass


def test_reloaded_game_is_compatible_with_previously_compiled_functions(write_game):
    write_game(
        {
            "def get_amount": "END = State(0, 0)\n    def get_amount",
            "State(np.int16": "END if state.remaining > 9 else State(int",
        }
    )
    for agent_spec in ("minimax", "mcts:nodes=500"):
        game = arena.make_game("take_away.py")
        assert arena.make_agent(agent_spec).decide(game, game.initial()._replace(remaining=4)).action == 1


def test_enum_still_compiles_after_its_game_is_edited(write_game):
    for amount in ("2 if get_size(action) == Size.BIG else 1", "1 if get_size(action) == Size.SMALL else 2"):
        write_game({"def get_amount": ENUM_SOURCE, "remaining - action": f"remaining - ({amount})"})
        game = arena.make_game("take_away.py")
        assert arena.make_agent("minimax").decide(game, game.initial()._replace(remaining=5)).action == 2


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports are new in Python 3.15")
def test_lazy_import_is_compiled_and_editing_its_module_changes_the_key(write_game):
    for max_amount, expected in ((2, -999994), (1, 999991)):
        write_game({"import limits": "lazy import limits"}, max_amount)
        game = arena.make_game("take_away.py")
        assert arena.make_agent("minimax:depth=12").decide(game, game.initial()).value == expected


def scale_number(_, number):
    return SCALE * number


def test_reassigning_a_global_changes_the_key(monkeypatch):
    assert bind_kernel(scale_number, Subject(), 0, compiled=True)(5) == 10
    monkeypatch.setitem(globals(), "SCALE", 3)
    assert bind_kernel(scale_number, Subject(), 0, compiled=True)(5) == 15


@pytest.mark.parametrize(("subscript", "expected"), [("[:2]", 3), ("[:3]", 7), ("[1:3]", 6), ("[::2]", 5)])
def test_editing_a_constant_slice_changes_the_key(write_file, subscript, expected):
    source = f"import numpy as np\ndef evaluate(_): return np.array([1, 2, 4]){subscript}.sum()"
    function = load_function(write_file("row.py", source), "evaluate")
    assert bind_kernel(function, Subject(), compiled=True)() == expected
