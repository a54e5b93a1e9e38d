import sys
import zipfile
from pathlib import Path

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import arena
from arena.match.rule_checks import ContractViolationError
from arena.validation.compiled_comparison import check_compiled_methods


@pytest.mark.parametrize("kind", ["agent", "game"])
def test_a_template_passes_the_checks_and_is_never_overwritten(run_cli, kind):
    assert run_cli("new", kind, "mine").exit_code == 0
    result = run_cli("check", "mine.py")
    assert (result.exit_code, "FAIL" in result.stdout) == (0, False)
    assert run_cli("new", kind, "mine").exit_code == 2


def test_an_evaluation_is_checked_in_a_search(run_cli, write_file):
    write_file("valid.py", "def evaluate(game, state, seat):\n    return 0")
    write_file("returns_none.py", "def evaluate(game, state, seat):\n    pass")
    assert run_cli("check", "valid.py").exit_code == 0
    assert "the evaluation returned None" in run_cli("check", "returns_none.py").stdout


def test_the_game_template_works_interpreted_and_compiled(run_cli, write_file):
    run_cli("new", "game", "interpreted")
    write_file(
        "compiled.py", Path("interpreted.py").read_text().replace("compiled = False", "compiled = True")
    )
    interpreted, compiled = (
        arena.make_game("interpreted.py:stones=14"),
        arena.make_game("compiled.py:stones=14"),
    )
    for agent in map(arena.make_agent, ("random", "minimax", "alphabeta", "expectimax")):
        assert agent.decide(interpreted, interpreted.initial()) == agent.decide(compiled, compiled.initial())
    check_env(gymnasium.make("arena/Game-v0", game="interpreted.py", opponent="alphabeta").unwrapped)
    assert (
        arena.run("interpreted.py", ["random", "alphabeta"], rounds=5).standings()["agent"][0] == "alphabeta"
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("x = 1\n    return 1 / 0", ["ZeroDivisionError", "line 3"]),
        (
            "if len(turn.actions) < 7:\n        return 99\n    return turn.actions[0]",
            ["returned 99", "line 3"],
        ),
        ("x = 1\n    x = 2", ["returned None", "line 3"]),
        ("x = 1\n    while True: pass", ["ran out of time", "line 3"]),
        ("x = 1\n    return (", ["SyntaxError", "line 3"]),
    ],
)
def test_an_agent_failure_is_reported_with_its_line_number(run_cli, write_file, body, expected):
    result = run_cli("check", write_file("bot.py", f"def act(turn):\n    {body}\n"), "--move-time", "0.2")
    assert result.exit_code == 1
    assert all(text in result.stdout for text in expected)


@pytest.mark.parametrize(
    ("original", "replacement", "error_site", "expected"),
    [
        ("return State(self.stones, 0)", "return [self.stones, 0]", "def initial", "hashable"),
        ("range(1, min(3, state.stones) + 1)", "[1, 7]", "def actions", "returned 7"),
        ("-1 if seat == state.seat else 1", "1", "def reward", "add up to 0"),
        ("return state.seat", "return 2", "def player", "not a seat"),
        ("1 - state.seat)", "1 - state.seat) and None", "def play(", "not None"),
        ("1 - state.seat", "object()", "def play(", "deterministic"),
        ("state.stones - action", "state.stones", "def is_over", "every game must end"),
        ('f"{state.stones} stones"', "state.missing", "state.missing", "AttributeError"),
    ],
)
def test_a_game_failure_is_reported_with_its_line_number(
    run_cli, write_file, original, replacement, error_site, expected
):
    run_cli("new", "game", "mine")
    text = Path("mine.py").read_text().replace(original, replacement)
    line = text[: text.index(error_site)].count("\n") + 1
    result = run_cli("check", write_file("mine.py", text))
    assert result.exit_code == 1
    assert expected in result.stdout
    assert f"mine.py, line {line}" in result.stdout


