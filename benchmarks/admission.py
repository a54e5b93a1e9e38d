"""Measures how the CPU time to admit a messy class grows with its size.

Usage: ``python benchmarks/admission.py [SMALL LARGE]``, or ``--write DIRECTORY COUNT`` to keep a class.
"""

import argparse
import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from arena.isolation.pool import AgentProcessPool
from arena.tournament.config import make_config
from arena.tournament.entries import load_games
from arena.tournament.manifest import RunManifest
from arena.tournament.registration import EntrantLoader

TEST = "from agent import act\n\ndef test_act():\n    assert callable(act)\n"


def make_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def make_notebook(source):
    cells = ["!pip install numpy\n%matplotlib inline", source]
    return json.dumps({"cells": [{"cell_type": "code", "source": cell, "outputs": []} for cell in cells]})


def list_forms(first_name, last_name, number):
    """Return the ways in which a student may submit, each as whether it is entered and its files."""
    agent = f"def act(turn):\n    return turn.actions[(turn.seed + {number}) % len(turn.actions)]\n"
    plain, slug = f"{first_name}_{last_name}".lower(), f"{last_name}{first_name}".lower()
    canvas = f"{slug}_{number}_{number}"
    moodle = f"{first_name} {last_name}_{number}_assignsubmission_file_"
    project = {"hw/agent.py": "from search import act\n", "hw/search.py": agent, "hw/test_agent.py": TEST}
    return [
        (True, {f"{plain}.py": agent}),
        (True, {f"{plain}/agent.py": agent, f"{plain}/test_agent.py": TEST, f"{plain}/notes.txt": "Notes"}),
        (True, {f"{plain}/bot.py": agent, f"{plain}/bot_old.py": agent}),
        (True, {f"{plain}.zip": make_zip(project | {"__MACOSX/hw/._agent.py": "\0"})}),
        (True, {f"{plain}.ipynb": make_notebook(agent)}),
        (True, {f"{canvas}0_agent.py": "def act(", f"{canvas}1_agent-1.py": agent}),
        (True, {f"{slug}_LATE_{number}_{number}0_hw.zip": make_zip(project)}),
        (True, {f"{canvas}0_agent.py": "from search import act\n", f"{canvas}1_search.py": agent}),
        (True, {f"{canvas}0_Homework.ipynb": make_notebook(agent)}),
        (True, {f"{moodle}/agent.py": agent, f"{moodle}/report.pdf": "%PDF"}),
        (True, {f"{moodle}/hw.zip": make_zip(project)}),
        (True, {f"{moodle}agent.py": agent}),
        (False, {f"{canvas}0_Agent.java": "class Agent {}"}),
        (False, {f"{plain}.py.txt": agent}),
        (False, {f"{plain}/mcts.py": agent, f"{plain}/minimax.py": agent}),
        (False, {f"{plain}.zip": make_zip({"../agent.py": agent})}),
        (False, {f"{plain}.zip": make_zip(project)[:-40]}),
        (False, {f"{canvas}0_agent.py": "def act(turn)\n"}),
        (False, {f"{moodle}/agent.py": f"import missing_library\n{agent}"}),
        (False, {}),
    ]


def write_class(directory, student_count):
    """Write ``submissions.zip`` and ``roster.csv``, and return the names of those who should be entered."""
    files, rows, expected_names = {}, ["First name;Last name;ID"], set()
    for index in range(student_count):
        first_name = ("Ann", "José", "Wei", "Noor", "Sam", "Zoë", "Ivan")[index % 7]
        last_name = "Mc" + "".join("bakelimoru"[int(digit)] for digit in f"{index:03}")
        forms = list_forms(first_name, last_name, 100_000 + index)
        is_entered, student_files = forms[index % len(forms)]
        files |= student_files
        rows.append(f"{first_name};{last_name};{100_000 + index}")
        if is_entered:
            expected_names.add(f"{first_name} {last_name}")
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "submissions.zip").write_bytes(make_zip(files))
    (directory / "roster.csv").write_text("\r\n".join(rows), encoding="utf-8-sig", newline="")
    return expected_names


def admit_class(student_count):
    """Admit a new class, check who is entered, and print the CPU seconds of the admission alone."""
    with tempfile.TemporaryDirectory() as directory:
        expected_names = write_class(Path(directory), student_count)
        config = make_config({"roster": Path(directory, "roster.csv")})
        games = load_games("tictactoe", in_process=False)
        manifest = RunManifest(config=config, games=games, agents=[], seat_counts=[2], stages=[])
        start_seconds = get_cpu_seconds()
        with contextlib.closing(AgentProcessPool(games, config.isolation_settings)) as pool:
            entrants = EntrantLoader(manifest, pool).load_entrants(Path(directory, "submissions.zip"), False)
        seconds = get_cpu_seconds() - start_seconds
    assert sorted(entrant.name for entrant in entrants) == sorted(expected_names)
    assert len(entrants) + len(manifest.absent_students) == student_count
    print(f"{student_count} students, {len(entrants)} entered: {seconds:.1f} CPU seconds", end="", flush=True)


def measure_admission(student_count):
    """Return the CPU seconds of a new process that admits a class, with its start-up and its descendants."""
    start_seconds = get_cpu_seconds()
    subprocess.run([sys.executable, __file__, "--admit", str(student_count)], check=True)
    seconds = get_cpu_seconds() - start_seconds
    print(f", and {seconds:.1f} with start-up", flush=True)
    return seconds


def get_cpu_seconds():
    return sum(os.times()[:4])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[20, 200])
    parser.add_argument("--write", type=Path, metavar="DIRECTORY")
    parser.add_argument("--admit", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.write:
        write_class(arguments.write, arguments.counts[-1])
    elif arguments.admit:
        admit_class(arguments.counts[-1])
    else:
        durations = [measure_admission(count) for count in arguments.counts]
        print(f"With start-up, the last takes {durations[-1] / durations[0]:.2f} times as long as the first")
