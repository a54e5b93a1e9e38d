"""Agents scripted to fail, in their own processes."""

import psutil
import pytest

import arena
from arena.process.output_capture import MAX_LOG_BYTES

FAULTS = {
    "return 99": "illegal",
    "return -1": "illegal",
    "return 10**5000": "illegal",
    "return None": "illegal",
    "return '1'": "illegal",
    "return float(turn.actions[0])": "illegal",
    "return True": "illegal",
    "return [turn.actions[0]]": "illegal",
    "turn.actions.append(50); return 50": "illegal",
    "raise ValueError('\\x1b[2J\\ud800')": "error",
    "raise KeyboardInterrupt": "error",
    "raise GeneratorExit": "error",
    "sys.exit(0)": "error",
    "return act(turn)": "error",
    "turn.game.play(None, 0)": "error",
    "turn.game.play(turn.state, -5)": "error",
    "while True: pass": "timeout",
    "time.sleep(0.35); return turn.actions[0]": "timeout",
    "kept = b'x' * 400_000_000; time.sleep(0.1)": "memory",
    "bytearray(10**15)": "memory",
    "os._exit(0)": "crash",
    "ctypes.string_at(0)": "crash",
}
HEADER = "import ctypes, os, random, subprocess, sys, time\nimport numpy as np\ndef act(turn):\n    "


def write_agent(write_file, body, name="bot.py"):
    return write_file(name, HEADER + body + "\n")


@pytest.mark.parametrize(("body", "termination"), FAULTS.items())
def test_a_fault_forfeits_that_game_from_either_seat(write_file, body, termination):
    earlier_children = set(psutil.Process().children())
    move_time = 0.3 if termination == "timeout" else 10
    results = arena.run(
        "tictactoe",
        [write_agent(write_file, body), "random"],
        rounds=1,
        move_time=move_time,
        memory_limit=300,
    )
    games = results.games
    assert set(games["termination"]) == {termination}
    assert games.groupby("agent")["outcome"].agg(set).to_dict() == {"bot": {"loss"}, "random": {"win"}}
    assert (games["error"].notna() == (games["agent"] == "bot")).all()
    assert "\x1b" not in games["error"].dropna().iloc[0]
    assert results.forfeits()[["agent", "termination", "forfeits"]].to_numpy().tolist() == [
        ["bot", termination, 2]
    ]
    assert set(psutil.Process().children()) <= earlier_children


@pytest.mark.parametrize("body", ["1 / 0", "while True: pass", "ctypes.string_at(0)"])
def test_the_traceback_has_the_users_line(write_file, body):
    results = arena.run("tictactoe", [write_agent(write_file, body), "random"], rounds=1, move_time=0.2)
    assert 'bot.py", line 4' in results.forfeits()["error"][0]


def test_output_input_and_mutated_arguments_do_not_affect_the_game(write_file, capfd):
    body = """print("x" * 200_000); os.write(2, b"raw")
    try: input()
    except EOFError: pass
    action = np.int8(turn.actions.pop())
    turn.observation[:] = 1
    turn.game.is_over = lambda state: True
    return action"""
    results = arena.run("tictactoe", [write_agent(write_file, body), "minimax"], rounds=3, progress=False)
    assert set(results.games["termination"]) == {"finished"}
    assert "win" not in set(results.games.query("agent == 'bot'")["outcome"])
    assert MAX_LOG_BYTES <= (results.directory / "logs/bot.log").stat().st_size < MAX_LOG_BYTES + 100
    assert capfd.readouterr() == ("", "")


def test_the_clock_runs_down_and_the_increment_is_added(write_file):
    agents = [write_agent(write_file, "time.sleep(0.1); return turn.actions[0]"), "minimax:depth=1"]
    assert set(arena.run("connect4", agents, rounds=1, clock=0.25).games["termination"]) == {"timeout"}
    incremented = arena.run("tictactoe", agents, rounds=1, clock=0.25, increment=0.2)
    assert set(incremented.games["termination"]) == {"finished"}


def test_start_up_imports_and_compilation_are_not_timed(write_file, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_DIR", "cold")
    write_file(
        "slow.py",
        """
        import time, arena
        time.sleep(0.3)
        def act(turn):
            import pandas
            return arena.make_agent("minimax:depth=1").decide(turn.game, turn.state)
        """,
    )
    results = arena.run("tictactoe", ["slow.py", "random"], rounds=1, move_time=0.2)
    assert set(results.games["termination"]) == {"finished"}


def test_a_built_in_that_cannot_finish_in_time_forfeits_and_one_that_can_adapt_does():
    results = arena.run("connect4", ["minimax:depth=30", "alphabeta:depth=30"], rounds=1, move_time=0.2)
    assert results.forfeits()[["agent", "termination"]].to_numpy().tolist() == [
        ["minimax:depth=30", "timeout"]
    ]


STATEFUL_AGENT = """
    import arena, memory
    def act(turn):
        memory.seen.append(1)
        return arena.Decision(turn.actions[0], nodes=len(memory.seen))
"""


@pytest.mark.parametrize("in_process", [False, True])
def test_no_state_survives_a_game_unless_the_agent_opts_out(write_file, in_process):
    write_file("memory.py", "seen = []")
    agents = [
        write_file("forgets.py", STATEFUL_AGENT),
        write_file("keeps.py", STATEFUL_AGENT + "    keep_state = True\n"),
    ]
    results = arena.run("tictactoe", agents, rounds=2, in_process=in_process)
    max_nodes = results.moves.groupby("agent")["nodes"].max()
    assert max_nodes.to_dict() == {"forgets": 4, "keeps": 14}
    assert [agent.keep_state for agent in arena.load(results.directory).settings.agents] == [False, True]


def test_global_generators_give_the_same_games_in_every_process(write_file, assert_same_rows):
    agents = [
        write_agent(write_file, "return random.choice(turn.actions)", "a.py"),
        write_agent(write_file, "return np.random.choice(turn.actions)", "b.py"),
        write_agent(write_file, "return turn.rng.choice(turn.actions)", "c.py"),
    ]
    first = arena.run("connect4", agents, rounds=3, seed=0)
    assert first.games["fingerprint"].nunique() == 18
    assert_same_rows(first, arena.run("connect4", agents, rounds=3, seed=0, in_process=True))
    agents.append(write_agent(write_file, "return int(next(iter({str(a) for a in turn.actions})))", "d.py"))
    assert_same_rows(
        *(arena.run("connect4", agents, rounds=3, seed=0, workers=workers) for workers in (1, 2))
    )


def test_an_agent_that_closes_its_output_does_not_affect_later_games(write_file):
    body = "if len(turn.actions) > 7: print(1); sys.stdout.close()\n    return turn.actions[0]"
    assert arena.run("tictactoe", [write_agent(write_file, body), "random"], rounds=2).forfeits().empty
