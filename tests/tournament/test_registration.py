"""The ways in which an agent or a game can be entered."""

import os

import pytest

import arena

FIRST_ACTION_AGENT = "def act(turn):\n    return turn.actions[0]\n"


def get_first_actions(results, agent):
    return results.moves.query("agent == @agent and ply == 0")["action"].unique().tolist()


def test_a_directory_enters_valid_agents_and_reports_the_rest(write_file):
    write_file("class/ann/bot.py", "from helper import PICK\ndef act(turn):\n    return turn.actions[PICK]")
    write_file("class/ann/helper.py", "PICK = 0")
    write_file(
        "class/bob/bot.py",
        "def act(turn):\n    import helper.deep\n    return turn.actions[helper.deep.PICK]",
    )
    write_file("class/bob/helper/deep.py", "from .value import PICK")
    write_file("class/bob/helper/value.py", "PICK = -1")
    write_file("class/random.py", "import random\ndef act(turn):\n    return random.choice(turn.actions)")
    write_file(
        "class/two.py", "class A:\n    def act(self, turn): return turn.actions[0]\nclass B:\n    act = A.act"
    )
    write_file("class/typo.py", "def act(turn)\n    pass")
    write_file("class/quits.py", "import sys\nsys.exit(0)")
    write_file("class/dies.py", "import os\nos._exit(0)")
    write_file("class/hangs.py", "while True: pass")
    write_file("class/empty.py", "def play(turn): pass")
    results = arena.run("tictactoe", ["class", "random"], rounds=1, start_time=3)
    assert set(results.games["agent"]) == {"ann/bot", "bob/bot", "class/random", "random", "two::A", "two::B"}
    assert set(results.games["termination"]) == {"finished"}
    assert (get_first_actions(results, "ann/bot"), get_first_actions(results, "bob/bot")) == ([0], [8])
    reasons = {os.path.basename(path): reason for path, reason in results.left_out.items()}  # noqa: PTH119
    assert set(reasons) == {"typo.py", "quits.py", "dies.py", "hangs.py", "empty.py"}
    assert "line 1" in reasons["typo.py"]


def test_a_broken_agent_named_on_its_own_stops_the_run_before_it_starts(write_file, tmp_path):
    with pytest.raises(arena.InputError, match=r"ModuleNotFoundError.*bot.py, line 1"):
        arena.run("tictactoe", [write_file("bot.py", "import nonesuch"), "random"])
    assert not (tmp_path / "results").exists()


def test_a_class_takes_options_and_a_label(write_file):
    write_file(
        "nth.py",
        "class Nth:\n    def __init__(self, n=0): self.n = n\n    def act(self, t): return t.actions[self.n]",
    )
    results = arena.run("tictactoe", ["nth.py:n=-1", "zero=nth.py"], rounds=1)
    assert (get_first_actions(results, "nth:n=-1"), get_first_actions(results, "zero")) == ([8], [0])
    with pytest.raises(arena.InputError, match="unknown option 'm'"):
        arena.run("tictactoe", ["nth.py:m=1", "random"])


def test_an_installed_packages_entry_point(write_file, run_python):
    write_file("site/plug.py", FIRST_ACTION_AGENT)
    write_file("site/plug-1.dist-info/METADATA", "Name: plug\nVersion: 1")
    write_file("site/plug-1.dist-info/entry_points.txt", "[arena.agents]\nplugged = plug:act")
    assert "plugged" in run_python("-m", "arena", "run", "-g", "nim", "plugged", "random", PYTHONPATH="site")


def test_a_users_evaluation_is_used_by_the_searches(write_file):
    write_file("corner.py", "def evaluate(game, state, seat):\n    return game.observe(state, seat)[0, 2, 2]")
    write_file("broken.py", "def evaluate(game, state, seat):\n    return 1 / 0")
    agents = ["corner=alphabeta:depth=1,evaluation=corner.py", "broken=minimax:depth=1,evaluation=broken.py"]
    results = arena.run("tictactoe", agents, rounds=1)
    assert get_first_actions(results, "corner") == [8]
    assert results.forfeits()[["agent", "termination"]].to_numpy().tolist() == [["broken", "error"]]


PLAIN_GAME = """
    import arena, dataclasses
    @dataclasses.dataclass(frozen=True)
    class State:
        said: str = ""
    class Chant(arena.Game):
        action_count, length = 2, 3
        def initial(self): return State()
        def player(self, state): return len(state.said) % 2
        def actions(self, state): return [0, 1]
        def play(self, state, action): return State(state.said + "ab"[action])
        def is_over(self, state): return len(state.said) == self.length
        def reward(self, state, seat): return 1 if state.said.count("a") % 2 == seat else -1
"""


def test_an_agent_sees_its_games_own_classes_and_a_default_observation(write_file):
    write_file("chant.py", PLAIN_GAME)
    write_file(
        "bot.py",
        """
        from chant import Chant, State
        def act(turn):
            assert turn.state == State(turn.state.said) and isinstance(turn.game, Chant)
            assert turn.observation.shape == (7,)
            return 0
        """,
    )
    assert arena.run("chant.py", ["bot.py", "alphabeta", "mcts", "solver"], rounds=1).forfeits().empty


def test_a_game_changed_after_it_was_made_is_played_as_changed(write_file):
    game = arena.make_game(write_file("chant.py", PLAIN_GAME))
    game.length = 5
    assert set(arena.run(game, ["random", "minimax"], rounds=1).games["plies"]) == {5}


def test_students_subdirectories_each_give_one_entry_with_a_distinct_name(write_file):
    for student in ("ann", "bob"):
        write_file(f"class/{student}/src/agent.py", "from impl import act")
        write_file(f"class/{student}/src/impl.py", FIRST_ACTION_AGENT)
    results = arena.run("tictactoe", "class", rounds=1)
    assert set(results.games["agent"]) == {"ann/src/agent", "bob/src/agent"}
    assert len(arena.resume(results.directory, add=["class", "class/ann/src/agent.py"]).games) == 4


def test_a_students_name_does_not_depend_on_classmates_files(write_file):
    write_file("class/cat/agent.py", FIRST_ACTION_AGENT)
    write_file("class/dan/agent.py", "def act(")
    write_file("class/eve/bot.py", FIRST_ACTION_AGENT)
    write_file("retakes/eve/bot.py", FIRST_ACTION_AGENT)
    results = arena.run("tictactoe", ["class", "retakes"], rounds=1)
    assert set(results.games["agent"]) == {"cat/agent", "class/eve/bot", "retakes/eve/bot"}


def test_a_students_file_cannot_take_a_labels_name(write_file):
    write_file("class/baseline.py", FIRST_ACTION_AGENT)
    results = arena.run("tictactoe", ["class", "baseline=minimax"], rounds=1)
    assert results.standings()["agent"].tolist() == ["baseline", "class/baseline"]


@pytest.mark.parametrize("options", ["", ",evaluation=zero.py"])
def test_a_table_above_the_memory_limit_is_refused_before_the_run(write_file, tmp_path, options):
    write_file("zero.py", "def evaluate(game, state, seat): return 0")
    with pytest.raises(arena.InputError, match=r"table_size=16777216 needs 512 MB.*--memory-limit"):
        arena.run("tictactoe", [f"alphabeta:table_size={2**24}{options}", "random"], memory_limit=300)
    assert not (tmp_path / "results").exists()
