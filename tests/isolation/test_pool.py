from contextlib import closing
from functools import partial

import arena
from arena.isolation import pool
from arena.loading.descriptor import create_descriptor
from arena.loading.registry import AGENTS
from arena.tournament.config import make_config

REPORTS_TEMPLATE_PID = """
    import os, arena
    def act(turn):
        return arena.Decision(turn.rng.choice(turn.actions), nodes=os.getppid())
"""


def count_processes(results):
    return results.moves.groupby("agent")["nodes"].nunique().to_dict()


def test_templates_do_not_share_the_state_of_numpy_random(write_file):
    descriptors = [create_descriptor(write_file(f"{name}.py", REPORTS_TEMPLATE_PID), AGENTS) for name in "ab"]
    draw_number = partial(eval, "__import__('numpy').random.random()")
    with closing(pool.AgentProcessPool([], make_config({}).isolation_settings)) as process_pool:
        assert len({process_pool.get_player(each).call(draw_number, float) for each in descriptors}) == 2


def test_evicted_agents_restart_and_play_the_same_games(write_file, monkeypatch):
    agents = [write_file(f"bot{index}.py", REPORTS_TEMPLATE_PID) for index in range(3)]
    unlimited = arena.run("tictactoe", agents, rounds=2, seed=0, workers=1)
    monkeypatch.setattr(pool, "MAX_PROCESSES", 2)
    limited = arena.run("tictactoe", agents, rounds=2, seed=0, workers=1)
    assert set(count_processes(unlimited).values()) == {1}
    assert max(count_processes(limited).values()) > 1
    assert limited.games["fingerprint"].tolist() == unlimited.games["fingerprint"].tolist()


def test_an_agent_that_keeps_its_state_is_never_evicted(write_file, monkeypatch):
    agents = [write_file(f"bot{index}.py", REPORTS_TEMPLATE_PID) for index in range(4)]
    monkeypatch.setattr(pool, "MAX_PROCESSES", 2)
    process_counts = count_processes(arena.run("tictactoe", agents, rounds=2, keep_state="bot0"))
    assert process_counts["bot0"] == 1 < max(process_counts.values())
