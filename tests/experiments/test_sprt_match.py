from pathlib import Path

import pytest

import arena
from arena.analysis.duel_monitor import DuelMonitor


def test_duel_stops_at_the_same_pair_for_any_worker_count(run_cli):
    first, second = (
        arena.duel("alphabeta:depth=4", "alphabeta:depth=1", "connect4", opening=4, workers=n) for n in (1, 2)
    )
    assert (first.verdict, first.counts, first.llr) == ("better", second.counts, second.llr)
    assert first.elo > first.margin
    assert len(first.results.games) == 4 * sum(first.counts) < 1000
    assert arena.load(first.results.directory).complete
    assert (
        "random is not better than minimax" in run_cli("duel", "random", "minimax", "-g", "tictactoe").stdout
    )


def test_duel_of_identical_pairs_is_undecided():
    outcome = arena.duel("minimax:depth=4,ties=first", "minimax:depth=1,ties=first", "connect4")
    assert (outcome.verdict, outcome.all_duplicates, outcome.llr) == ("undecided", True, 0)


class Stakes(arena.Game):
    """Each seat picks a digit. The lower one wins, and the higher scores more."""

    action_count, ranked_by = 10, "score"

    def initial(self):
        return ()

    def player(self, state):
        return len(state)

    def actions(self, state):
        return range(10)

    def play(self, state, action):
        return (*state, action)

    def is_over(self, state):
        return len(state) == 2

    def score(self, state, seat):
        return state[seat] - state[1 - seat] if self.is_over(state) else 0

    def reward(self, state, seat):
        return -self.score(state, seat) / 9


@pytest.mark.parametrize(("action", "expected"), [(9, "better"), (0, "not better"), (99, "not better")])
def test_duel_in_a_game_ranked_by_score_compares_scores_unless_an_agent_forfeits(action, expected):
    first = ("constant", lambda turn: action)
    assert arena.duel(first, "random", Stakes, elo1=200, seed=0, in_process=True).verdict == expected


def test_an_interrupted_duel_resumes_to_the_same_verdict(monkeypatch, run_cli):
    arguments, add_batch = ("minimax", "random", "tictactoe"), DuelMonitor.add_batch
    expected = arena.duel(*arguments, workers=1).results.games["fingerprint"].tolist()

    def interrupt_second_batch(monitor, batch):
        if batch.ids.start:
            raise KeyboardInterrupt
        return add_batch(monitor, batch)

    with monkeypatch.context() as patch:
        patch.setattr(DuelMonitor, "add_batch", interrupt_second_batch)
        with pytest.raises(KeyboardInterrupt):
            arena.duel(*arguments, workers=1, out="duel")
    assert 0 < len(arena.load("duel").games) < len(expected)
    assert "minimax is better than random" in run_cli("resume", "duel", "-j", "1").stdout
    assert arena.load("duel").games["fingerprint"].tolist() == expected
    with pytest.raises(arena.InputError, match="has finished"):
        arena.resume("duel", rounds=20_000)
    with pytest.raises(arena.InputError, match="exactly two agents"):
        arena.resume("duel", add="alphabeta")


def test_a_refused_duel_writes_nothing():
    with pytest.raises(arena.InputError, match="exactly two agents, not 3"):
        arena.duel("alphabeta:depth=1..2", "random", "tictactoe", out="duel")
    assert not Path("duel").exists()
