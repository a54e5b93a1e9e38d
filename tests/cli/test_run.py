from pathlib import Path

import arena


def test_run_defaults_to_three_games_and_four_agents(run_cli):
    result = run_cli("run", "--rounds", "1")
    assert result.exit_code == 0
    (directory,) = Path("results").iterdir()
    standings = arena.load(directory).standings()
    assert set(standings["game"]) == {"nim", "tictactoe", "chase"}
    assert set(standings["agent"]) == {"random", "minimax", "alphabeta", "expectimax"}
    assert "nodes_per_move" in result.stdout


def test_the_summary_shows_a_forfeits_message_without_directories(run_cli, write_file):
    write_file("bot.py", "def act(turn):\n    open('/missing' * 20 + '/weights.json')")
    result = run_cli("run", "-g", "tictactoe", "bot.py", "random", "--rounds", "1", "--in-process")
    assert "No such file or directory: 'weights.json'" in result.stdout
