from pathlib import Path

import pytest

import arena

BROKEN_GAME = """
    import arena
    class Broken(type(arena.make_game("tictactoe"))):
        def play(self, state, action):
            if state == (0b1, 0b10) and action == 2:
                raise RuntimeError("the rules are broken")
            return super().play(state, action)
        key = arena.Game.key  # The check of a custom key would reach the fault before the run starts.
"""
SEARCHING_AGENT = """
    def act(turn):
        state = turn.state
        while not turn.game.is_over(state):
            state = turn.game.play(state, next(iter(turn.game.actions(state))))
        return turn.actions[0]
"""


@pytest.mark.parametrize("agent", ["random", "minimax", "searches.py", "copies.py", "delegates.py"])
def test_a_fault_in_the_game_stops_the_run_and_forfeits_no_agent(write_file, agent):
    write_file("searches.py", SEARCHING_AGENT)
    write_file("copies.py", SEARCHING_AGENT.replace("play(state,", "play(type(state)(*state),"))
    write_file(
        "delegates.py", "import arena\nact = lambda t: arena.make_agent('minimax').decide(t.game, t.state)"
    )
    with pytest.raises(arena.GameError, match=r'(?s)broken.py", line 5.*the rules are broken'):
        arena.run(write_file("broken.py", BROKEN_GAME), [agent, agent], rounds=5000, seed=0, out="run")
    assert set(arena.load("run").games["termination"]) <= {"finished"}
    assert Path("run/standings.csv").exists()


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (
            "play(self, state, action): return super().play(state, random.randrange(2))",
            "dice belong in chance nodes",
        ),
        ("chances(self, state): return [(0, 1), (1, 1)]", "add up to 1"),
    ],
)
def test_a_game_with_invalid_chance_is_refused(write_file, method, message):
    write_file("odd.py", f"import arena, random\nclass Odd(type(arena.make_game('pig'))):\n    def {method}")
    with pytest.raises(arena.GameError, match=message):
        arena.run("odd.py", ["random", "random"])


def test_a_broken_observation_is_the_games_fault_only_if_the_agent_asked_for_it(write_file):
    write_file(
        "blind.py",
        """
        import arena
        class Blind(type(arena.make_game("tictactoe"))):
            def observe(self, state, seat): raise RuntimeError("no observation")
        """,
    )
    results = arena.run(
        "blind.py", [write_file("observer.py", "def act(turn): return 1 / 0"), "random"], rounds=1
    )
    assert set(results.games["termination"]) == {"error"}
    with pytest.raises(arena.GameError, match="no observation"):
        arena.run("blind.py", [write_file("bot.py", "def act(turn): return turn.observation"), "random"])
