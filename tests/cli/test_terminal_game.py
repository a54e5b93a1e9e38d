import pytest

AGENT = """
import arena

def act(turn):
    if len(turn.history) > 3:
        {fault}
    action, note = max(turn.actions), f"history {{list(turn.history)}}"
    return arena.Decision(action, principal_variation=(action, 4, 99, "junk"), note=note)
"""


def test_hidden_card_is_shown_only_at_the_showdown(run_cli):
    output = run_cli("play", "kuhn", "random", "--seat", "1", "--seed", "1", input="bet\npass\n").stdout
    assert output.startswith("Chance (unseen)\n")
    assert "cards: ? " in output
    assert "nodes" not in output


@pytest.mark.parametrize(
    ("fault", "expected_texts"),
    [("return 0", ["returned 0", "forfeits (illegal)"]), ("while True: pass", ["forfeits (timeout)"])],
)
def test_an_isolated_agent_follows_undo_and_forfeits(run_cli, tmp_path, fault, expected_texts):
    path = tmp_path / "bot.py"
    path.write_text(AGENT.format(fault=fault))
    result = run_cli("play", "tictactoe", str(path), "--move-time", "0.3", input="0\n3\nundo\n1\n5\n")
    for text in ["expecting 4 [history [0, 8, 3]]", "[history [0, 8, 1]]", *expected_texts, "You win."]:
        assert text in result.stdout


def test_an_agent_that_cannot_play_the_game_is_an_input_error(run_cli):
    result = run_cli("play", "tictactoe", "characters", input="quit\n")
    assert result.exit_code != 0
    assert "forfeits" not in result.output
