import pytest
from arena.games.chase.characters import Characters

import arena

NORTH, EAST, SOUTH, WEST, STAY = range(5)
RING_LAYOUT = "%%%%%%%%%\n%P     .%\n% %%%%% %\n%      G%\n%%%%%%%%%"


@pytest.fixture
def decide(write_file):
    """Return a function that gives one runner's decision at (1, 1), with the ghost at a given point."""
    game = arena.make_game("chase", maze=write_file("ring.lay", RING_LAYOUT), sight=4)
    agent = Characters(runner="detour")

    def decide_with_ghost(x, y, move_count):
        ghosts = (int(game.maze.cell_at[y, x]),)
        return agent.decide(game, game.initial()._replace(ghosts=ghosts, came_from=ghosts, moves=move_count))

    return decide_with_ghost


def test_a_hidden_ghost_does_not_change_the_route(decide):
    first, second = decide(7, 3, 0), decide(6, 1, 1)
    assert (first.action, second.action) == (EAST, EAST)
    assert first.nodes > second.nodes == 1


def test_the_runner_avoids_a_sighting_until_it_decays(decide):
    ghost_points = {0: (7, 3), 1: (4, 1), 2: (7, 3), 30: (7, 3)}
    decisions = [decide(*point, move_count) for move_count, point in ghost_points.items()]
    assert [decision.action for decision in decisions] == [EAST, SOUTH, SOUTH, EAST]
    assert decisions[1].nodes > 1
