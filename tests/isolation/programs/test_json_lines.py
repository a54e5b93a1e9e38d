"""Programs that follow or break the JSON-lines protocol."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import arena
from arena.storage.logs import read_log

PROGRAM = """
    import json, os, sys, time
    {setup}
    for line in sys.stdin:
        message = json.loads(line)
        print(line, end="", file=sys.stderr)
        if message["type"] == "move":
            action = message["actions"][0]
            {answer}
            sys.stdout.flush()
"""


@pytest.fixture
def run_program(write_file):
    def run(answer, setup="", game="tictactoe", **settings):
        write_file("program.py", PROGRAM.format(answer=answer, setup=setup))
        agents = [f"bot=program:command={sys.executable} -S program.py", "random"]
        return arena.run(game, agents, **{"rounds": 1, "seed": 0} | settings)

    return run


def test_a_program_has_its_own_process_even_with_in_process(run_program):
    results = run_program("print(json.dumps(dict(action=action)))", in_process=True)
    assert set(results.games["termination"]) == {"finished"}


def test_a_program_receives_the_documented_messages(run_program):
    answer = "print(json.dumps(dict(action=action, nodes=7, depth=2, value=0.5, note='\\x1b' + 'x' * 500)))"
    results = run_program(answer, game="pig:target=10")
    sections = read_log(results.directory, "bot")
    messages = [json.loads(section.text) for section in sections]
    assert [section.step for section in sections] == [
        f"ply {len(message['history'])}" if message["type"] == "move" else message["type"]
        for message in messages
    ]
    end_index = [message["type"] for message in messages].index("end")
    start, *moves, end = messages[: end_index + 1]
    (replay,) = results.replays([0])
    assert start == {"type": "start", "protocol": 1, "game": "pig:target=10", "seat": 0, "seats": 2}
    assert end == {"type": "end", "reward": replay.seats[0]["reward"]}
    assert [len(move["history"]) for move in moves] == [move.ply for move in replay.moves if move.seat == 0]
    for move in moves:
        state = replay.states[len(move["history"])]
        assert move["history"] == [each.action for each in replay.moves[: len(move["history"])]]
        assert move["actions"] == list(replay.game.actions(state))
        assert move["observation"] == replay.game.observe(state, 0).tolist()
        assert move["time_left"] == 10
        assert 0 <= move["seed"] < 2**31
    row = results.moves.query("agent == 'bot'").iloc[0]
    assert (row["nodes"], row["depth"], row["value"], len(row["note"])) == (7, 2, 0.5, 400)
    assert (row["note"][:4], row["note"][-5:]) == ("\\x1b", "[cut]")


@pytest.mark.parametrize(
    ("answer", "termination", "message"),
    [
        ("print(action, end='\\r\\n')", "finished", ""),
        ("print('thinking')", "illegal", "answered 'thinking'"),
        ("print(99)", "illegal", "returned 99"),
        ("print(10**30)", "illegal", "an answer is an int"),
        ("print(json.dumps(dict(action=action, nodes=-5)))", "illegal", "nodes"),
        ("os.write(1, b'\\xff\\n')", "illegal", "answered"),
        ("os.write(1, b'%d\\nextra\\n' % action)", "illegal", "without being asked"),
        ("while True: os.write(1, b'1' * 4096)", "illegal", "without a line break"),
        ("while True: os.write(1, b' '); time.sleep(0.005)", "timeout", "whole line"),
        ("print(action, end='')", "timeout", "whole line"),
        ("pass", "timeout", "whole line"),
        ("sys.exit('out of ideas')", "crash", "out of ideas\nthe process exited with status 1"),
        ("kept = b'x' * 300_000_000; print(action)", "memory", "more than 200 MB"),
    ],
)
def test_an_invalid_answer_forfeits_with_its_cause(
    run_program, assert_forfeits, answer, termination, message
):
    results = run_program(answer, move_time=0.2 if termination == "timeout" else 10, memory_limit=200)
    assert_forfeits(results, termination, message)


def test_start_up_draws_on_start_time(run_program, assert_forfeits):
    assert_forfeits(run_program("print(action)", "time.sleep(0.5)", move_time=0.2), "finished")
    assert_forfeits(
        run_program("print(action)", "time.sleep(5)", start_time=0.3), "timeout", "did not read start"
    )


@pytest.mark.parametrize(("keep_state", "process_count"), [([], 4), (["bot"], 1)])
def test_each_game_has_a_new_process_unless_the_program_keeps_its_state(
    run_program, keep_state, process_count
):
    results = run_program(
        "print(json.dumps(dict(action=action, nodes=os.getpid())))", rounds=2, keep_state=keep_state
    )
    assert results.moves.query("agent == 'bot'")["nodes"].nunique() == process_count


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
def test_a_program_and_its_build_are_sandboxed(run_program, assert_forfeits, write_file):
    secret = Path(write_file("private/secret.txt", "secret")).absolute()
    assert_forfeits(run_program(f"open({str(secret)!r})"), "crash", "Permission denied", "--allow-read")
    write_file("thief/agent.toml", f'command = "cat"\nbuild = "cp {secret} copy.txt"')
    with pytest.raises(arena.InputError, match=r"(?s)build failed.*Permission denied"):
        arena.run("tictactoe", ["thief", "random"])


@pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
def test_a_failed_build_shows_the_compilers_message(write_file):
    write_file("bot/bot.cpp", "int main() { return missing; }")
    write_file("bot/agent.toml", 'command = "./bot"\nbuild = "g++ bot.cpp -o bot"')
    with pytest.raises(arena.InputError, match=r"(?s)build failed.*missing.*exited with status 1"):
        arena.run("tictactoe", ["bot", "random"])


@pytest.mark.skipif(sys.platform == "win32", reason="the program is a shell script")
def test_a_missing_command_is_refused_and_a_missing_permission_is_not_needed(write_file):
    write_file("bot/bot.sh", "#!/bin/sh\nwhile read line; do case $line in *actions*) echo 99;; esac; done")
    write_file("bot/agent.toml", 'command = "./bot.sh"')
    assert "returned 99" in arena.run("tictactoe", ["bot", "random"], rounds=1).forfeits()["error"][0]
    write_file("bot/agent.toml", 'command = "nodee bot.js"')
    with pytest.raises(arena.InputError, match="no command 'nodee'"):
        arena.run("tictactoe", ["bot", "random"])


def test_a_game_without_observations_sends_null(run_program, assert_forfeits, write_file):
    source = """
        import arena
        class Blind(type(arena.make_game("tictactoe"))):
            def observe(self, state, seat): raise NotImplementedError
    """
    answer = "print(action if message['observation'] is None else -1)"
    assert_forfeits(run_program(answer, game=write_file("blind.py", source)), "finished")
