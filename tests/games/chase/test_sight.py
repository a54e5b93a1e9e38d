import itertools
import pickle
from pathlib import Path

import numpy as np
import pytest
from arena.games.chase import Chase
from arena.games.chase.state import HIDDEN

import arena
from arena.compiler.kernel import bind_kernel
from arena.core.playout import iterate_playout

NORTH, EAST, SOUTH, WEST, STAY = range(5)
RUNNER, GHOSTS = 0, 1
RING_LAYOUT = "%%%%%%%%%\n%o.P....%\n%.%%%%%.%\n%.....G.%\n%%%%%%%%%"


def make_chase(layout, **options):
    Path("maze.lay").write_text(layout)
    return arena.make_game("chase", maze="maze.lay", **options)


def make_corridor(row, **options):
    return make_chase(f"{'%' * (len(row) + 2)}\n%{row}%\n{'%' * (len(row) + 2)}", **options)


def list_states(game, game_count=3):
    return [state for seed in range(game_count) for state in iterate_playout(game, game.initial(), seed, 120)]


@pytest.mark.parametrize(("sight", "expected_row"), [(2, "%.P..   %"), (3, "%.P..G  %"), (5, "%.P..G G%")])
def test_the_runner_sees_all_food_and_the_ghosts_within_sight(sight, expected_row):
    game = make_corridor(".P..G G", sight=sight)
    assert game.board(game.mask_state(game.initial(), RUNNER))[1] == expected_row


def test_the_ghosts_share_their_sight():
    game = make_corridor("G.o..P.G", sight=2)
    masked_state = game.mask_state(game.initial(), GHOSTS)
    assert game.render(masked_state).splitlines()[1::2] == ["%G.o  P.G%", "score hidden, move 0 of 64"]


def test_walls_block_sight():
    game = make_chase(RING_LAYOUT, sight=100)
    runner_view, ghost_view = (game.mask_state(game.initial(), seat) for seat in (RUNNER, GHOSTS))
    assert (runner_view.ghosts, runner_view.came_from) == ((HIDDEN,), (HIDDEN,))
    assert game.get_ghost_positions(runner_view) == []
    assert game.get_runner_position(ghost_view) == (-1, -1)
    assert {y for _, y in game.get_food_positions(ghost_view)} == {3}
    assert game.get_capsule_positions(ghost_view) == []


def test_visibility_is_line_of_sight_within_the_distance():
    game = make_chase("%%%%%%%\n%P....%\n%..%..%\n%....G%\n%%%%%%%", sight=4)
    points = [tuple(point) for point in game.maze.points.tolist()]
    expected = [
        [game.maze.grid.line_of_sight(a, b) and game.get_maze_distance(a, b) <= 4 for b in points]
        for a in points
    ]
    assert game.visibility.tolist() == expected


def test_moves_out_of_sight_do_not_change_a_masked_state(play_actions):
    game = make_chase(RING_LAYOUT, sight=3)
    assert len({game.mask_state(play_actions(game, step), GHOSTS) for step in (EAST, WEST, STAY)}) == 1
    assert len({game.mask_state(play_actions(game, STAY, step), RUNNER) for step in (EAST, WEST)}) == 1


def test_features_omit_what_is_hidden(play_actions):
    game = make_chase(RING_LAYOUT, sight=3)
    state = play_actions(game, EAST)
    assert game.features(game.mask_state(state, RUNNER), RUNNER) == (9, 1, 1, 0, 0, 0, 0)
    assert not any(game.features(game.mask_state(state, GHOSTS), GHOSTS))


def test_a_hidden_ghost_has_no_actions(play_actions):
    game = make_chase(RING_LAYOUT, sight=3)
    assert list(game.actions(game.mask_state(play_actions(game, STAY), RUNNER))) == []


@pytest.mark.parametrize("maze", ["small", "medium"])
def test_masked_states_and_samples_agree_with_the_full_state(maze):
    game = arena.make_game("chase", maze=maze, sight=3)
    for (seed, state), seat in itertools.product(enumerate(list_states(game)), (RUNNER, GHOSTS)):
        masked_state = game.mask_state(state, seat)
        sample = game.sample_state(masked_state, seat, -seed)
        assert game.mask_state(masked_state, seat) == masked_state == game.mask_state(sample, seat)
        assert np.array_equal(game.observe(masked_state, seat), game.observe(state, seat))
        assert HIDDEN not in (sample.runner, *sample.ghosts, *sample.came_from)
        assert sample.food_left == len(game.get_food_positions(sample))
        assert game.get_runner_position(sample) not in game.get_food_positions(sample)
        if game.player(state) == seat:
            assert list(game.actions(masked_state)) == list(game.actions(state))


