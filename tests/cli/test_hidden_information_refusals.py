"""The commands and analyses that need the true state refuse or skip games of hidden information."""

from pathlib import Path

import pytest

import arena
from arena.artifacts.book import Book
from arena.artifacts.header import describe_game, write_artifact


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("tree kuhn --moves 0,1", "a search tree"),
        ("compare-search kuhn --moves 0,1", "searches are compared"),
        ("book kuhn -o book.json", "a book"),
        ("book kuhn --closing -o book.json", "a book"),
        ("run -g kuhn solver random --out results", "the solver"),
    ],
)
def test_a_command_is_refused_with_the_reason(run_cli, command, reason):
    result = run_cli(*command.split())
    assert result.exit_code == 2
    assert f"Kuhn hides information, but {reason}" in result.stderr


def test_an_agent_with_a_book_is_refused():

    game = arena.make_game("kuhn")
    write_artifact(Book(**describe_game(game), tolerance=0, entries=[]), "book.json")
    with pytest.raises(arena.InputError, match="omit book"):
        arena.make_agent("mcts:book=book.json").prepare(game)


def run_interpreted_games(*specs):
    games = [arena.make_game(spec).interpreted() for spec in specs]
    return arena.run(games, ["a=random", "b=random"], rounds=2, seed=0, workers=1, out="results")


def test_mistakes_are_refused_if_every_game_hides_information(run_cli):
    results = run_interpreted_games("kuhn")
    for analyse in (results.judged_moves, results.accuracy, results.mistakes):
        with pytest.raises(arena.InputError, match="could not see"):
            analyse()
    assert run_cli("report", "results").exit_code == 0
    assert "cannot be judged" not in Path("results/report.html").read_text()


def test_mistakes_skip_the_games_of_hidden_information_in_a_mixed_run():
    results = run_interpreted_games("kuhn", "nim:heap=7")
    (name,) = set(results.accuracy()["game"])
    assert name.lower().startswith("nim")
