from pathlib import Path

import pytest

import arena

LINES = [[0, 4], [4, 0], [1, 2, 3]]
RANDOM_AGENTS = ["a=random", "b=random", "c=random", "d=random"]
COUNTDOWN = """
import arena

class Countdown(arena.Game):
    action_count = 3
    def initial(self): return (9, 0)
    def player(self, state): return state[1]
    def actions(self, state): return [take for take in (1, 2) if take <= state[0]]
    def play(self, state, action): return (state[0] - action, 1 - state[1])
    def is_over(self, state): return state[0] == 0
    def reward(self, state, seat): return -1 if seat == state[1] else 1
    def parse_state(self, text):
        count, seat = text.split("/")
        return (int(count), int(seat))
"""
REPLAYING_AGENT = """
def act(turn):
    state = turn.start_state
    for action in turn.history:
        state = turn.game.play(state, action)
    assert state == turn.state
    return 1
"""


def select_first_action(turn):
    return turn.actions[0]


def select_last_action(turn):
    return turn.actions[-1]


def list_opening_lines(results):
    replays = results.replays(results.games["game_id"].unique())
    return [[move.action for move in replay.moves if move.agent is None] for replay in replays]


@pytest.mark.parametrize("format_name", ["round-robin", "swiss", "knockout"])
def test_every_entrant_plays_every_opening_from_both_seats(format_name):
    results = arena.run("tictactoe", RANDOM_AGENTS, openings=LINES, format=format_name)
    games = results.games
    assert games.groupby(["agent", "seat"])["opening"].agg(set).tolist() == [{0, 1, 2}] * 8
    assert (games.groupby("round")["opening"].nunique() == 1).all()
    assert list_opening_lines(results) == [LINES[index] for index in games["opening"][::2]]


def test_the_seed_samples_a_long_list_and_resuming_needs_no_file():
    Path("book.txt").write_text("".join(f"{first},{(first + 1) % 9}\n" for first in range(9)))

    def run(directory, seed, rounds):
        results = arena.run(
            "tictactoe", RANDOM_AGENTS[:2], openings="book.txt", seed=seed, rounds=rounds, out=directory
        )
        return list_opening_lines(results)

    expected = run("all", 1, None)
    assert len(expected) == 18
    assert run("part", 1, 3) == expected[:6] != run("other", 2, 3)
    Path("book.txt").unlink()
    assert list_opening_lines(arena.resume("part", rounds=9)) == expected


def test_random_moves_follow_the_opening_and_toml_paths_are_relative(write_file):
    Path("cup").mkdir()
    write_file("cup/book.txt", "1. 4 2. 0")
    config = write_file("cup/run.toml", 'openings = "book.txt"\nopening = 2')
    first, second = list_opening_lines(arena.run("tictactoe", RANDOM_AGENTS[:2], config=config))
    assert (first[:2], len(first), first) == ([4, 0], 4, second)


@pytest.mark.parametrize(
    ("row", "message"), [("0,0", "move 2: 0 is not legal"), ("0,3,1,4,2", "the game is already over")]
)
def test_an_invalid_opening_is_reported_by_line_before_anything_is_written(row, message):
    Path("book.txt").write_text(f"4\n\n{row}\n")
    with pytest.raises(arena.InputError, match=f"book.txt, line 3, in tictactoe: {message}"):
        arena.run("tictactoe", RANDOM_AGENTS[:2], openings="book.txt", rounds=1, out="run")
    assert not Path("run").exists()


def test_a_start_position_reaches_isolated_agents_replays_and_fingerprints(write_file):
    game, agent = write_file("countdown.py", COUNTDOWN), write_file("bot.py", REPLAYING_AGENT)
    results = arena.run(game, [f"a={agent}", f"b={agent}"], openings=["4/0", "4/1", "2,2"])
    games = results.games.sort_values("opening").drop_duplicates("opening")
    assert set(results.games["termination"]) == {"finished"}
    assert games["start_position"].fillna("").tolist() == ["4/0", "4/1", ""]
    assert games["fingerprint"].nunique() == 3
    assert [next(results.replays([each])).states[0] for each in games["game_id"]] == [(4, 0), (4, 1), (9, 0)]


def test_repeating_the_openings_adds_no_evidence_about_deterministic_agents():
    agents, settings = [select_first_action, select_last_action], {"openings": LINES, "in_process": True}
    once, repeated = (arena.run("tictactoe", agents, rounds=rounds, **settings) for rounds in (3, 12))
    for column in ("score_rate_low", "score_rate_high", "elo"):
        assert repeated.standings()[column].tolist() == pytest.approx(once.standings()[column].tolist())
    duel = arena.duel(*agents, "tictactoe", **settings)
    assert (duel.verdict, sum(duel.counts), duel.results.games["round"].nunique()) == ("undecided", 3, 53)


def test_commands_take_a_position_as_text_or_as_moves(run_cli, write_file):
    game = write_file("countdown.py", COUNTDOWN)
    expected = run_cli("tree", game, "--moves", "2,2,1").stdout
    for arguments in (["4/1"], ["2 2 1"], ["5/0", "--moves", "1"]):
        assert run_cli("tree", game, "--position", *arguments).stdout == expected != ""
    assert "neither a list of moves" in run_cli("tree", game, "--position", "x").stderr
