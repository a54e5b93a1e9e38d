import io

import pandas as pd
import pytest


@pytest.fixture
def textbook_file(repository):
    return str(repository / "examples" / "textbook_alphabeta.py")


def test_compare_search_lists_an_agent_beside_the_textbook_searches(run_cli, textbook_file):
    result = run_cli(
        "compare-search", "tictactoe", "--moves", "4,0,8", "-d", "6", "-a", textbook_file, "--csv"
    )
    nodes = pd.read_csv(io.StringIO(result.stdout)).pivot(index="depth", columns="search", values="nodes")
    assert set(nodes) == {"minimax", "alphabeta", textbook_file}
    assert nodes.loc[1].tolist() == [7, 7, 7]
    assert nodes.loc[6, textbook_file] == nodes.loc[6, "alphabeta"] < nodes.loc[6, "minimax"]


def test_tree_draws_an_agent_and_counts_its_nodes_by_ply(run_cli, write_file):
    source = """
        class FirstMove:
            def __init__(self, depth=1):
                self.depth = depth
            def act(self, turn):
                state = turn.state
                for _ in range(self.depth):
                    state = turn.game.play(state, turn.game.actions(state)[0])
                return turn.actions[0]
    """
    tree, table = run_cli("tree", "tictactoe", "-d", "2", "-a", write_file("bot.py", source)).stdout.split(
        "\n\n"
    )
    assert (tree.count("pruned"), tree.count("leaf"), tree.count("min")) == (15, 1, 1)
    rows = [line.split() for line in table.strip().splitlines()]
    assert (rows[0], rows[-2]) == (["ply", "bot.py", "textbook"], ["1", "1", "9"])


@pytest.mark.parametrize("command", ["tree", "compare-search"])
def test_an_agent_without_a_depth_option_is_refused(run_cli, write_file, command):
    result = run_cli(command, "tictactoe", "-a", write_file("bot.py", "def act(turn):\n    return 0"))
    assert (result.exit_code, "constructor takes depth" in result.stderr) == (2, True)
