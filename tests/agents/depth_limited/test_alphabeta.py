"""Alpha-beta's node counts, statistics and enhancements."""

import pytest

import arena

# The depth and the node count for each game. A different count means that the search has changed.
SIGNATURES = {
    "tictactoe": (9, 3_745),
    "connect4": (10, 46_779),
    "othello": (8, 4_592),
    "nim": (13, 1_222),
    "pig": (6, 16_369),
    "chase": (15, 2_400),
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_node_count_matches_the_signature(name):
    game, (depth, nodes) = arena.make_game(name), SIGNATURES[name]
    assert (
        arena.make_agent("alphabeta", depth=depth, ties="first").decide(game, game.initial()).nodes == nodes
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_principal_variation_leads_to_the_value(sample_position, seed):
    game = arena.make_game("othello")
    state = sample_position(game, seed)
    seat, decision = game.player(state), arena.make_agent("alphabeta:depth=5,table=false").decide(game, state)
    assert decision.principal_variation[0] == decision.action
    for action in decision.principal_variation:
        assert action in game.actions(state)
        state = game.play(state, action)
    if not game.is_over(state):
        assert len(decision.principal_variation) == 5
        terms = (game.weights[name] * value for name, value in game.features(state, seat)._asdict().items())
        assert decision.value == pytest.approx(sum(terms))


def test_cutoffs_and_table_hits_are_reported():
    game = arena.make_game("connect4")
    with_table, without_table = (
        arena.make_agent("alphabeta", depth=7, table=enabled).decide(game, game.initial())
        for enabled in (True, False)
    )
    assert with_table.table_hits > without_table.table_hits == 0
    assert 0 < with_table.cutoffs < with_table.nodes < without_table.nodes


def test_quiescence_detects_a_capture_past_the_horizon(write_file):
    game = arena.make_game("chase", maze=write_file("horizon.lay", "%%%%%%%%\n%.  P.G%\n%%%%%%%%"))
    east, west = 1, 3
    assert arena.make_agent("alphabeta:depth=1,quiescence=false").decide(game, game.initial()).action == east
    assert game.reward(game.play(game.play(game.initial(), east), west), 0) == -1
    assert arena.make_agent("alphabeta:depth=1").decide(game, game.initial()).action != east


def test_star1_reduces_nodes_and_preserves_the_value(play_actions):
    game = arena.make_game("pig:target=10")
    agents = [
        arena.make_agent("alphabeta", depth=6, table=False, ordering=False, star1=enabled)
        for enabled in (False, True)
    ]
    unpruned, pruned = (agent.decide(game, play_actions(game, 0, 4)) for agent in agents)
    assert pruned.value == unpruned.value
    assert pruned.nodes < unpruned.nodes


def test_compare_search_reports_node_counts(run_cli):
    lines = run_cli(
        "compare-search", "tictactoe", "--depth", "9", "--time", "60", "--csv"
    ).stdout.splitlines()
    nodes = {line.split(",")[1]: int(line.split(",")[2]) for line in lines if line.startswith("9,")}
    assert (nodes["minimax"], nodes["alphabeta"]) == (549_946, 20_866)
    assert nodes["and pvs"] < nodes["alphabeta"] / 2
