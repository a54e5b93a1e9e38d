import base64
import gzip
import html
import re
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.report.feedback import FeedbackWriter
from arena.report.pseudonyms import assign_pseudonyms
from arena.report.redaction import remove_directories, shorten_names, summarize_failure
from arena.report.tables import format_cell
from arena.tournament.archive import Archive

SOURCES = {
    "annika": """
def act(turn):
    print("annika sees", len(turn.history), __file__, end="")
    return arena.Decision(turn.actions[0], note="annika's note")
""",
    "bertil": """
def act(turn):
    print("bertil thinks")
    return turn.actions[len(turn.history) + 40]  # confidential_code
""",
    "cecily": "def act(turn):\n    return arena.Decision(turn.actions[-1], note=f'cecily at {__file__}')",
    "dagmar": "def act(turn:\n    confidential_code",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    (directory / "submissions").mkdir()
    for name, source in SOURCES.items():
        (directory / f"submissions/{name}.py").write_text(f"import arena\n{source}")
    agents = [directory / "submissions", "minimax"]
    return arena.run("tictactoe", agents, rounds=1, seed=0, workers=1, out=directory / "class")


def read_page(path):
    """Return a page's text, followed by that of its compressed replays."""
    page = Path(path).read_text(encoding="utf-8")
    replays = [gzip.decompress(base64.b64decode(data)) for data in re.findall(r'data-encoded="(.*?)"', page)]
    return html.unescape(page) + b"".join(replays).decode()


def assert_log_matches_moves(page, results):
    marks = re.findall(r"game (\d+), ply (\d+)</span>\nannika sees (\d+) annika.py\n", page)
    moves = results.moves.query("agent == 'annika'")
    assert sorted(tuple(map(int, mark)) for mark in marks) == sorted(
        zip(moves["game_id"], moves["ply"], moves["ply"], strict=True)
    )


def test_logs_follow_games_that_a_removal_renumbers(course):
    results = arena.resume(shutil.copytree(course.directory, "copy"), remove=["bertil"], workers=1)
    FeedbackWriter(Archive([results.directory]), {}).write_pages(Path("feedback"))
    assert_log_matches_moves(read_page("feedback/annika.html"), results)


def test_each_page_has_its_own_results_and_nothing_of_another_student(course):
    course.report(per_agent="feedback", anonymise=True, key="key.csv")
    pages = {path.stem: read_page(path) for path in Path("feedback").iterdir()}
    assert pages.keys() == {"annika", "bertil", "cecily", *course.settings.absent_students}
    pseudonyms = pd.read_csv("key.csv", index_col="agent")["pseudonym"]
    for name, page in pages.items():
        assert [each for each in SOURCES if each in page] == [name]
        assert re.findall(r"entrant-\d+", page) == [pseudonyms[name]]
        assert str(course.directory.parent) not in page
    assert "# confidential_code" in pages["bertil"]
    assert "IndexError" in pages["bertil"]
    assert '"better":' in pages["annika"]
    assert "entered is <code>annika.py</code>" in pages["annika"]
    assert "mean score" not in pages["annika"]
    assert "minimax wins" in pages["annika"]
    assert_log_matches_moves(pages["annika"], course)

    public_page = read_page(course.directory / "report.html")
    assert not [name for name in SOURCES if name in public_page]
    assert pseudonyms["annika"] in public_page
    assert f"Students with no entrant: {pseudonyms['dagmar']}" in public_page
    assert "are not shown here: 1." in public_page
    assert "minimax" in public_page
    assert sys.platform == "win32" or Path("key.csv").stat().st_mode & 0o077 == 0


def test_the_report_shows_no_code_and_no_absolute_path(course):
    page = read_page(course.report("report.html"))
    assert re.search(r"IndexError: .* \(bertil.py, line 5\)", page)
    assert "cecily at cecily.py" in page
    assert ">submissions/dagmar.py cannot be imported" in page
    assert "Students with no entrant: dagmar" in page
    assert str(course.directory.parent) not in course.grades().to_csv()
    assert "confidential_code" not in page
    assert str(course.directory.parent) not in page


class HighCard(arena.Game):
    action_count = 3

    def initial(self):
        return ()

    def player(self, state):
        return len(state) % 2

    def actions(self, state):
        return range(3)

    def play(self, state, action):
        return (*state, action)

    def is_over(self, state):
        return len(state) == 2

    def reward(self, state, seat):
        return (state[seat] > state[1 - seat]) - (state[seat] < state[1 - seat])

    def score(self, state, seat):
        return 100 + sum(state)


def test_a_page_has_the_mean_score_of_a_game_that_is_ranked_by_outcome():
    results = arena.run(HighCard(), "runner=random", baselines=["random"], seat=0, rounds=2)
    FeedbackWriter(Archive([results.directory]), {}).write_pages(Path("feedback"))
    page = read_page("feedback/runner.html")
    mean_score = results.grades(metric="mean_score").loc[0, "mean_score_vs_random"]
    assert "score rate" in page
    assert "mean score" in page
    assert f">{format_cell(float(mean_score))}<" in page


def test_pseudonyms_are_kept_and_another_file_is_not_overwritten(write_file):
    first = assign_pseudonyms(["ann", "=bob"], Path("key.csv"))
    second = assign_pseudonyms(["cy", "=bob", "ann"], Path("key.csv"))
    assert first.items() < second.items()
    assert len(set(second.values())) == 3
    with pytest.raises(arena.InputError, match="not a key file"):
        assign_pseudonyms(["ann"], Path(write_file("grades.csv", "agent,passed")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('File "/home/a b/c/bot.py", line 3', 'File "bot.py", line 3'),
        (r"cannot read C:\Users\ann\w.json: denied", "cannot read w.json: denied"),
        ("at f (file:///srv/x/bot.js:3:1) /srv/y/", "at f (bot.js:3:1) y/"),
        ("a/b/c, 1/2/3, x / y, </b>, https://example.org/a/b", None),
        (r"print('\n', 'a\tb\n', '\n\n')", None),
    ],
)
def test_directories_are_removed(text, expected):
    assert remove_directories(text) == (expected or text)


def test_shortened_names_stay_distinct():
    assert shorten_names(["a:w=/x/w", "a:w=/y/w", "b"]) == {"a:w=/x/w": "a:w=w", "a:w=/y/w": "a:w=w (2)"}


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ("bob: the build failed:\nint code;\nthe process exited with status 1", "bob: the build failed"),
        ("throw code;\n^\nthe process exited with status 1", "the process exited with status 1"),
        (
            'Traceback:\n  File "/a/b.py", line 2, in f\n    code\nKeyError: 1\ncode',
            "KeyError: 1 (b.py, line 2)",
        ),
    ],
)
def test_a_failure_is_summarized_without_code(details, expected):
    assert summarize_failure(details) == expected
