import textwrap

import pytest

import arena

IMPORTS = (
    "import ctypes, multiprocessing, os, pathlib, signal, socket, subprocess, sys, tempfile, threading, "
    "time, arena\n"
)


@pytest.fixture
def run_agent(write_file):
    """Plays tic-tac-toe between `random` and an agent whose `act` runs `body` and then moves legally."""

    def run(body, prelude="", path="bot.py", opponent="random", **settings):
        act = textwrap.indent(f"{textwrap.dedent(body).strip()}\nreturn turn.actions[0]", "    ")
        write_file(path, f"{IMPORTS}{textwrap.dedent(prelude)}\ndef act(turn):\n{act}\n")
        return arena.run("tictactoe", [path, opponent], **{"rounds": 1, "seed": 0, "workers": 1} | settings)

    return run


@pytest.fixture(scope="session")
def assert_forfeits():
    """Asserts that every game was forfeited for `termination`, with each of `messages` in the error."""

    def check(results, termination, *messages):
        errors = results.games["error"].dropna().tolist()
        assert set(results.games["termination"]) == {termination}, errors
        assert all(message in error for error in errors for message in messages), errors

    return check
