import shutil
from pathlib import Path

import pytest

import arena
from arena.storage.writer import RunWriter
from arena.tournament.ladder import session

FIRST_ACTION = "def act(turn):\n    return turn.actions[0]\n"
LAST_ACTION = "def act(turn):\n    return turn.actions[-1]\n"
RANDOM_ACTION = "def act(turn):\n    return turn.rng.choice(turn.actions)\n"
SETTINGS = {"out": "term", "precision": 300, "stable_time": 0, "seed": 1, "in_process": True}


def run_until_settled(games="tictactoe", agents="class", **settings):
    return arena.run_ladder(games, agents, until_settled=True, **SETTINGS | settings)


def list_names(results):
    return [agent.name for agent in results.settings.agents]


@pytest.fixture
def submissions(write_file):
    for name, source in {"ann": FIRST_ACTION, "bob": RANDOM_ACTION, "cy": RANDOM_ACTION}.items():
        write_file(f"class/{name}.py", source)


def test_a_running_ladder_enters_new_and_changed_submissions(write_file, monkeypatch, capsys):
    Path("class").mkdir()
    edits = [
        ("ann", FIRST_ACTION),
        ("bob", RANDOM_ACTION),
        ("bob", "def act(turn"),
        ("ann", FIRST_ACTION),
        ("ann", LAST_ACTION),
    ]

    def edit_while_idle(seconds):
        if seconds:
            if not edits:
                raise KeyboardInterrupt
            name, source = edits.pop(0)
            write_file(f"class/{name}.py", source)

    monkeypatch.setattr(session, "sleep", edit_while_idle)
    with pytest.raises(KeyboardInterrupt):
        arena.run_ladder("tictactoe", "class", **SETTINGS)
    results = arena.load("term")
    assert list_names(results) == ["ann", "bob", "ann@2"]
    assert results.complete
    assert results.left_out["class/bob.py"].endswith("the previous version, bob, stays")
    assert capsys.readouterr().err.count("the previous version, bob, stays") == 1
    later_games = results.games[results.games["game_id"] >= results.settings.ladder.first_game_id]
    assert set(later_games["agent"]) == {"ann@2", "bob"}
    assert "ann@2" in Path("term/standings.csv").read_text()


@pytest.mark.usefixtures("submissions")
def test_a_student_is_graded_once_and_every_version_is_anonymised(write_file, monkeypatch):
    run_until_settled()
    write_file("class/bob.py", f"{RANDOM_ACTION}# Resubmitted.")
    results = run_until_settled()
    assert results.grades()["agent"].tolist() == ["ann", "bob@2", "cy"]
    assert results.similarity(positions=0)[["agent", "other"]].to_numpy().tolist() == [["bob@2", "cy"]]
    reported_sources = []
    monkeypatch.setattr(
        "arena.report.builder.write_report", lambda source, *_: reported_sources.append(source)
    )
    results.report(anonymise=True)
    assert reported_sources[0].standings()["agent"].str.startswith("entrant-").tolist() == [True] * 4


@pytest.mark.usefixtures("submissions")
def test_a_submission_enters_during_play(write_file, monkeypatch):
    append = RunWriter.append

    def append_and_submit(writer, batch):
        append(writer, batch)
        if batch.ids.start == 0:
            write_file("class/dee.py", LAST_ACTION)

    monkeypatch.setattr(RunWriter, "append", append_and_submit)
    monkeypatch.setattr(session.Throttle, "run_if_due", lambda throttle: throttle._task())
    results = run_until_settled()
    assert results.settings.ladder.first_game_id == 4
    assert results.games["game_id"].tolist() == [index // 2 for index in range(len(results.games))]
    assert set(results.standings()["agent"]) == {"ann", "bob", "cy", "dee"}


@pytest.mark.usefixtures("submissions")
def test_a_killed_ladder_continues_with_the_same_rows(monkeypatch, assert_same_rows):
    append = RunWriter.append

    def append_and_copy(writer, batch):
        append(writer, batch)
        if 6 in batch.ids:
            writer.flush()
            shutil.copytree("term", "killed")

    with monkeypatch.context() as patch:
        patch.setattr(RunWriter, "append", append_and_copy)
        expected = run_until_settled()
    assert not arena.load("killed").complete
    assert_same_rows(run_until_settled(out="killed"), expected)
    assert_same_rows(run_until_settled(out="killed"), expected)


def test_deterministic_entrants_settle_once_their_games_repeat(write_file):
    write_file("class/ann.py", FIRST_ACTION)
    write_file("class/bob.py", LAST_ACTION)
    assert run_until_settled(precision=5).games["game_id"].nunique() == 4


def test_a_file_that_is_being_written_waits(write_file, monkeypatch):
    write_file("class/ann.py", FIRST_ACTION)
    clock, sources = [0.0], [FIRST_ACTION + "#" * length for length in range(3)] + [LAST_ACTION]

    def advance_clock(seconds):
        clock[0] += seconds
        if sources:
            write_file("class/bob.py", sources.pop(0))

    monkeypatch.setattr(session, "sleep", advance_clock)
    monkeypatch.setattr("arena.utils.file_watcher.monotonic", lambda: clock[0])
    results = run_until_settled(stable_time=1)
    assert list_names(results) == ["ann", "bob"]
    assert [*arena.tournament.manifest.load_manifest(Path("term")).agents[1].files.values()] == [
        LAST_ACTION.encode()
    ]
    assert results.left_out == {}


def test_the_command_reads_toml_and_its_directory_is_a_run(write_file, run_cli):
    write_file(
        "course/ladder.toml",
        """
        games = ["tictactoe"]
        agents = ["a=random", "b=random"]
        out = "term"
        precision = 300
        until-settled = true
        """,
    )
    result = run_cli("ladder", "--config", "course/ladder.toml")
    assert result.exit_code == 0
    assert "Ratings are settled" in result.stderr
    assert run_cli("analyse", "course/term").exit_code == 0
    assert "arena ladder" in run_cli("resume", "course/term").stderr
    assert (
        "move_time = 10.0, not 1.0"
        in run_cli("ladder", "-c", "course/ladder.toml", "--move-time", "1").stderr
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rounds": 3}, "rounds does not apply"),
        ({"precision": 0}, "precision"),
        ({"stable_time": "long"}, "stable_time"),
        ({"out": None}, "needs out"),
        ({"games": "2048"}, "two seats"),
        ({"agents": "missing/class"}, "not a directory"),
    ],
)
def test_invalid_settings_are_refused(settings, message):
    with pytest.raises(arena.InputError, match=message):
        run_until_settled(**{"agents": ["a=random", "b=random"]} | settings)
    assert not Path("term/settings.json").exists()
