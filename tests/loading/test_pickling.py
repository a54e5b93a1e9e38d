import functools
import sys

import pytest

import arena
from arena.loading.registry import AGENTS


@functools.cache
def get_cached_list(key):
    return []


def test_functions_objects_and_decorated_names_are_reset_for_each_game(monkeypatch):
    monkeypatch.setattr(AGENTS, "decorated", {})

    def count_moves(turn):
        get_cached_list(0).append(1)
        return arena.Decision(turn.actions[0], nodes=len(get_cached_list(0)))

    class Counter:
        moves = 0

        def act(self, turn):
            self.moves += 1
            return arena.Decision(turn.actions[0], nodes=self.moves)

    arena.register_agent("decorated")(Counter)
    results = arena.run("tictactoe", [count_moves, ("object", Counter()), "decorated"], rounds=2)
    assert set(results.games["agent"]) == {"count_moves", "object", "decorated"}
    assert (results.moves["nodes"] == results.moves["ply"] // 2 + 1).all()


def test_a_script_needs_no_main_guard(write_file, run_python):
    write_file(
        "script.py",
        """
        import functools, arena
        @functools.lru_cache
        def last(count): return count - 1
        class Mine(type(arena.make_game("tictactoe"))): pass
        results = arena.run(Mine(), [lambda turn: turn.actions[last(len(turn.actions))], "random"], workers=2)
        print(sorted(set(results.games["termination"])), len(results.games))
        """,
    )
    assert run_python("script.py") == "['finished'] 40\n"


TYPED_SCRIPT = """
    from dataclasses import dataclass
    from typing import TYPE_CHECKING, NamedTuple
    import arena
    from arena.learning import tune
    if TYPE_CHECKING:
        from unheard_of import Count, Turn

    type Index = int
    type Tree = list[Tree] | Index

    class State(NamedTuple):
        left: Count
        seat: Index

    class Features(NamedTuple):
        left: float

    class Take(arena.Game[State]):
        action_count, weights = 3, {"left": 1}
        def initial(self): return State(9, 0)
        def player(self, state: State) -> Index: return state.seat
        def actions(self, state): return range(1, min(2, state.left) + 1)
        def play(self, state, action: Count): return State(state.left - action, 1 - state.seat)
        def is_over(self, state: Tree): return state.left == 0
        def reward(self, state, seat): return -1 if seat == state.seat else 1
        def features(self, state, seat): return Features(float(state.left % 3))

    class Compiled(Take):
        compiled = True

    assert arena.make_agent("minimax").decide(Compiled(), State(5, 0)).action == 2

    @arena.register_agent("nth")
    @dataclass(slots=True)
    class Nth:
        index: Index = 0
        unused: Count | None = None
        def act(self, turn: Turn) -> Tree: return turn.actions[self.index]

    def policy(observation: Count, mask: Count): return mask.argmax()

    games = arena.run(Take, ["nth:index=-1", policy, "minimax"], rounds=1).games
    print(set(games["termination"]), *tune(Take, "w.json", generations=1, rounds=2, workers=2).weights)
"""


def test_a_script_may_use_aliases_and_names_that_only_type_checkers_import(write_file, run_python):
    assert run_python(write_file("script.py", TYPED_SCRIPT)) == "{'finished'} left\n"


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports and sentinels are new in Python 3.15")
def test_a_script_may_use_lazy_imports_and_sentinels(write_file, run_python):
    write_file("outer.py", "lazy import inner\ndef pick(actions): return actions[inner.LAST]")
    write_file("inner.py", "LAST = -1")
    script = """
        import os, arena
        lazy import outer, xml.dom.minidom
        UNSET = sentinel("UNSET")
        def bot(turn, unused=UNSET):
            assert unused is UNSET and xml.dom.minidom.Node
            return outer.pick(turn.actions)
        arena.run("tictactoe", [bot, "random"], rounds=1, out="run")
        os.remove("outer.py"), os.remove("inner.py")
        print(set(arena.resume("run", rounds=2).games.query("round == 1")["termination"]))
    """
    assert run_python(write_file("script.py", script)) == "{'finished'}\n"
