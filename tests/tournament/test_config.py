import sys
from pathlib import Path

import pytest

import arena
from arena.tournament.config import make_config

CONFIG = 'games = ["nim:heap=9"]\nagents = ["random", "bot.py"]\nrounds = 2\nmove-time = 5\nseed = 3\n'


@pytest.mark.parametrize(
    "saved", [CONFIG, "\ufeff" + CONFIG.replace("\n", "  \r\n\r\n"), CONFIG.replace("move-time", "Move_Time")]
)
def test_a_config_file_sets_options_with_paths_relative_to_its_own_directory(write_file, saved):
    write_file("league/bot.py", "def act(turn):\n    return turn.actions[0]")
    Path("league/cup.toml").write_bytes(saved.encode())
    results = arena.run(config="league/cup.toml", seed=4)
    assert (len(results.games), set(results.games["agent"])) == (8, {"random", "bot"})
    assert (results.settings.config.move_time, results.settings.config.seed) == (5, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("round = 3", "did you mean 'rounds'"),
        ("rounds = '3'", "Expected `int`.*rounds"),
        ("rounds =", "line 1"),
        ("sandbox = true\nno-sandbox = true", "not both"),
    ],
)
def test_an_invalid_config_names_the_cause(write_file, text, message):
    with pytest.raises(arena.InputError, match=f"cup.toml.*{message}"):
        arena.run(config=write_file("cup.toml", text + "\n"))


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(arena.InputError, match=r"install .*dask\[distributed\]>="):
        arena.run("tictactoe", ["random", "random"], scheduler="tcp://127.0.0.1:1")


def get_sandbox_settings(directory):
    config = arena.load(directory).settings.config
    return config.sandbox, config.allow_read, config.allow_network


@pytest.mark.parametrize("command", ["run", "duel"])
def test_sandbox_flags_are_stored(command, run_cli, write_file):
    arguments = [command, "random", "random", "-g", "nim", "-r", "1"]
    paths = (str(Path(write_file("data/a.txt", "")).resolve()), str(Path("data").resolve()))
    flags = ["--no-sandbox", "--allow-network", "--allow-read", "data/a.txt", "--allow-read", "data"]
    run_cli(*arguments, "-o", "default")
    run_cli(*arguments, "-o", "flags", *flags)
    assert get_sandbox_settings("default") == (True, (), False)
    assert get_sandbox_settings("flags") == (False, paths, True)


@pytest.mark.parametrize("value", ["data", Path("data"), ["data"], (Path("data"),)])
def test_allow_read_takes_one_path_or_several(value):
    Path("data").mkdir()
    assert make_config({"allow_read": value}).allow_read == (str(Path("data").resolve()),)


@pytest.mark.parametrize("value", ["missing", "", [3]])
def test_allow_read_refuses_what_is_not_an_existing_path(value):
    with pytest.raises(arena.InputError, match="allow_read"):
        arena.run("nim", ["random", "random"], allow_read=value)
    assert not Path("results").exists()


@pytest.mark.parametrize(
    "text", ['no-sandbox = true\nallow-read = "data"', 'sandbox = false\nallow_read = ["data"]']
)
def test_sandbox_keys_survive_absent_flags_and_resolve_from_the_config_directory(text, run_cli, write_file):
    config = write_file("league/cup.toml", f"{text}\nallow-network = true")
    Path("league/data").mkdir()
    run_cli("run", "random", "random", "-g", "nim", "-r", "1", "-c", config, "-o", "out")
    assert get_sandbox_settings("out") == (False, (str(Path("league/data").resolve()),), True)
