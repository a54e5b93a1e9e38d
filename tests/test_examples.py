import pytest

import arena


@pytest.fixture
def example_path(repository):
    return lambda name: str(repository / "examples" / name)


def test_five_line_agent_beats_random(example_path):
    top_row = (
        arena.run("tictactoe", [example_path("five_lines.py"), "random"], rounds=100, seed=0)
        .standings()
        .iloc[0]
    )
    assert top_row["agent"] == "five_lines"
    assert top_row["win_rate_low"] > 0.5


def test_textbook_alphabeta_node_count_matches_built_in(example_path):
    game = arena.make_game("tictactoe")
    decision = arena.make_agent(example_path("textbook_alphabeta.py:depth=9")).decide(game, game.initial())
    assert decision[:4] == (0, 0, 20_866, 9)


@pytest.mark.parametrize(("size", "first_player_wins"), [(2, True), (3, True), (4, True), (5, False)])
def test_domineering_matches_published_outcomes(example_path, size, first_player_wins):
    game = arena.make_game(example_path("domineering.py"), size=size)
    assert (
        arena.make_agent("alphabeta:depth=13").decide(game, game.initial()).value > 0
    ) == first_player_wins


def test_domineering_passes_arena_check(example_path, run_cli):
    assert run_cli("check", example_path("domineering.py")).exit_code == 0
