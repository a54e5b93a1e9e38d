import os
from pathlib import Path

import pytest
from click.testing import CliRunner

import arena
from arena.cli.commands.resume import command
from arena.tournament import superseded
from arena.tournament.execution import reusable_games
from arena.tournament.execution.batch_runner import BatchRunner

FIELD = ["ann=random", "bob=random", "cy=minimax:depth=1", "dee=minimax:depth=2", "eve=random"]
CHANGES = {"replace": {"bob": "minimax:depth=3"}, "remove": "cy"}
NEW_FIELD = ["ann=random", "bob=minimax:depth=3", *FIELD[3:]]


@pytest.fixture
def played_ids(monkeypatch):
    ids, play_batch = [], BatchRunner.play_batch

    def record_batch(runner, games):
        batch = play_batch(runner, games)
        ids.extend(batch.ids)
        return batch

    monkeypatch.setattr(BatchRunner, "play_batch", record_batch)
    return ids


def run_field(agents, out, **settings):
    return arena.run("tictactoe", agents, out=out, workers=1, **{"rounds": 3} | settings)


@pytest.mark.parametrize(
    "settings", [{}, {"format": "gauntlet"}, {"baselines": ["x=random", "y=random"], "seat": 1}]
)
def test_only_the_changed_games_are_played(settings, played_ids, assert_same_rows, monkeypatch):
    monkeypatch.setattr(reusable_games, "BLOCK_SIZE", 7)
    run_field(FIELD, "run", **settings)
    played_ids.clear()
    results = arena.resume("run", **CHANGES)
    assert played_ids == results.games.query("agent == 'bob'")["game_id"].tolist()
    assert results.complete
    assert_same_rows(results, run_field(NEW_FIELD, "fresh", **settings))
    assert_same_rows(arena.load("run/superseded/1"), run_field(FIELD, "original", **settings))


@pytest.mark.parametrize("format_name", ["swiss", "knockout"])
def test_pairings_that_depend_on_outcomes_are_made_again(format_name, assert_same_rows):
    run_field(FIELD, "run", format=format_name)
    assert_same_rows(arena.resume("run", **CHANGES), run_field(NEW_FIELD, "fresh", format=format_name))


def test_a_removed_name_does_not_pass_its_games_to_a_late_entrant(assert_same_rows):
    run_field(FIELD, "run")
    arena.resume("run", remove="eve")
    arena.resume("run", add="eve=minimax:depth=1")
    results = arena.resume("run", rounds=4, **CHANGES)
    assert_same_rows(results, run_field([*NEW_FIELD[:-1], "eve=minimax:depth=1"], "fresh", rounds=4))


def test_a_file_that_was_edited_is_replaced_under_its_name(write_file, assert_same_rows):
    settings = {"seed": 1, "in_process": True}
    write_file("bob.py", "def act(turn): return turn.actions[0]")
    run_field(["random", "bob.py"], "run", **settings)
    write_file("bob.py", "def act(turn): return turn.actions[-1]")
    assert CliRunner().invoke(command, ["run", "--replace", "bob", "bob.py"]).exit_code == 0
    assert_same_rows(arena.load("run"), run_field(["random", "bob.py"], "fresh", **settings))


class KilledError(BaseException):
    pass


def test_a_change_survives_a_kill_before_any_rename_or_deletion(monkeypatch, assert_same_rows):
    original, fresh = run_field(FIELD, "original", rounds=1), run_field(NEW_FIELD, "fresh", rounds=1)
    remaining_count = None
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)

    def patch_operation(name):
        operation = getattr(Path, name)

        def count_operation(path, *arguments, **keywords):
            nonlocal remaining_count
            if remaining_count is not None and path.exists() and (remaining_count := remaining_count - 1) < 0:
                raise KilledError  # So does every later operation, as the process is dead.
            return operation(path, *arguments, **keywords)

        monkeypatch.setattr(Path, name, count_operation)

    patch_operation("replace")
    patch_operation("unlink")
    for operation_count in range(100):
        directory = original.directory.copy(f"run{operation_count}")
        remaining_count = operation_count
        try:
            arena.resume(directory, **CHANGES)
            break
        except KilledError:
            remaining_count = None
        killed = arena.load(directory)
        assert set(killed.games["agent"]) <= {agent.name for agent in killed.settings.agents}
        assert_same_rows(arena.resume(directory, **CHANGES), fresh)
        assert [path.name for path in (directory / superseded.SUPERSEDED_DIRECTORY).iterdir()] == ["1"]
        assert_same_rows(arena.load(directory / "superseded/1"), original)
    assert 8 < operation_count < 99


@pytest.mark.parametrize(
    ("settings", "changes", "message"),
    [
        ({}, {"remove": "bobb"}, "bob"),
        ({}, {"remove": "bob", "replace": {"bob": "random"}}, "named twice"),
        ({}, {"replace": {"bob": "missing.py"}}, "the replacement of bob"),
        ({}, {"replace": "bob"}, "replace must map"),
        ({}, {"remove": ["ann", "bob", "cy", "dee"]}, "an agent for each seat"),
        ({"format": "gauntlet"}, {"remove": "ann"}, "every game of the gauntlet"),
        ({"keep_state": "ann"}, {"remove": "bob"}, "ann keeps its state"),
        ({"baselines": "x=random"}, {"remove": "x"}, "at least one baseline"),
    ],
)
def test_a_refused_change_writes_nothing(settings, changes, message):
    run_field(FIELD, "run", rounds=1, **settings)
    files = {path: path.read_bytes() for path in Path("run").rglob("*") if path.is_file()}
    with pytest.raises(arena.InputError, match=message):
        arena.resume("run", **changes)
    assert files == {path: path.read_bytes() for path in Path("run").rglob("*") if path.is_file()}
