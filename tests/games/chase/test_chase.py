from pathlib import Path

import pytest

import arena
from arena.compiler.kernel import bind_kernel
from arena.core.state_hash import hash_state

NORTH, EAST, SOUTH, WEST, STAY = range(5)
CANONICAL_LAYOUT = "%%%%%%\n%P.oG%\n%.%% %\n%....%\n%%%%%%\n"


def make_chase(layout, **options):
    Path("maze.lay").write_bytes(layout if isinstance(layout, bytes) else layout.encode())
    return arena.make_game("chase", maze="maze.lay", **options)


def make_corridor(row, **options):
    return make_chase(f"{'%' * (len(row) + 2)}\n%{row}%\n{'%' * (len(row) + 2)}", **options)


@pytest.mark.parametrize(("row", "moves"), [(".P G", (EAST, WEST)), (".PG", (EAST,))])
def test_meeting_head_on_is_a_collision(play_actions, row, moves):
    game = make_corridor(row)
    state = play_actions(game, *moves)
    assert game.is_over(state)
    assert (game.reward(state, 0), game.reward(state, 1), game.score(state, 0)) == (-1, 1, -501)


def test_clearing_the_food_wins(play_actions):
    game = make_corridor("P..")
    state = play_actions(game, EAST, STAY, EAST)
    assert (game.is_over(state), game.reward(state, 0), game.score(state, 0)) == (True, 1, 500 + 20 - 3)


def test_the_move_limit_draws(play_actions):
    game = make_corridor("P.", move_limit=2)
    assert not game.is_over(play_actions(game, STAY))
    assert (game.is_over(play_actions(game, STAY, STAY)), game.reward(play_actions(game, STAY, STAY), 0)) == (
        True,
        0,
    )


def test_a_ghost_reverses_only_in_a_dead_end(play_actions):
    game = make_corridor(".P  G  ")
    assert list(game.actions(play_actions(game, STAY))) == [EAST, WEST]
    assert list(game.actions(play_actions(game, STAY, EAST, STAY))) == [EAST]
    assert list(game.actions(play_actions(game, STAY, EAST, STAY, EAST, STAY))) == [WEST]


def test_the_ghosts_seat_moves_each_ghost_in_turn(play_actions):
    game = make_corridor("G  P.  G")
    assert [game.player(play_actions(game, *[STAY, EAST, WEST][:ply_count])) for ply_count in range(4)] == [
        0,
        1,
        1,
        0,
    ]


def test_a_capsule_makes_a_ghost_edible_once(play_actions):
    game = make_corridor(".Po  G")
    state = play_actions(game, EAST, WEST, EAST, WEST)
    assert (game.is_over(state), game.score(state, 0)) == (False, 200 - 2)
    assert game.board(state)[1] == "%.  P G%"
    assert game.reward(game.play(game.play(state, EAST), WEST), 0) == -1


def test_a_capsule_expires(play_actions):
    game = make_corridor(".Po%G ", move_limit=100)
    actions = [EAST, EAST] + [STAY, WEST, STAY, EAST] * 21
    assert "g" in game.board(play_actions(game, *actions[:82]))[1]
    assert "G" in game.board(play_actions(game, *actions[:84]))[1]


def test_distances_are_shortest_paths_around_walls():
    game = make_chase("%%%%%\n%P%.%\n% % %\n%  G%\n%%%%%")
    features = game.features(game.initial(), 0)
    assert (features.food_distance, features.ghost_distance) == (6, 4)


@pytest.mark.parametrize(
    "file_text",
    [
        CANONICAL_LAYOUT.replace("\n", "\r\n"),
        CANONICAL_LAYOUT.replace("\n", "\r"),
        "\ufeff" + CANONICAL_LAYOUT,
        CANONICAL_LAYOUT.replace("\n", "  \t\n"),
        "\n\n" + CANONICAL_LAYOUT.replace("\n", "\n\n"),
        CANONICAL_LAYOUT.swapcase(),
        CANONICAL_LAYOUT.replace("%", "#").rstrip(),
    ],
)
def test_maze_parsing_ignores_line_endings_whitespace_and_case(file_text):
    game = make_chase(file_text)
    assert game.board(game.initial()) == CANONICAL_LAYOUT.splitlines()


