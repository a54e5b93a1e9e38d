import os
import random
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings

import arena
from arena.core.playout import sample_chance_outcome
from arena.utils.gc_tuning import configure_gc

# Each core runs a test process, so BLAS threads would only compete. Child processes inherit this.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
configure_gc(50_000)  # Compilation allocates many objects, and the heap of a whole test run is slow to scan.
settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _use_temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def play_actions():
    """The state that some actions lead to."""

    def play(game, *actions):
        state = game.initial()
        for action in actions:
            state = game.play(state, action)
        return state

    return play


@pytest.fixture(scope="session")
def play_random_game():
    """Each state of a seeded random game, the last included."""

    def play(game, seed):
        rng, states = random.Random(seed), [game.initial()]
        while not game.is_over(state := states[-1]):
            if game.player(state) == arena.CHANCE:
                action = sample_chance_outcome(game, state, rng.getrandbits(64))
            else:
                action = rng.choice(list(game.actions(state)))
            states.append(game.play(state, action))
        return states

    return play


@pytest.fixture(scope="session")
def sample_position(play_random_game):
    """A seeded random state in which a seat is to move."""

    def sample(game, seed):
        states = play_random_game(game, seed)[:-1]
        return random.Random(seed).choice([state for state in states if game.player(state) != arena.CHANCE])

    return sample


@pytest.fixture
def write_file():
    """Writes a dedented file and returns its path as text."""

    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text).lstrip("\n"))
        return str(name)

    return write


@pytest.fixture
def run_python():
    """Runs Python in a new process, which must succeed, and returns its standard output."""

    def run(*arguments, **environment):
        command = [sys.executable, *arguments]
        completed = subprocess.run(
            command, env=os.environ | environment, capture_output=True, text=True, timeout=300
        )
        assert completed.returncode == 0, completed.stderr
        return completed.stdout

    return run


@pytest.fixture
def run_cli():
    from click.testing import CliRunner

    from arena.cli import main

    return lambda *arguments, **options: CliRunner().invoke(
        main, arguments, catch_exceptions=False, **options
    )


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def reference_data():
    directory = os.environ.get("ARENA_REFERENCE_DATA")
    if not directory:
        pytest.skip("ARENA_REFERENCE_DATA does not name the directory of public test positions")
    return Path(directory)


@pytest.fixture(scope="session")
def assert_same_rows():
    """Asserts that two runs hold the same rows, except for timings."""
    import pandas as pd

    def compare(first, second, ignored_columns=()):
        for table in ("games", "moves"):
            dropped = ["seconds", "setup_seconds", *ignored_columns]
            left, right = (
                getattr(results, table).drop(columns=dropped, errors="ignore") for results in (first, second)
            )
            pd.testing.assert_frame_equal(left, right)

    return compare


@pytest.fixture(scope="session")
def make_batch():
    """Creates a `ResultBatch` with one row in each table for each game id."""
    import pyarrow as pa

    from arena.storage.schema import GAMES, MOVES, ResultBatch

    def create_batch(ids, seconds=0.01):
        rows = [{"game_id": game_id, "agent": f"agent {game_id % 3}"} for game_id in ids]
        return ResultBatch(
            ids, *(pa.Table.from_pylist(rows, schema) for schema in (GAMES, MOVES)), {}, seconds
        )

    return create_batch


@pytest.fixture(scope="session")
def markup_name():
    return "</script><img src=x onerror=alert(1)>$\\x{$ \x1b[2J"


@pytest.fixture(scope="session")
def formula_name():
    return "@SUM(1)"


@pytest.fixture(scope="session")
def results(tmp_path_factory, repository, markup_name, formula_name):
    def raise_error(turn):
        raise ValueError("</pre><script>alert(2)</script>\x1b[2J")

    agents = {markup_name: "minimax:depth=2", formula_name: "random", "crashes": raise_error}
    games = ["connect4", "nim", str(repository / "examples/domineering.py:size=3")]
    return arena.run(games, agents, rounds=1, seed=0, out=tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
