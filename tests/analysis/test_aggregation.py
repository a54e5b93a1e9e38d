import subprocess
import sys

import pandas as pd

from arena.analysis import aggregate_games, compute_standings

WIN, LOSS, DRAW, SPLIT = (1, 1), (0, 0), (0.5, 0.5), (1, 0)


def test_row_order_and_chunking_do_not_affect_standings(make_games):
    games = make_games({("a", "b"): [WIN, SPLIT, DRAW] * 5, ("b", "c"): [WIN, LOSS, WIN] * 3})
    expected = compute_standings(aggregate_games(games))
    pd.testing.assert_frame_equal(
        expected, compute_standings(aggregate_games(games.sample(frac=1, random_state=0)))
    )
    pd.testing.assert_frame_equal(
        expected, compute_standings(aggregate_games(chunk for _, chunk in games.groupby("seed")))
    )


def test_no_chunks_give_empty_standings():
    assert compute_standings(aggregate_games([])).empty


def test_standings_are_formatted_without_pandas_or_scipy(repository):
    script = "import sys, arena; repr(arena.load(sys.argv[1])); print({'pandas', 'scipy'} & set(sys.modules))"
    command = [sys.executable, "-c", script, repository / "results/reference"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"
