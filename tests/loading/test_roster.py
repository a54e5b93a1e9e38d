"""A roster is read as spreadsheets save it."""

from pathlib import Path
from zipfile import ZipFile

import pytest

import arena
from arena import InputError
from arena.loading.roster import read_roster


def read_text_roster(text, encoding="utf-8"):
    Path("roster.csv").write_bytes(text.encode(encoding))
    return read_roster("roster.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "name,id\nJosé Núñez,123\nJane Doe,456\n",
        "sep=;\r\nID;Full Name\r\n123;José Núñez\r\n;\r\n456; Jane Doe \r\n",
        "Spring term\t\t\n\nSurname\tFirst name\tID\rNúñez\tJosé\t123.0\rDoe\tJane\t0456",
    ],
)
def test_the_format_does_not_change_the_students(text, encoding):
    roster = read_text_roster(text, encoding)
    assert roster.names == ["José Núñez", "Jane Doe"]
    assert [roster.find_student("nunezjose"), roster.find_student("jd", "456")] == roster.names


def test_a_canvas_gradebook_with_duplicate_names():
    roster = read_text_roster(
        'Student,ID,Login\n  Points Possible,,\n"Li, Wei",1,wl@example.edu\n"Li, Wei",2,\n"Student, Test",3,'
    )
    assert roster.names == ["Li, Wei (1)", "Li, Wei (2)"]
    assert [roster.find_student("wl"), roster.find_student("liwei", "2")] == roster.names
    assert roster.find_student("liwei") is None


def test_a_single_column_keeps_its_commas():
    assert read_text_roster("name\nDoe, Jane\n").names == ["Doe, Jane"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("a,b\n1,2", "no header"), ("name\n", "no students"), ("PK\3\4\0", "save it as CSV")],
)
def test_an_unusable_roster_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_text_roster(text)


def test_a_single_exported_file_takes_the_name_in_the_roster(write_file):
    write_file("roster.csv", "name,id\nRae Reed,1017\n")
    write_file(path := "reedr_LATE_1017_50100_agent.py", "def act(turn): return turn.actions[0]")
    results = arena.run("tictactoe", [path, "random"], roster="roster.csv", rounds=1)
    assert set(results.games["agent"]) == {"Rae Reed", "random"}


def test_adding_a_later_export_enters_only_the_new_students(caplog):
    for path, students in {"first.zip": ["ann_101"], "second.zip": ["ann_101", "bob_102"]}.items():
        with ZipFile(path, "w") as export:
            for student in students:
                export.writestr(f"{student}_9000_agent.py", "def act(turn): return turn.actions[0]")
    arena.run("tictactoe", ["first.zip", "random"], rounds=1, out="class")
    assert set(arena.resume("class", add="second.zip").games["agent"]) == {"ann", "bob", "random"}
    assert "(--replace enters a resubmission): ann" in caplog.text
