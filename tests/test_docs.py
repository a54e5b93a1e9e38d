"""The manual's examples work, and its links resolve."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from arena.games.chase.characters import load_machine

import arena
from arena.loading.programs import read_program_file
from arena.tournament.config import read_config

REPOSITORY_ROOT = Path(__file__).parents[1]
PAGES = [REPOSITORY_ROOT / "README.md", *sorted(REPOSITORY_ROOT.glob("docs/*.md"))]
TUTORIALS = (REPOSITORY_ROOT / "docs/tutorials.md").read_text().split("\n## ")[1:]


def find_code_blocks(text, language=r"\w+"):
    return re.findall(rf"^```({language})\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def find_anchors(text):
    """Return the anchor that GitHub generates for each heading."""
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.stem != "tutorials"], ids=lambda page: page.name
)
def test_code_examples_run(page, run_python, write_file):
    for language, code in find_code_blocks(page.read_text(), "python|toml"):
        if language == "python":
            run_python("-c", code)
        elif re.search(r"\[(states|nodes)", code):
            assert load_machine(write_file("example.toml", code))
        elif re.search("^command =", code, re.MULTILINE):
            write_file("engine/agent.toml", code)
            assert read_program_file("engine").command
        else:
            assert read_config(write_file("example.toml", code))


@pytest.mark.skipif(sys.platform == "win32", reason="the tutorials are written for a POSIX shell")
@pytest.mark.parametrize("tutorial", TUTORIALS, ids=["student", "teacher", "researcher", "card_player"])
def test_tutorials_run(tutorial, run_python, write_file):
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in find_code_blocks(tutorial):
        if language == "sh":
            process = subprocess.run(
                ["sh", "-ec", code], env=os.environ | {"PATH": search_path}, capture_output=True, text=True
            )
            assert process.returncode == 0, process.stdout + process.stderr
        elif file_name_match := re.match(r"# (\w+\.py)", code):
            write_file(file_name_match[1], code)
        else:
            run_python("-c", code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for target, heading in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if heading:
            assert heading in find_anchors(file.read_text())


def test_reference_run_loads_and_is_reproducible(assert_same_rows):
    stored = arena.load(REPOSITORY_ROOT / "results/reference")
    assert_same_rows(stored, arena.run(rounds=2))
    assert len(list(stored.replays(range(72)))) == 72
