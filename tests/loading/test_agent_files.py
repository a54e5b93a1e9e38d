"""The files that are an agent's own."""

import os
from pathlib import Path

import pytest

import arena
from arena.loading import agent_files
from arena.loading.agent_files import collect_own_files, list_private_paths
from arena.loading.descriptor import create_descriptor
from arena.loading.ownership import FilePolicy
from arena.loading.registry import AGENTS
from arena.loading.submissions import scan_directory

AGENT = "def act(turn):\n    return turn.actions[0]\n"
DATA_DIRECTORY = {"data/w.npy", "data/other.npy"}


def list_data(descriptor, **settings):
    collected = collect_own_files(descriptor, FilePolicy(**settings))
    return {Path(path).relative_to(descriptor.working_directory).as_posix() for path in collected.data_files}


@pytest.fixture
def describe_source(write_file):
    for name in (
        *DATA_DIRECTORY,
        "weights_1.npy",
        "weights_2.npy",
        "w.json",
        "notes",
        ".env",
        "data/.hidden",
    ):
        write_file(f"bot/{name}", "1")
    write_file("bot/helper.py", "import nested\nopen('w.json')")
    write_file("bot/nested.py", "")
    write_file("bot/old/settings.json", '{"format_version": 1}')
    write_file("bot/old/games.parquet", "1")
    write_file("outside.txt", "1")
    return lambda source: create_descriptor(write_file("bot/bot.py", source), AGENTS)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('np.load("weights_1.npy")', {"weights_1.npy"}),
        ('NAMES = ["./w.json"]', {"w.json"}),
        ('Path(__file__).parent / "data" / "w.npy"', {"data/w.npy"}),
        ('Path("data") / "w.npy"', {"data/w.npy"}),
        ('HERE / "data" / name', DATA_DIRECTORY),
        ('os.path.join(HERE, "data")', DATA_DIRECTORY),
        ('NAME = "data"\nos.listdir(NAME)', DATA_DIRECTORY),
        ('HERE + "/w.json"', {"w.json"}),
        ('f"{HERE}/data/w.npy"', {"data/w.npy"}),
        ('f"weights_{n}.npy"', {"weights_1.npy", "weights_2.npy"}),
        ('"weights_%d.npy" % n', {"weights_1.npy", "weights_2.npy"}),
        ('"weights_{}.npy".format(n)', {"weights_1.npy", "weights_2.npy"}),
        ('glob("data/o*")', {"data/other.npy"}),
        ('HERE.rglob("w.*")', {"w.json", "data/w.npy"}),
        ('import_module("helper")', {"helper.py", "nested.py", "w.json"}),
        ("import helper", {"w.json"}),
        ('make_agent("alphabeta:depth=2,weights=w.json")', {"w.json"}),
        ('x = {"data": 1}["data"]', set()),
        ('print(f"{seconds}s", "*", "", "/")', set()),
        ('os.listdir("."), os.listdir(".."), open("../outside.txt"), glob("../*.txt")', set()),
        ('open(".env"), glob(".en*"), open("data/.hidden")', set()),
        ('os.listdir("old"), open("old/games.parquet")', set()),
        ('open("\\0"), open("x" * 300), open("\\udc80"), glob("[a")', set()),
    ],
)
def test_data_is_what_the_sources_name(describe_source, source, expected):
    assert list_data(describe_source(source)) == expected


def test_an_absolute_path_is_not_data(describe_source, tmp_path):
    assert list_data(describe_source(f"open({str(tmp_path / 'bot/w.json')!r})")) == set()


@pytest.mark.skipif(os.name == "nt", reason="it creates symbolic links and a named pipe")
@pytest.mark.parametrize("is_enforced", [True, False])
def test_only_links_to_visible_files_inside_the_directory_are_followed(describe_source, is_enforced):
    targets = {"out": "../../outside.txt", "up": "../..", "cycle": ".", "env": "../.env", "ok": "../w.json"}
    for name, target in targets.items():
        Path("bot/data", name).symlink_to(target)
    os.mkfifo("bot/data/pipe")
    assert list_data(describe_source('listdir("data")'), is_enforced=is_enforced) == DATA_DIRECTORY | {
        "data/ok"
    }


def test_an_evaluation_has_a_working_directory_and_other_agents_have_none(describe_source, tmp_path):
    describe_source('open("w.json")')
    descriptor = create_descriptor("alphabeta:evaluation=bot/bot.py::score", AGENTS)
    assert (descriptor.working_directory, list_data(descriptor)) == (str(tmp_path / "bot"), {"w.json"})
    for entry in ("alphabeta:weights=bot/w.json", lambda turn: 0):
        assert create_descriptor(entry, AGENTS).working_directory == ""


def test_an_entrant_alone_in_a_subdirectory_owns_all_of_it(write_file, tmp_path):
    for name in ("ann/src/agent.py", "pair/one.py", "pair/two.py", "top.py"):
        write_file(f"class/{name}", AGENT)
    for name in ("book.bin", "train.py", ".git/HEAD", "__pycache__/a.pyc", "env/pyvenv.cfg", "env/lib/a.py"):
        write_file(f"class/ann/{name}", "")
    entrants = {
        each.descriptor.name: each.descriptor for each in scan_directory(Path("class")) if each.is_agent
    }
    data_files = collect_own_files(entrants["ann/src/agent"], FilePolicy()).data_files
    assert set(data_files) == {str(tmp_path / "class/ann" / name) for name in ("book.bin", "train.py")}
    assert list_private_paths(entrants.values()) == [
        str(tmp_path / "class" / name) for name in ("ann", "ann/src/agent.py", "pair", "top.py")
    ]


def test_too_many_bytes_are_refused_unless_allow_read_covers_them(describe_source):
    os.truncate("bot/data/w.npy", 257 * 2**20)
    descriptor = describe_source('listdir("data")')
    with pytest.raises(arena.InputError, match=r"256 MB at .*w\.npy.*--allow-read"):
        list_data(descriptor)
    assert list_data(descriptor, allow_read=["bot/data/w.npy"]) == {"data/other.npy"}


def test_too_many_files_are_refused(describe_source, monkeypatch):
    monkeypatch.setattr(agent_files, "MAX_FILE_COUNT", 1)
    with pytest.raises(arena.InputError, match=r"1 files in .*data.*--allow-read"):
        list_data(describe_source('listdir("data")'))


def test_an_agent_reads_its_data_in_a_run(write_file):
    source = """
        import importlib, pathlib
        class Bot:
            def __init__(self, table=""):
                paths = [table, "one.txt", pathlib.Path(__file__).parent / "data" / "two.txt"]
                self.index = sum(int(open(path).read()) for path in paths)
            def act(self, turn):
                index = self.index + importlib.import_module("helper").OFFSET
                return turn.actions[index % len(turn.actions)]
    """
    for name, text in {
        "bot.py": source,
        "one.txt": "1",
        "data/two.txt": "2",
        "helper.py": "OFFSET = 1",
    }.items():
        write_file(f"bots/{name}", text)
    write_file("tables/four.txt", "4")
    results = arena.run("tictactoe", ["mine=bots/bot.py:table=tables/four.txt", "random"], rounds=1)
    assert results.moves.query("agent == 'mine' and ply == 0")["action"].tolist() == [8]