def test_samples_are_the_states_that_one_move_can_reach(play_actions):
    game = make_chase(RING_LAYOUT, sight=3)
    for seat, histories in [(GHOSTS, [[EAST], [WEST], [STAY]]), (RUNNER, [[STAY, EAST], [STAY, WEST]])]:
        states = {play_actions(game, *history) for history in histories}
        masked_state = game.mask_state(min(states), seat)
        assert {game.sample_state(masked_state, seat, seed) for seed in range(30)} == states


def test_a_sampled_runner_is_near_the_capsule_that_it_ate(play_actions):
    game = make_chase(RING_LAYOUT, sight=1)
    state = play_actions(game, WEST, WEST, WEST)
    assert {game.sample_state(game.mask_state(state, GHOSTS), GHOSTS, seed) for seed in range(9)} == {state}


def test_a_sample_keeps_the_last_food(play_actions):
    game = make_corridor(".P    G", sight=1)
    masked_state = game.mask_state(play_actions(game, STAY), GHOSTS)
    samples = [game.sample_state(masked_state, GHOSTS, seed) for seed in range(20)]
    assert {(game.get_runner_position(each), each.food_left) for each in samples} == {
        ((2, 1), 1),
        ((3, 1), 1),
    }


def mask_and_sample(game, state, seat, seed):
    masked_state = game.mask_state(state, seat)
    return masked_state, game.sample_state(masked_state, seat, seed)


def test_compiled_masks_and_samples_equal_interpreted_ones():
    game = arena.make_game("chase:sight=3")
    kernel = bind_kernel(mask_and_sample, game, game.initial(), 0, 0, compiled=True)
    for (seed, state), seat in itertools.product(enumerate(list_states(game, 1)), (RUNNER, GHOSTS)):
        assert kernel(state, seat, seed) == mask_and_sample(game, state, seat, seed)


def test_only_a_game_with_sight_hides_information():
    game = arena.make_game("chase")
    assert not game.hides_information
    assert game.mask_state(game.initial(), GHOSTS) == game.initial()
    variant = pickle.loads(pickle.dumps(arena.make_game("chase:maze=random,sight=2").variant(5)))
    assert (variant.hides_information, variant.sight) == (True, 2)


def test_a_subclass_that_masks_hides_information_without_sight():
    class HiddenScoreChase(Chase):
        def mask_state(self, state, seat):
            return state._replace(score=0)

    assert HiddenScoreChase("small").hides_information


def test_sight_must_be_positive():
    with pytest.raises(arena.InputError, match="sight"):
        arena.make_game("chase:sight=0")


@pytest.mark.parametrize("machine", ["pack", "guard", "forager", "intercept", "seek", "flee", "detour"])
def test_characters_decide_from_the_masked_state(machine):
    game = arena.make_game("chase:sight=3,move_limit=40")
    agents = [arena.make_agent("characters", runner=machine, ghosts=machine) for _ in range(2)]
    state = game.initial()
    while not game.is_over(state):
        seat = game.player(state)
        sample = game.sample_state(game.mask_state(state, seat), seat, state.moves)
        decision = agents[0].decide(game, state, state.moves)
        assert agents[1].decide(game, sample, state.moves) == decision
        state = game.play(state, decision.action)


@pytest.mark.parametrize("seed", range(4))
def test_a_chasing_ghost_goes_to_where_it_last_saw_the_runner(seed):
    game = make_chase("%%%%%%%%\n% %   %%\n%P   G.%\n%%%   %%\n%%%%%%%%", sight=4)
    agent = arena.make_agent("characters:ghosts=chase")
    state = game.initial()
    for runner_action in (STAY, NORTH, STAY, STAY):
        state = game.play(state, runner_action)
        state = game.play(state, agent.decide(game, state, seed).action)
    assert game.get_ghost_positions(state) == [(1, 2)]
