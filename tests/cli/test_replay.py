import pytest

import arena


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return arena.run("tictactoe", ["random", "minimax"], rounds=4, out=tmp_path_factory.mktemp("run"))


def test_games_are_listed_by_agent_and_outcome(results, run_cli):
    expected = results.games.query("agent == 'random' and outcome == 'loss'")["game_id"].tolist()
    assert results.list_games("random", "loss")["game_id"].tolist() == expected
    output = run_cli("replay", str(results.directory), "--agent", "random", "--outcome", "loss").stdout
    assert [int(line.split()[0]) for line in output.splitlines()[1:]] == expected
    assert results.list_games()["game_id"].tolist() == list(range(8))
    assert results.list_games(outcome="forfeit").empty
    with pytest.raises(arena.InputError, match="did you mean 'random'"):
        results.list_games("randon")


def test_a_replay_marks_each_mistake(results, run_cli):
    mistakes = results.judged_moves().query("mistake")
    game_id = mistakes["game_id"].iloc[0]
    lines = run_cli("replay", str(results.directory), str(game_id)).stdout.splitlines()
    marked_plies = [lines[index - 1].split(":")[0] for index, line in enumerate(lines) if "A mistake" in line]
    assert marked_plies == [f"Ply {ply}" for ply in mistakes.query("game_id == @game_id")["ply"]]


def test_a_replay_shows_everything_or_one_seats_view(run_cli, tmp_path):
    arena.run("kuhn", ["random", "random"], rounds=1, out=tmp_path / "poker")
    full_view, seat_view = (run_cli("replay", "poker", "0", *flags).stdout for flags in ([], ["--seat", "1"]))
    assert "?" not in full_view
    assert "Ply 0: (unseen)\ncards: ? -" in seat_view
    assert "seat must be" in run_cli("replay", "poker", "0", "--seat", "2").output