def test_rows_may_differ_in_length_and_be_indented():
    game = make_chase("  %%%\n%%%.%%%%\n%P    G%\n%%%%%%%%%%%")
    assert game.features(game.initial(), 0).food_distance == 3


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("%%%%\n%P. \n%%%%", "not enclosed.*row 2, column [23]"),
        ("%%%%\n% .%\n%%%%", "one runner"),
        ("%%%%%\n%PP.%\n%%%%%", "one runner"),
        ("%%%%\n%P %\n%%%%", "no food"),
        ("%%%%%\n%P.x%\n%%%%%", "line 2, column 4 has 'x'"),
        ("%%%%%%\n%P.%G%\n%%%%%%", "walled in"),
        ("", "empty"),
        (CANONICAL_LAYOUT.encode("utf-16"), "UTF-8"),
        ("%" * 6003 + "\n%P" + "." * 6000 + "%\n" + "%" * 6003, "limit"),
    ],
    ids=range(9),
)
def test_an_invalid_maze_is_rejected_with_the_cause(layout, cause):
    with pytest.raises(arena.InputError, match=cause):
        make_chase(layout)


def test_a_large_open_maze_with_four_ghosts_is_searched_within_bounds():
    rows = [
        "%" * 40,
        "%P" + "." * 37 + "%",
        *["%" + "." * 38 + "%"] * 36,
        "%" + ".G......." * 4 + "..%",
        "%" * 40,
    ]
    game = make_chase("\n".join(rows))
    assert game.initial().food_left > 1400
    decision = arena.make_agent("expectimax").decide(game, game.initial())
    assert decision.action in (EAST, SOUTH)
    assert decision.nodes < 300_000


@pytest.mark.parametrize(("width", "height", "ghosts"), [(7, 7, 4), (19, 11, 2), (41, 41, 4)])
def test_generated_mazes_are_seeded_connected_and_free_of_dead_ends(width, height, ghosts):
    game = arena.make_game("chase:maze=random", width=width, height=height, ghosts=ghosts)
    variants = [game.variant(seed) for seed in (1, 2, 3, 1)]
    assert len({variant.render(variant.initial()) for variant in variants}) == 3
    for variant in variants:
        assert (variant.maze.walls.shape, variant.ghost_count) == ((height, width), ghosts)
        assert variant.maze.distances.max() < len(variant.maze.points)
        assert variant.maze.exits.min() >= 2


def test_each_pair_of_games_gets_a_different_maze(write_file):
    write_file("bot.py", "def act(turn):\n    return turn.rng.choice(turn.actions)")
    results = arena.run("chase:maze=random,move_limit=20", ["bot.py", "characters"], rounds=3)
    starts = [replay.game.render(replay.states[0]) for replay in results.replays(range(6))]
    assert (starts[::2], len(set(starts))) == (starts[1::2], 3)
    assert results.forfeits().empty


def test_expectimax_clears_the_default_maze_against_random_ghosts():
    games = arena.run("chase", ["expectimax", "random"], rounds=40, workers=1).games
    outcomes = games.query("agent == 'expectimax' and seat == 0")["outcome"].value_counts()
    assert outcomes["win"] >= 36
    assert "draw" not in outcomes


def read_positions(game, state):
    runner, ghosts = game.get_runner_position(state), game.get_ghost_positions(state)
    distances = [game.get_maze_distance(runner, ghost) for ghost in ghosts]
    return runner, ghosts, game.get_food_positions(state), game.get_capsule_positions(state), distances


@pytest.mark.parametrize("compiled", [False, True])
def test_accessors_return_points_and_maze_distances(compiled, play_actions):
    game = make_chase(CANONICAL_LAYOUT)
    state = play_actions(game, EAST, SOUTH)
    food = [(1, 2), (1, 3), (2, 3), (3, 3), (4, 3)]
    read = bind_kernel(read_positions, game, state, compiled=compiled)
    assert read(state) == ((2, 1), [(4, 2)], food, [(3, 1)], [3])


@pytest.mark.parametrize("point", [(0, 0), (-2, 1), (6, 1)])
def test_maze_distance_rejects_walls_and_points_outside_the_maze(point):
    with pytest.raises(arena.InputError, match="open cells"):
        make_chase(CANONICAL_LAYOUT).get_maze_distance((1, 1), point)


def test_a_state_has_one_entry_for_each_ghost_and_the_key_that_books_store():
    game = make_corridor("P. G")
    state = game.initial()
    assert state.ghosts == state.came_from == (3,)
    assert game.key(state) == hash_state(state._replace(ghosts=(3, 0), came_from=(3, 0)))


def test_a_maze_without_ghosts_compiles():
    game = make_corridor("P..")
    assert game.initial().ghosts == ()
    assert arena.make_agent("alphabeta:depth=2").decide(game, game.initial()).action == EAST
