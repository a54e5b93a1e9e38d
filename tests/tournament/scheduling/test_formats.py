import itertools
from collections import Counter

import pytest

import arena
from arena.tournament.scheduling import FORMATS
from arena.tournament.scheduling.format import PairedRounds, Pairing, Stage, TournamentFormat, TournamentPlan
from arena.tournament.scheduling.swiss_matching import RankedAgent, match_greedily

AGENTS = ["random", *(f"minimax:depth={depth}" for depth in range(1, 7))]


def test_a_gauntlet_is_the_first_agent_against_the_rest():
    games = arena.run("tictactoe", AGENTS[:4], rounds=2, format="gauntlet").games
    assert games["agent"].value_counts().to_dict() == {"random": 12} | dict.fromkeys(AGENTS[1:4], 4)


def test_a_swiss_avoids_rematches_shares_out_byes_and_resumes(assert_same_rows):
    results = arena.run("connect4", AGENTS, rounds=4, format="swiss")
    assert results.complete
    assert results.games.groupby(["agent", "opponent"]).size().max() == 2
    assert sorted(results.games["agent"].value_counts()) == [6] * 4 + [8] * 3
    assert_same_rows(
        results, arena.resume(arena.run("connect4", AGENTS, rounds=2, format="swiss").directory, rounds=4)
    )


def test_a_swiss_pairs_winners_with_winners(write_file):
    agents = ["a=minimax", "b=minimax", "c=loser.py", "d=loser.py"]
    write_file("loser.py", "def act(turn): pass")
    for seed in range(4):
        games = arena.run("tictactoe", agents, rounds=2, format="swiss", seed=seed, in_process=True).games
        first, second = (
            {g.agent + g.opponent for g in games.query(f"round == {n}").itertuples()} for n in (0, 1)
        )
        assert ("ab" in first) != ("ab" in second)


def create_plan(agent_count, round_count):
    names = [str(index) for index in range(agent_count)]
    return TournamentPlan(0, ["nim"], [2], names, [Stage(agent_count, round_count)])


def test_the_pairing_limit_counts_the_pairings_of_the_format():
    plan = create_plan(2001, 1)
    FORMATS["gauntlet"].validate_plan(plan)
    assert FORMATS["gauntlet"].count_games(plan) == 4000
    with pytest.raises(arena.InputError, match="more than 2,000,000 pairings"):
        FORMATS["round-robin"].validate_plan(plan)


def test_a_billion_swiss_rounds_are_refused():
    with pytest.raises(arena.InputError, match="rounds must be at most 100,000 in a Swiss"):
        arena.run("tictactoe", AGENTS[:2], rounds=10**9, format="swiss")


@pytest.mark.parametrize("agent_count", [70, 71])
def test_a_greedy_matching_has_no_rematch_or_second_bye_for_half_the_rounds(agent_count):
    meeting_counts = [Counter() for _ in range(agent_count)]
    for _ in range(agent_count // 2):
        ranking = [RankedAgent(str(rank), met.total(), met) for rank, met in enumerate(meeting_counts)]
        matches = match_greedily(ranking)
        assert len(set(itertools.chain(*matches))) == 2 * len(matches) == 70
        for first, second in matches:
            meeting_counts[first][str(second)] += 1
            meeting_counts[second][str(first)] += 1
    assert {count for met in meeting_counts for count in met.values()} == {1}
    assert {met.total() for met in meeting_counts} <= {34, 35}


class FirstToThreeWins(TournamentFormat):
    """A format whose length depends on the outcomes."""

    def validate_plan(self, plan):
        assert len(plan.agent_names) == 2

    def iterate_rounds(self, plan, read_outcomes):
        win_counts = Counter()
        for round_index in itertools.count():
            win_counts.update(read_outcomes().query("outcome == 'win'")["agent"])
            if max(win_counts.values(), default=0) >= 3:
                return
            yield PairedRounds([Pairing(0, (0, 1))], range(round_index, round_index + 1))

    def count_games(self, plan):
        return None


def test_a_format_need_not_know_its_total(monkeypatch, assert_same_rows):
    monkeypatch.setitem(FORMATS, "first-to-three", FirstToThreeWins())
    settings = {"games": "tictactoe", "agents": ["random", "minimax"], "format": "first-to-three"}
    results = arena.run(**settings)
    wins = results.games.query("outcome == 'win'")
    assert results.complete
    assert (wins["round"] < results.games["round"].max()).sum() < 3 <= len(wins)

    stopped = arena.run(**settings, stop=lambda batch: 2, out="stopped")
    assert not stopped.complete
    assert_same_rows(results, arena.resume("stopped"))


def test_a_late_entrant_to_a_swiss_needs_new_rounds():
    arena.run("tictactoe", AGENTS[:2], rounds=1, format="swiss", out="swiss")
    with pytest.raises(arena.InputError, match="raise rounds too"):
        arena.resume("swiss", add=AGENTS[2])
    assert len(arena.resume("swiss", add=AGENTS[2:4], rounds=2).games) == 2 * (2 + 4)
