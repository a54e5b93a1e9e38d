import pandas as pd
import pytest

import arena
from arena.cli.output import print_summary
from arena.tournament.scheduling import FORMATS
from arena.tournament.scheduling.bracket import MAX_TIE_BREAK_ROUNDS
from arena.tournament.scheduling.format import Stage, TournamentPlan

OPPOSITE = {"win": "loss", "draw": "draw", "loss": "win"}
FIELD = ["ann=random", "bob=random", "best=minimax"]


def play_knockout(names, get_outcome):
    """Returns the bracket. `get_outcome` gives the first agent's outcome in both games of a round."""
    plan, knockout = (
        TournamentPlan(0, ["game"], [2], list(names), [Stage(len(names), 2)]),
        FORMATS["knockout"],
    )
    rows, read_count = [], 0

    def read_outcomes():
        nonlocal read_count
        new_rows, read_count = rows[read_count:], len(rows)
        return pd.DataFrame(new_rows, columns=["agent", "opponent", "outcome"])

    for pairings, rounds in knockout.iterate_rounds(plan, read_outcomes):
        for round_index in rounds:
            for _, indices in pairings:
                first, second = (names[index] for index in indices)
                outcome = get_outcome(first, second, round_index)
                rows += 2 * [(first, second, outcome), (second, first, OPPOSITE[outcome])]
    read_count = 0
    return knockout.build_bracket(plan, read_outcomes)


def test_the_best_seeds_get_the_byes_and_meet_last():
    bracket = play_knockout("abcdef", lambda *_: "win")
    assert (bracket["agent"] + bracket["opponent"]).tolist() == ["a", "de", "b", "cf", "ad", "bc", "ab"]
    assert bracket["round"].tolist() == ["quarter-final"] * 4 + ["semi-final"] * 2 + ["final"]


@pytest.mark.parametrize("agent_count", range(2, 10))
def test_every_agent_but_one_loses_once(agent_count):
    bracket = play_knockout("abcdefghi"[:agent_count], lambda *_: "loss").query("decided_by != 'bye'")
    assert bracket["agent"].nunique() == len(bracket) == agent_count - 1
    assert bracket["winner"].equals(bracket["opponent"])


def test_a_tie_goes_to_extra_rounds_and_then_to_the_better_seed():
    bracket = play_knockout("abcd", lambda first, _, index: "loss" if (first, index) == ("a", 3) else "draw")
    max_game_count = 2 * (2 + MAX_TIE_BREAK_ROUNDS)
    assert bracket[["winner", "decided_by", "games"]].to_numpy().tolist() == [
        ["d", "tie-break", 8],
        ["b", "seed", max_game_count],
        ["b", "seed", max_game_count],
    ]


def test_a_knockout_is_seeded_from_a_run_and_resumes(assert_same_rows, write_file, capsys):
    earlier = arena.run("tictactoe", FIELD, rounds=5, out="course/class")
    settings = {"agents": ["new=random", *FIELD], "games": "tictactoe", "rounds": 3}
    settings["config"] = write_file("course/cup.toml", 'format = "knockout"\nseeding = "class"')
    results = arena.run(**settings)
    bracket, standings = results.bracket(), results.standings()
    assert results.complete
    assert bracket.loc[0, ["agent", "opponent"]].tolist() == ["best", "new"]
    assert bracket.loc[1, ["agent", "opponent"]].tolist() == earlier.standings()["agent"].tolist()[1:]
    assert standings["agent"][0] == bracket["winner"][2] == "best"
    assert standings[["rank", "rounds_won"]].to_numpy().tolist() == [[1, 2], [2, 1], [3, 0], [3, 0]]
    print_summary(results)
    assert "semi-final" in capsys.readouterr().out

    stopped = arena.run(**settings, stop=lambda batch: None if batch.ids.stop < 10 else 10, out="stopped")
    assert not stopped.complete
    assert stopped.bracket()["winner"].tolist() == ["best", ""]
    assert_same_rows(results, arena.resume("stopped"))
    with pytest.raises(arena.InputError, match="bracket is fixed"):
        arena.resume("stopped", rounds=4)
    with pytest.raises(arena.InputError, match="seeding needs the format knockout"):
        arena.run("tictactoe", FIELD, seeding="course/class")
    with pytest.raises(arena.InputError, match="ranks none of the entrants"):
        arena.run("tictactoe", ["x=random", "y=random"], format="knockout", seeding="course/class")


def test_the_report_shows_the_bracket():
    page = arena.run("tictactoe", FIELD, rounds=1, format="knockout").report().read_text()
    assert all(text in page for text in ("<h3>Semi-final</h3>", "<h3>Final</h3>", ">Bye</caption>"))
