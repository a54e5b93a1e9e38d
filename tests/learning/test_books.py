import pytest

import arena
from arena.artifacts.header import write_artifact
from arena.learning import build_book_from_runs, build_book_from_search, build_book_from_solver
from arena.learning.books import PRIOR_WEIGHT

TICTACTOE, CONNECT4 = arena.make_game("tictactoe"), arena.make_game("connect4")


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "mcts", "solver"])
def test_any_search_plays_from_a_book_and_varies_among_equal_moves(name, play_actions):
    write_artifact(build_book_from_search(TICTACTOE, "alphabeta", plies=2), "b.json")
    agent = arena.make_agent(f"{name}:book=b.json")
    decisions = [agent.decide(TICTACTOE, play_actions(TICTACTOE, 4), seed) for seed in range(40)]
    assert {(decision.action, decision.nodes, decision.note) for decision in decisions} == {
        (cell, 1, "book") for cell in (0, 2, 6, 8)
    }
    assert agent.decide(TICTACTOE, play_actions(TICTACTOE, 4, 0)).note is None


def test_an_endgame_book_makes_a_shallow_search_perfect(run_cli):
    output = run_cli("book", "tictactoe", "--closing").stdout
    assert (
        output == "Wrote 4,520 positions to book.json; pass it to a search agent as closing_book=book.json\n"
    )
    games = arena.run(
        "tictactoe", ["with_book=minimax:depth=1,closing_book=book.json", "random", "minimax"], rounds=30
    ).games
    assert "loss" not in set(games.query("agent == 'with_book'")["outcome"])


def test_an_endgame_book_from_a_run_contains_the_solver_values(stored_run, play_actions):
    book, solver = build_book_from_solver(CONNECT4, stored_run, nodes=500), arena.make_agent("solver")
    assert len(book.entries) > 20
    for entry in book.entries[:20]:
        assert entry.values == solver.move_values(CONNECT4, play_actions(CONNECT4, *entry.line))


def test_an_opening_book_from_a_run_weights_games_by_rating(stored_run):
    root, *_ = build_book_from_runs(TICTACTOE, stored_run, plies=2).entries
    assert (root.line, len(root.values)) == ([], 9)
    assert root.values[4] > root.values[1]
    assert all(0 <= value <= 1 for value in root.values.values())

    rows = stored_run.games.query("game == 'tictactoe'")
    ratings = stored_run.standings().query("game == 'tictactoe'").set_index("agent")["elo"]
    mean_ratings = rows["agent"].astype(str).map(ratings).groupby(rows["game_id"]).mean()
    scores = (rows.query("seat == 0").set_index("game_id")["reward"] + 1) / 2
    first_actions = stored_run.moves.query("ply == 0").set_index("game_id")["action"][scores.index]

    def compute_values(weights):
        prior_score = PRIOR_WEIGHT * (weights * scores).sum() / weights.sum()
        action_scores = (weights * scores).groupby(first_actions).sum() + prior_score
        return (action_scores / (weights.groupby(first_actions).sum() + PRIOR_WEIGHT)).to_dict()

    weights = 2 / (1 + 10 ** (-mean_ratings / 400))
    assert root.values == pytest.approx(compute_values(weights), abs=1e-4)
    assert root.values != pytest.approx(compute_values(weights.clip(1, 1)), abs=0.01)


def test_a_book_for_another_game_or_format_is_rejected(write_file):
    write_artifact(build_book_from_search(arena.make_game("nim:heap=7"), plies=1), "b.json")
    with pytest.raises(arena.InputError, match=r"book for Nim:heap=7,.* not Nim:heap=9"):
        arena.run("nim:heap=9", ["mcts:book=b.json", "random"])
    write_artifact(build_book_from_search(arena.make_game("chase:maze=small"), "minimax", plies=1), "c.json")
    with pytest.raises(arena.InputError, match=r"maze=small.*not Chase:maze=medium"):
        arena.run("chase", ["minimax:book=c.json", "random"])
    with pytest.raises(arena.InputError, match="not an Arena weights file"):
        arena.make_agent("minimax:weights=b.json")
    with pytest.raises(arena.InputError, match="newer Arena"):
        arena.make_agent("minimax", book=write_file("new.json", '{"format_version": 2}'))