def test_an_agent_is_checked_with_its_data_and_the_sandbox_flags(run_cli, write_file, tmp_path):
    shared = tmp_path / write_file("shared/table.txt", "0")
    write_file("bot/index.txt", "0")
    source = f"INDEX = int(open('index.txt').read()) + int(open({str(shared)!r}).read())\n"
    write_file("bot/bot.py", source + "def act(turn):\n    return turn.actions[INDEX]")
    assert run_cli("check", "bot/bot.py", "--allow-read", "shared", "--allow-network").exit_code == 0
    assert run_cli("check", "bot/bot.py", "--no-sandbox").exit_code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="the programs are POSIX commands")
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("command=sh bot.sh", "made an illegal move"),
        ("command=sort", "a newline and a flush"),
        ("command=true,build=echo no compiler >&2; false", "no compiler"),
    ],
)
def test_a_program_failure_is_reported(run_cli, write_file, options, expected):
    write_file("bot.sh", "read start; read move; echo 99; read end")
    result = run_cli("check", f"program:{options}", "--move-time", "0.2")
    assert (result.exit_code, expected in result.stdout) == (1, True), result.output


def test_a_directory_is_checked_for_illegal_searches_and_shows_output(run_cli, write_file):
    write_file(
        "class/ann/bot.py",
        """
        def act(turn):
            for action in range(9):
                try:
                    turn.game.play(turn.state, action)
                except Exception:
                    pass
            return turn.actions[0]
        """,
    )
    write_file("class/bob.py", "def act(turn):\n    print('seat', turn.player)\n    return turn.actions[0]")
    write_file("class/cy.py", "def act(turn):\n    return (")
    write_file("class/notes.py", "LIMIT = 3")
    result = run_cli("check", "class")
    assert result.exit_code == 1
    failures = [line for line in result.stdout.splitlines() if line.startswith("FAIL")]
    assert ["ann" in failures[0], "cy.py" in failures[1], len(failures)] == [True, True, 2]
    assert "bot.py, line 4: play received the action 0, but the legal actions are" in result.stdout
    assert all(text in result.stdout for text in ("seat 0", "more lines", "bob won", "notes.py has no agent"))


def test_a_difference_when_compiled_names_the_method_the_state_and_both_values(write_file):
    source = """
        import numpy as np
        import arena
        WEIGHTS = np.array([0.1], np.float32)
        class Count(arena.Game):
            action_count, compiled = 1, True
            def initial(self): return 0
            def player(self, state): return state % 2
            def actions(self, state): return [0]
            def play(self, state, action): return state + 1
            def is_over(self, state): return state > 1 and WEIGHTS[0] * 0.1 == WEIGHTS[0] ** 2 or state > 4
            def reward(self, state, seat): return 0.0
    """
    game = arena.make_game(write_file("count.py", source))
    with pytest.raises(ContractViolationError, match=r"is_over\(2\) is False compiled and True interpreted"):
        check_compiled_methods(game, 0)


def test_an_export_is_checked_and_each_student_is_accounted_for(run_cli):
    with zipfile.ZipFile("class.zip", "w") as export:
        export.writestr("ann_101_9001_agent.py", "from helper import act")
        export.writestr("ann_101_9002_helper.py", "def act(turn): return turn.actions[0]")
        export.writestr("bob_102_9003_essay.docx", "")
    result = run_cli("check", "class.zip")
    assert result.exit_code == 0
    assert [line.split("_")[0] for line in result.stdout.splitlines()] == [
        "ok    class.zip/ann",
        "warn  class.zip/bob",
    ]


def test_a_crash_in_a_zip_file_is_shown_without_internal_frames_or_paths(run_cli):
    with zipfile.ZipFile("ann.zip", "w") as submission:
        submission.writestr("agent.py", "import os\ndef act(turn): os.abort()")
    output = run_cli("check", "ann.zip").stdout
    assert 'File "ann/agent.py", line 2 in act' in output
    assert not any(text in output for text in ("agent_server.py", "Extension modules", "unpacked"))
