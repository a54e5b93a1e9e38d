"""Everything in a directory of submissions is entered, used as a helper, or left out with a reason."""

import io
import json
import shutil
import stat
import zipfile
from pathlib import Path

import pytest

import arena
from arena.loading import unpacking
from arena.loading.students import identify_students
from arena.loading.submissions import scan_directory, scan_packed_file
from arena.loading.zip_files import SizeLimit
from arena.tournament.manifest import load_manifest

AGENT = "def act(turn):\n    return turn.actions[0]\n"
LAST_AGENT = AGENT.replace("[0]", "[-1]")


@pytest.fixture
def use_temporary_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "get_submission_cache_root", lambda: tmp_path / "cache")


def make_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def make_notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": source} for source in sources]})


def write_class(files):
    for name, contents in files.items():
        (path := Path("class", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())


def scan_class(files, entry_file=""):
    write_class(files)
    return identify_students(scan_directory(Path("class"), entry_file), None)


def get_sources(submissions):
    """The main source of each submission that has no error, by name."""
    descriptors = [each.descriptor for each in submissions if not each.error]
    return {each.name: next(iter(each.files.values())).decode().strip() + "\n" for each in descriptors}


@pytest.mark.parametrize(
    ("files", "entry_file", "expected"),
    [
        ({"agent.py": AGENT, "test_agent.py": "from agent import act"}, "", "agent"),
        ({"bot.py": AGENT, "tests/check.py": "from bot import act", "bot_old.py": AGENT}, "", "bot"),
        ({"Agent.py": AGENT, "minimax.py": AGENT, "v1/agent.py": AGENT}, "", "Agent"),
        ({"agent.py": AGENT, "src/player.py": AGENT}, "player.py", "src/player"),
        ({"agent.py": AGENT, "other.py": AGENT}, "player.py", "agent"),
        ({"agent.py": AGENT, "analysis.ipynb": make_notebook(AGENT)}, "", "agent"),
    ],
)
def test_one_file_of_a_subdirectory_is_entered_and_the_others_have_reasons(files, entry_file, expected):
    (submission,) = scan_class({f"ann/{name}": text for name, text in files.items()}, entry_file)
    assert (submission.descriptor.name, submission.descriptor.student) == (f"ann/{expected}", "ann")
    assert {submission.path, *submission.unused_files} == {str(Path("class/ann", name)) for name in files}


@pytest.mark.usefixtures("use_temporary_cache")
class TestUnpacking:
    def test_an_ambiguity_names_the_candidates(self):
        files = {"ann/mcts.py": AGENT, "ann/minimax.py": AGENT, "bob.py": AGENT}
        ann, *bob = scan_class(files | {"bob.zip": make_zip({"agent.py": AGENT})})
        assert "more than one agent (mcts.py, minimax.py)" in str(ann.error)
        assert ["bob has more than one agent" in str(each.error) for each in bob] == [True, True]

    @pytest.mark.parametrize(
        ("older", "newer", "contents"),
        [
            ("123_9999_agent.py", "LATE_123_10000_agent-1.py", LAST_AGENT),
            ("123_5000_agent-2.py", "123_5000_agent-10.py", LAST_AGENT),
            ("123_5000_first.py", "late_123_5001_second.py", LAST_AGENT),
            ("123_5000_agent.py", "123_5001_work.zip", make_zip({"hw/agent.py": LAST_AGENT})),
            ("123_5000_agent.py", "123_5001_agent-1.ipynb", make_notebook(LAST_AGENT)),
            ("123_5000_agent.py", "123_5001_final.zip", make_zip({"bot.py": LAST_AGENT})),
        ],
        ids=range(6),
    )
    def test_the_latest_canvas_upload_wins(self, older, newer, contents):
        (submission,) = scan_class({f"doejane_{older}": AGENT, f"doejane_{newer}": contents})
        assert get_sources([submission]) == {"doejane": LAST_AGENT}
        assert list(submission.unused_files) == [str(Path(f"class/doejane_{older}"))]

    def test_exported_names_are_cleaned_and_duplicate_names_are_disambiguated(self):
        submissions = scan_class(
            {
                "José Núñez_4411_assignsubmission_file_/agent.py": AGENT,
                "Li Wei_4412_assignsubmission_file_agent.py": AGENT,
                "Li Wei_4413_assignsubmission_file/hw.zip": make_zip({"agent.py": AGENT}),
                "o'neilsam_123_5000_agent.py": "from helper import act\n",
                "o'neilsam_123_5001_helper-1.py": AGENT,
            }
        )
        assert set(get_sources(submissions)) == {"José Núñez", "Li Wei_4412", "Li Wei_4413", "o'neilsam"}
        assert len(submissions[-1].descriptor.files) == 2

    @pytest.mark.parametrize(
        ("files", "expected"),
        [
            ({"hw/agent.py": AGENT, "hw/other.py": AGENT, "__MACOSX/hw/._agent.py": "\0"}, {"upload"}),
            ({"bot.py": AGENT, "draft.py": AGENT}, {"upload"}),
            ({"all/ann/agent.py": AGENT, "all/bob.zip": make_zip({"a.py": AGENT})}, {"ann/agent", "bob"}),
            ({"Ann_1_assignsubmission_file_/agent.py": AGENT}, {"Ann"}),
        ],
    )
    def test_a_zip_file_holds_a_student_or_a_class(self, files, expected):
        Path("upload.zip").write_bytes(make_zip(files))
        assert set(get_sources(scan_packed_file(Path("upload.zip")))) == expected

    @pytest.mark.parametrize("name", ["../out.py", "a/../../out.py", "..\\out.py", "/out.py", "C:\\out.py"])
    def test_a_zip_file_that_escapes_is_refused(self, name, tmp_path):
        (submission,) = scan_class({"ann.zip": make_zip({"agent.py": AGENT, name: ""})})
        assert "escapes" in str(submission.error)
        assert not list(tmp_path.rglob("*.py"))

    def test_a_link_a_damaged_zip_file_and_nested_excess_are_refused(self, monkeypatch):
        monkeypatch.setattr(unpacking, "STUDENT_LIMIT", SizeLimit(2**20, 10))
        link = zipfile.ZipInfo("agent.py")
        link.external_attr = stat.S_IFLNK << 16
        part = make_zip({"data.py": "#" * 600_000})
        files = {
            "ann.zip": make_zip({link: "../bob/agent.py"}),
            "bob.zip": make_zip({"agent.py": AGENT})[:-30],
            "cy.zip": make_zip({"a.zip": part, "b.zip": part}),
        }
        ann, bob, cy = (str(each.error) for each in scan_class(files))
        assert "symbolic link" in ann
        assert "not a readable zip file" in bob
        assert "expands past the limit of 1 MB" in cy


def test_irregular_submissions_are_accounted_for_isolated_and_resumed(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "get_submission_cache_root", lambda: tmp_path / "cache")
    two_classes = "class A:\n    def act(self, turn): return 0\nclass B:\n    act = A.act"
    reader = f"PICK = int(open('pick.txt').read())\n{AGENT.replace('[0]', '[PICK]')}"
    write_class(
        {
            "ann.py": f"import shared.util\nNAMES = ['*.zip', '*.ipynb', 'roster.csv', 'book.bin']\n{AGENT}",
            "book.bin": "",
            "shared/util.py": "",
            "shared/other.py": "",
            "doejane_123_5000_hw.zip": make_zip({"agent.py": reader, "pick.txt": "-1"}),
            "cy.ipynb": make_notebook("!pip install numpy", AGENT),
            "dan.java": "",
            "eve.py.txt": AGENT,
            "fay/agent.py": two_classes,
            "README.md": "",
            "roster.csv": "name,id\nAnn,1\nJane Doe,123\nDan,2\nEve,3\nFay,4\nGus,5\n",
        }
    )
    before = {path: path.stat().st_mtime_ns for path in Path("class").rglob("*")}
    results = arena.run("tictactoe", "class", rounds=1, roster=Path("class/roster.csv"), workers=1)
    assert {path: path.stat().st_mtime_ns for path in Path("class").rglob("*")} == before
    assert set(results.games["agent"]) == {"Ann", "Jane Doe", "cy"}
    expected_paths = ["README.md", "dan.java", "eve.py.txt", "fay/agent.py"]
    assert sorted(results.left_out) == [str(Path("class", name)) for name in expected_paths]
    manifest = load_manifest(results.directory)
    assert set(manifest.absent_students) == {"Dan", "Eve", "Fay", "Gus"}
    assert "sent nothing" in manifest.absent_students["Gus"]
    assert "more than one agent (A, B)" in manifest.absent_students["Fay"]
    assert [Path(path).name for path in manifest.agents[0].data_files] == ["book.bin"]

    shutil.rmtree(tmp_path / "cache")
    Path("class/doejane_123_5000_hw.zip").unlink()
    Path("gus.zip").write_bytes(make_zip({"agent.py": AGENT}))
    results = arena.resume(results.directory, rounds=2, add=["gus.zip", "class/cy.ipynb"], workers=1)
    assert set(results.games["agent"]) == {"Ann", "Jane Doe", "cy", "Gus"}
    assert results.forfeits().empty
    assert set(results.moves.query("agent == 'Jane Doe' and ply == 0")["action"]) == {8}
    assert set(results.settings.absent_students) == {"Dan", "Eve", "Fay"}


def test_a_replacement_from_a_directory_is_one_students_submission():
    write_class({"bob/agent.py": LAST_AGENT, "bob/draft.py": AGENT})
    results = arena.run("tictactoe", ["bob=random", "random"], rounds=1, in_process=True)
    results = arena.resume(results.directory, replace={"bob": "class/bob"})
    assert set(results.moves.query("agent == 'bob' and ply == 0")["action"]) == {8}
