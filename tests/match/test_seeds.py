"""The seeds that a run gives to users' code."""

import json
from pathlib import Path

import pytest

import arena
from arena.core.rng import get_random_bits
from arena.match.seeds import FIRST_AGENT_STREAM, OneWaySeeds

SEED_REPORTER = """
    import numpy as np
    from arena import Decision
    def act(turn):
        np.random.seed(turn.seed)
        return Decision(turn.actions[0], note=str(turn.seed))
"""
AGENT = "def act(turn):\n    return turn.actions[0]"


def list_rolls_by_pair(results):
    rolls = results.moves.query("seat == -1").groupby("game_id")["action"].agg(list)
    pairs = results.games.query("seat == 0").groupby("seed")["game_id"].agg(list)
    return [(rolls[first], rolls[second]) for first, second in pairs]


def test_stored_runs_depend_on_these_derivations():
    seeds = OneWaySeeds()
    assert seeds.derive_variant_seed(1) == 1577272364
    assert seeds.derive_agent_seed(1, 0, 1) == 916079020
    assert seeds.derive_move_stream(1, 0, 1) == -8071401660901847269


def test_move_seeds_are_distinct_31_bit_values_outside_the_game_streams(write_file, assert_same_rows):
    agents = {name: write_file("reporter.py", SEED_REPORTER) for name in "ab"}
    results = arena.run("tictactoe", agents, rounds=3, seed=5)
    seeds = [int(note) for note in results.moves["note"]]
    assert len(set(seeds)) == len(seeds) == 6 * 7
    assert all(0 <= seed < 2**31 for seed in seeds)
    assert seeds[0] != get_random_bits(int(results.games["seed"][0]), FIRST_AGENT_STREAM) % 2**31
    assert_same_rows(results, arena.run("tictactoe", agents, rounds=3, seed=5, in_process=True))


def test_a_variant_never_gets_a_negative_seed(run_cli, write_file):
    import gymnasium

    path = write_file(
        "checked.py",
        """
        import arena.games.tictactoe as base
        class Checked(base.TicTacToe):
            compiled = False
            def variant(self, seed):
                assert 0 <= seed < 2**31, seed
                return self
        """,
    )
    results = arena.run(path, ["random", "random"], rounds=10, in_process=True)
    assert len(list(results.replays(range(20)))) == 20
    env = gymnasium.make("arena/Game-v0", game=path)
    assert all(env.reset(seed=seed)[1]["action_mask"].all() for seed in range(10))
    assert run_cli("play", path, "random", "--seed", "-5", input="quit\n").exit_code == 0


@pytest.mark.parametrize("keep_state", [[], ["random"]])
def test_a_pair_shares_its_dice_unless_an_agent_keeps_its_state(keep_state):
    results = arena.run("pig", ["random", "other=random"], rounds=3, keep_state=keep_state)
    shared = [first[:20] == second[:20] for first, second in list_rolls_by_pair(results)]
    assert shared == [not keep_state] * 3


def test_a_run_with_a_users_agent_draws_records_and_prints_a_seed(write_file, run_cli, assert_same_rows):
    agents = [write_file("bot.py", AGENT), "random"]
    output = run_cli("run", "-g", "pig", *agents, "-r", "1", "-o", "first").stdout
    first, second = arena.load("first"), arena.duel(*agents, "pig", rounds=1).results
    assert 0 < first.seed < 2**53
    assert second.seed not in (0, first.seed)
    assert json.loads(Path("first/settings.json").read_text())["rules"]["seed"] == first.seed
    assert all(f"Seed: {first.seed}" in text for text in (output, repr(first), first._repr_html_()))
    assert_same_rows(arena.resume("first", rounds=2), arena.run("pig", agents, rounds=2, seed=first.seed))


def test_built_ins_alone_use_seed_0():
    results = arena.run("pig", ["random", "random"], rounds=1)
    assert (results.seed, results.notices) == (0, [])


@pytest.mark.parametrize("seed", [None, 0])
def test_a_late_users_agent_gets_a_secret_seed_unless_the_seed_was_given(seed, write_file):
    def get_seeds(results, with_bot):
        rows = results.games.query("seat == 0")
        return set(rows["seed"][((rows["agent"] == "bot") | (rows["opponent"] == "bot")) == with_bot])

    built_ins, bot = ["random", "other=random"], write_file("bot.py", AGENT)
    arena.run("pig", built_ins, rounds=1, seed=seed, out="run")
    late_seed = arena.resume("run", add=bot).settings.late_seed
    results = arena.resume("run", rounds=2)
    assert (late_seed is None) == (seed is not None)
    assert f"{late_seed or 0}" in results.notices[0]
    assert get_seeds(results, False) == get_seeds(arena.run("pig", built_ins, rounds=2), False)
    expected = arena.run("pig", [*built_ins, bot], rounds=2, seed=late_seed or 0)
    assert get_seeds(results, True) == get_seeds(expected, True)
