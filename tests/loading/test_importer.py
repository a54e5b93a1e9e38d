from pathlib import Path

import pytest

import arena


def test_a_run_at_the_top_level_of_an_agent_is_refused_with_its_line(write_file):
    write_file("bot.py", "import arena\ndef act(turn): return 0\narena.run('nim', ['bot.py', 'random'])")
    with pytest.raises(arena.InputError, match=r"__main__.*bot\.py, line 3"):
        arena.run("tictactoe", ["bot.py", "random"])
    assert not Path("results").exists()


def test_a_timeout_during_an_import_names_the_line_of_the_agent(write_file):
    write_file("bot.py", "def act(turn): return 0\nwhile True: pass")
    with pytest.raises(arena.InputError, match=r'bot\.py", line 2 in <module>; did not start'):
        arena.run("tictactoe", ["bot.py", "random"], start_time=1)
