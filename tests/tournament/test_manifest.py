import json
import sysconfig
from hashlib import sha256
from pathlib import Path

import pytest

import arena
from arena.tournament.manifest import check_sources_unchanged, load_manifest, save_manifest


def create_run_with_data(directory, contents):
    """A run whose first agent has the data file ``weights.bin``."""
    arena.run("nim", ["bot=random", "random"], rounds=1, out=directory)
    manifest, path = load_manifest(Path(directory)), Path("weights.bin").absolute()
    path.write_bytes(contents)
    manifest.agents[0].data_files = {str(path): contents}
    save_manifest(manifest, Path(directory))
    return path


def test_data_files_are_stored_by_hash_and_must_not_change():
    path, digest = create_run_with_data("run", b"\xff\x00"), sha256(b"\xff\x00").hexdigest()
    assert json.loads(Path("run/settings.json").read_text())["agents"][0]["data_files"] == {str(path): digest}
    manifest = load_manifest(Path("run"))
    assert manifest.agents[0].data_files == {str(path): Path("run/sources", digest).read_bytes()}
    check_sources_unchanged(manifest)
    path.write_bytes(b"retrained")
    with pytest.raises(arena.InputError, match=r"weights\.bin has changed"):
        arena.resume("run")


def test_agents_with_different_data_are_different_agents():
    for directory, contents in {"a": b"1", "b": b"1", "c": b"2"}.items():
        create_run_with_data(directory, contents)
    assert set(arena.load("a", "b").games["agent"]) == {"bot", "random"}
    assert set(arena.load("a", "c").games["agent"]) == {"bot@a", "bot@c", "random"}


def test_a_flipped_bit_in_the_settings_or_a_source_is_reported_by_name():
    create_run_with_data("run", b"weights")
    for path in (Path("run/settings.json"), *Path("run/sources").iterdir()):
        contents = path.read_bytes()
        for offset in range(0, len(contents), 5):
            damaged = bytearray(contents)
            damaged[offset] ^= 1 << offset % 8
            path.write_bytes(damaged)
            with pytest.raises(arena.InputError, match=f"^{path} is damaged"):
                load_manifest(Path("run"))
        path.write_bytes(contents)


@pytest.mark.parametrize("table", ["games", "moves"])
def test_a_table_from_another_run_is_refused(table):
    for seed, directory in enumerate(["run", "other"]):
        arena.run("nim", ["bot=random", "random"], rounds=1, seed=seed, out=directory)
    Path(f"other/{table}.parquet").replace(f"run/{table}.parquet")
    for open_run in (arena.load, arena.resume):
        with pytest.raises(arena.InputError, match=rf"{table}\.parquet is damaged.*another run"):
            getattr(open_run("run"), table)


def test_a_run_with_no_tables_has_no_game_to_replay():
    arena.run("nim", ["bot=random", "random"], rounds=1, out="run")
    for path in Path("run").glob("*.parquet"):
        path.unlink()
    with pytest.raises(arena.InputError, match="no game has finished"):
        list(arena.load("run").replays([0]))


def test_a_directory_whose_first_write_was_killed_can_be_used(write_file):
    for name in (".lock", ".settings.json.tmp", f"sources/{'a' * 64}", f"sources/.{'b' * 64}.tmp"):
        write_file(f"run/{name}", "")
    notes = Path(write_file("run/sources/notes.txt", ""))
    with pytest.raises(arena.InputError, match="not an empty directory"):
        arena.run("nim", ["random", "random"], rounds=1, out="run")
    notes.unlink()
    assert arena.run("nim", ["random", "random"], rounds=1, out="run").complete


def test_bytecode_from_another_python_is_refused_by_name(monkeypatch):
    agents = {"bot": lambda turn: turn.actions[0], "random": "random"}
    with monkeypatch.context() as patch:
        patch.setattr(sysconfig, "get_python_version", lambda: "3.9")
        arena.run("nim", agents, rounds=1, in_process=True, out="run")
    with pytest.raises(arena.InputError, match=r"bot was pickled by Python 3\.9 and cannot run"):
        arena.resume("run", rounds=2)
    assert arena.load("run").complete
