"""No entrant's snapshot holds another entrant's files."""

import os
from pathlib import Path

import pytest

import arena
from arena.tournament.manifest import load_manifest

AGENT = "def act(turn):\n    return turn.actions[0]\n"
needs_links = pytest.mark.skipif(os.name == "nt", reason="it creates symbolic links")


def write_agent(write_file, path, statement):
    """Write an agent that plays whether or not `statement` fails."""
    return write_file(path, f"try:\n    {statement}\nexcept Exception:\n    pass\n{AGENT}")


def run(agents, game="tictactoe", **settings):
    return arena.run(game, agents, rounds=1, **settings)


def list_files(results, name):
    (agent,) = [each for each in load_manifest(Path(results.directory)).agents if each.name == name]
    return {Path(path).relative_to(Path.cwd()).as_posix() for path in agent.files | agent.data_files}


@pytest.mark.parametrize("opponent", [AGENT, "def act(turn)", f"import nonesuch\n{AGENT}"])
def test_a_shared_directory_withholds_an_opponents_files_even_if_it_is_left_out(write_file, opponent):
    write_agent(write_file, "class/bob_2.py", "import bob, common; glob('*.npy'); open('bob.py')")
    write_file("class/bob.py", f"import secret\n{opponent}")
    for name in ("common.py", "secret.py", "bob.npy", "bob-w.npy", "bob_2_w.npy", "bobsled.npy"):
        write_file(f"class/{name}", "")
    expected = {f"class/{name}" for name in ("bob_2.py", "common.py", "bob_2_w.npy", "bobsled.npy")}
    assert list_files(run(["class", "random"]), "bob_2") == expected


def test_importing_an_opponents_subdirectory_neither_reads_nor_removes_it(write_file):
    write_agent(write_file, "class/ann.py", "import bob.agent, bob.helper; open('bob/w.npy'); listdir('bob')")
    write_file("class/bob/agent.py", AGENT)
    write_file("class/bob/helper.py", "")
    write_file("class/bob/w.npy", "")
    results = run("class")
    assert list_files(results, "ann") == {"class/ann.py"}
    assert list_files(results, "bob/agent") == {
        f"class/bob/{name}" for name in ("agent.py", "helper.py", "w.npy")
    }


@needs_links
def test_a_link_does_not_reach_an_opponent(write_file):
    write_agent(write_file, "class/ann.py", "import alias; open('notes.txt')")
    write_agent(write_file, "class/cy/agent.py", "import alias")
    write_file("class/bob.py", AGENT)
    for name in ("alias.py", "notes.txt", "cy/alias.py", "cy/notes.txt", "dan.py"):
        Path("class", name).symlink_to(Path("class/bob.py").absolute())
    results = run("class")
    assert set(results.games["agent"]) == {"ann", "bob", "cy/agent"}
    assert list_files(results, "ann") == {"class/ann.py"}
    assert list_files(results, "cy/agent") == {"class/cy/agent.py"}
    assert "symbolic link to another entrant" in results.left_out[str(Path("class/dan.py"))]


@needs_links
def test_a_directory_of_links_to_submissions_is_entered(write_file):
    Path("class").mkdir()
    for name in ("ann", "bob"):
        Path(f"class/{name}.py").symlink_to(Path(write_file(f"inbox/{name}.py", AGENT)).absolute())
    assert set(run("class").games["agent"]) == {"ann", "bob"}


def test_an_agent_that_only_validation_finds_is_withheld_afterwards(write_file):
    write_agent(write_file, "class/ann.py", "import bob")
    write_file("class/bob.py", "globals()['act'] = lambda turn: turn.actions[0]")
    assert list_files(run("class"), "ann") == {"class/ann.py"}


@pytest.mark.parametrize("statement", ["import bob", "import importlib; importlib.import_module('bob')"])
def test_a_failed_import_names_the_cause_and_the_flag(write_file, statement):
    agents = [write_file("ann.py", f"{statement}\n{AGENT}"), write_file("bob.py", AGENT)]
    with pytest.raises(arena.InputError, match=r"bob\.py belongs to another entrant.*--allow-read"):
        run(agents)


@pytest.mark.parametrize("settings", [{"allow_read": ["bob.py"]}, {"sandbox": False}, {"in_process": True}])
def test_a_setting_lifts_the_filter(write_file, settings):
    agents = [write_file("ann.py", "from bob import act"), write_file("bob.py", AGENT)]
    assert run(agents, **settings).forfeits().empty


def test_a_file_that_is_entered_twice_keeps_its_data(write_file):
    write_agent(write_file, "ann.py", "open('ann_w.npy')")
    write_file("ann_w.npy", "")
    assert list_files(run(["one=ann.py", "two=ann.py"]), "two") == {"ann.py", "ann_w.npy"}


def test_the_games_file_stays_importable_when_it_is_also_an_entrant(write_file, run_cli):
    run_cli("new", "game", "stones")
    write_file("stones.py", Path("stones.py").read_text() + AGENT)
    write_file("ann.py", f"import stones\n{AGENT}")
    assert run(["ann.py", "stones.py"], game="stones.py").forfeits().empty


def test_late_entrants_are_filtered_in_both_directions(write_file):
    write_agent(write_file, "class/ann.py", "import late.cy")
    write_file("class/bob.py", "def act(turn)")
    write_file("class/late/cy.py", AGENT)
    first = run(["class/ann.py", "random"])
    assert list_files(first, "ann") == {"class/ann.py", "class/late/cy.py"}
    assert list_files(arena.resume(first.directory, add="class"), "ann") == {"class/ann.py"}
    write_agent(write_file, "class/dan.py", "import ann, bob")
    assert list_files(arena.resume(first.directory, add="class/dan.py"), "dan") == {"class/dan.py"}


def test_a_script_that_imports_the_agent_beside_it_does_not_displace_it(write_file):
    write_file("class/ann/agent.py", AGENT)
    write_file("class/ann/train.py", "import agent")
    results = run(["class", "random"])
    assert set(results.games["agent"]) == {"ann/agent", "random"}
    assert "entry is agent.py" in results.left_out[str(Path("class/ann/train.py"))]
