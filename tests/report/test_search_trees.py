import arena


def test_formatted_tree_matches_textbook_alpha_beta(run_cli, play_actions):
    game = arena.make_game("tictactoe")
    decision = arena.make_agent("alphabeta:depth=3,table=false,ordering=false,ties=first").decide(
        game, play_actions(game, 4)
    )
    lines = run_cli("tree", "tictactoe", "--moves", "4", "--depth", "3").stdout.splitlines()
    assert lines[0] == f"root: max = {decision.value:g}  alpha -inf, beta inf"
    assert sum("pruned" not in line for line in lines) == decision.nodes < len(lines)
    assert (
        run_cli("tree", "tictactoe", "--moves", "4", "--depth", "3", "--dot").stdout.count("->")
        == len(lines) - 1
    )
    assert "chance" in run_cli("tree", "pig").stdout
