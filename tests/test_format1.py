"""Files that a released version stored must load, replay and resume."""

import json
import pkgutil
import shutil
import sys
from pathlib import Path

import msgspec
import pandas as pd
import pytest

import arena
from arena.artifacts.book import Book
from arena.artifacts.header import read_artifact
from arena.loading.descriptor import Descriptor
from arena.loading.migrations import load_pickle
from arena.tournament.migrations import migrate_settings

FIXTURES = Path(__file__).parent / "fixtures/format1"
needs_python_314 = pytest.mark.skipif(
    sys.version_info[:2] != (3, 14), reason="the pickles hold 3.14 bytecode"
)
RUNS_AND_ROUNDS = [
    ("finished", 2),
    ("swiss", 3),
    ("mazes", 3),
    ("killed", None),
    ("objects", 2),
    pytest.param("pickled", 2, marks=needs_python_314),
    pytest.param("characters", 2, marks=needs_python_314),
]


def assert_games_match(results, expected):
    actual = results.games[expected.columns]
    pd.testing.assert_frame_equal(actual, expected, check_dtype=False)


@pytest.mark.parametrize(("name", "rounds"), RUNS_AND_ROUNDS)
def test_a_stored_run_loads_replays_and_resumes(name, rounds):
    expected = pd.read_csv(FIXTURES / f"expected/{name}.csv")
    stored = arena.load(shutil.copytree(FIXTURES / name, name))
    assert stored.complete == (name != "killed")
    assert 0 < len(stored.games) < len(expected)
    assert_games_match(stored, expected.head(len(stored.games)))
    assert stored.standings()["games"].sum() == len(stored.games)

    resumed = arena.resume(name, rounds=rounds)
    assert_games_match(resumed, expected)
    scores = [
        replay.game.score(replay.states[-1], seat)
        for replay in resumed.replays(expected["game_id"].unique())
        for seat in range(replay.game.seats)
    ]
    assert scores == expected["score"].tolist()


def test_a_resumed_run_does_not_search_selectively():
    settings = json.loads((FIXTURES / "finished/settings.json").read_text())
    migrate_settings(settings)
    descriptor = msgspec.convert(settings["games"][0] | {"target": "connect4", "options": ""}, Descriptor)
    agent = arena.make_agent("alphabeta:nodes=1000")
    assert any(agent.get_switches(arena.make_game("connect4")))
    assert not any(agent.get_switches(descriptor.make_game()))


def test_a_resumed_run_keeps_its_seeds_and_has_no_sandbox():
    shutil.copytree(FIXTURES / "mazes", "mazes")
    arena.resume("mazes")
    settings = json.loads(Path("mazes/settings.json").read_text())
    assert (settings["format_version"], settings["rules"]["sandbox"]) == (2, False)
    resumed = arena.resume("mazes", rounds=3)
    assert_games_match(resumed, pd.read_csv(FIXTURES / "expected/mazes.csv"))
    assert "Agents ran with the sandbox off." in repr(resumed)


@pytest.mark.parametrize(("name", "rounds"), [("finished", 2), ("killed", None)])
def test_the_columns_of_format_2_are_null_in_stored_rows(name, rounds):
    columns = ["counted_nodes", "used_builtin_search", "setup_seconds"]
    stored = arena.load(shutil.copytree(FIXTURES / name, name)).moves
    new_run = arena.run("tictactoe", ["random", "random"], rounds=1)
    mixed = arena.load(name, new_run.directory).moves
    resumed = arena.resume(name, rounds=rounds).moves
    assert stored[columns].isna().all(axis=None)
    for moves in (mixed, resumed):
        assert moves[columns][: len(stored)].isna().all(axis=None)
        decisions = moves[len(stored) :].dropna(subset="agent")
        assert len(decisions)
        assert decisions[columns[1:]].notna().all(axis=None)
    pd.testing.assert_frame_equal(pd.read_parquet(f"{name}/moves.parquet"), resumed)


@pytest.mark.parametrize("spec", ["nim:heap=7", "chase:maze=small"])
def test_a_stored_book_fits_a_game_that_has_gained_options(spec):
    name = spec.partition(":")[0]
    book = read_artifact(str(FIXTURES / f"{name}_book.json"), Book)
    assert book.get_best_actions(arena.make_game(spec), "book.json")
    with pytest.raises(arena.InputError, match="is a book for"):
        book.get_best_actions(arena.make_game(name), "book.json")


def test_stored_weights_and_books_load():
    game = arena.make_game("tictactoe")
    agent = arena.make_agent(f"alphabeta:depth=1,book={FIXTURES / 'book.json'}")
    assert agent.decide(game, game.initial()).note == "book"
    stored_weights = pd.read_json(FIXTURES / "weights.json")["weights"].dropna().to_dict()
    from_file = arena.make_agent(f"alphabeta:depth=1,weights={FIXTURES / 'weights.json'}")
    from_values = arena.make_agent("alphabeta:depth=1", weights=stored_weights)
    assert from_file.move_values(game, game.initial()) == from_values.move_values(game, game.initial())


@pytest.mark.parametrize(
    ("public_name", "pickled_name"), json.loads((FIXTURES / "public_names.json").read_text()).items()
)
def test_a_pickled_reference_to_a_public_name_loads(public_name, pickled_name):
    module_name, name = pickled_name.split(":")
    assert load_pickle(f"c{module_name}\n{name}\n.".encode()) is pkgutil.resolve_name(public_name)
