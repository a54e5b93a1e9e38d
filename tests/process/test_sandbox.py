from pathlib import Path

import pytest

from arena.process import sandbox


def test_read_rules_leave_out_private_paths_and_links_to_them(write_file):
    for name in ("shared/data.txt", "class/ann.py", "class/notes.txt", "library/module.py"):
        write_file(name, "")
    Path("shared/link").symlink_to("../class")
    Path("link").symlink_to("class/ann.py")
    rules = sandbox.create_read_rules(
        [Path(), Path("library/module.py"), Path("absent")], [Path("class/ann.py").resolve()]
    )
    assert {(str(Path(path).relative_to(Path.cwd())), access) for path, access in rules} == {
        (".", "list"),
        ("class", "list"),
        ("class/notes.txt", "read"),
        ("shared", "read"),
        ("library", "read"),
        ("library/module.py", "read"),
    }


@pytest.mark.parametrize(
    ("abi", "has_seccomp", "expected"),
    [
        (6, True, set()),
        (4, True, {"signalling other processes"}),
        (2, True, {"signalling other processes", "writing files"}),
        (9, False, {"network access", "changing file permissions", "running on the opponent's time"}),
    ],
)
def test_an_older_kernel_reports_what_it_lacks(monkeypatch, abi, has_seccomp, expected):
    monkeypatch.setattr(sandbox, "get_landlock_abi", lambda: abi)
    monkeypatch.setattr(sandbox, "is_seccomp_available", lambda: has_seccomp)
    assert set(sandbox.list_unenforced_protections()) == expected
