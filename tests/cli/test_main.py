from pathlib import Path
from pkgutil import iter_modules

import pytest

from arena.cli import COMMAND_NAMES, commands, load_command


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run -g tictacto", "did you mean 'tictactoe'"),
        ("run -g nim random minimx", "did you mean 'minimax'"),
        ("run -g nim:heap=1000", "heap must be from 1 to 127"),
        ("run -g chase:maze=smal", "did you mean 'small'"),
        ("run -g chase:maze=open.lay", "not enclosed"),
        ("run -g chase random minimax:weights.fod=1", "did you mean 'food'"),
        ("run -g nim random", "an agent for each"),
        ("run --rounds 0", "rounds must be from 1"),
        ("run --rounds many", "not a valid integer"),
        ("run --format swis", "did you mean 'swiss'"),
        ("run --round 3", "--rounds"),
        ("rnu", "did you mean 'run'"),
        ("resume nowhere", "there is no directory nowhere"),
        ("resume .", "not a run's directory"),
    ],
)
def test_invalid_input_prints_one_line_exits_with_2_and_writes_no_files(
    run_cli, write_file, arguments, message
):
    write_file("open.lay", "%%%\n%P.\n%%%")
    result = run_cli(*arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["open.lay"]


@pytest.mark.parametrize("command", COMMAND_NAMES)
def test_help_has_an_example(run_cli, command):
    assert f"Example: arena {command}" in run_cli(command, "--help").stdout


def test_help_lists_every_command_once_with_its_whole_summary(run_cli):
    assert len(set(COMMAND_NAMES)) == len(COMMAND_NAMES) == len(list(iter_modules(commands.__path__)))
    text = " ".join(run_cli("--help").stdout.split())
    for name in COMMAND_NAMES:
        assert f" {name} {load_command(name).help.split('.')[0]}." in text


def test_help_imports_no_slow_modules(run_python):
    program = """
import sys
from arena.cli import main
main(["--help"], standalone_mode=False)
print({"gymnasium", "numba", "pandas", "tqdm", "arena.cli.log_handler"} & set(sys.modules))
"""
    assert run_python("-c", program).splitlines()[-1] == "set()"


def test_light_commands_import_no_slow_modules(run_python):
    program = """
import io, sys
from arena.cli import main
sys.stdin = io.StringIO("quit")
for command in ("list", "new agent bot", "play tictactoe random"):
    main(command.split(), standalone_mode=False)
print()
print({"numba", "pandas", "scipy"} & set(sys.modules))
"""
    assert run_python("-c", program).splitlines()[-1] == "set()"


def test_round_robin_imports_no_slow_modules(run_python):
    program = """
import sys
from arena.cli import main
main(["run", "-g", "tictactoe", "random", "random", "-r", "2"], standalone_mode=False)
print({"gymnasium", "matplotlib", "pandas", "scipy.special"} & set(sys.modules))
"""
    assert run_python("-c", program).splitlines()[-1] == "set()"
