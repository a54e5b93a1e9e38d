"""The solver, against reference implementations and published values."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.core.notation import play_move_sequence

SOLVER = arena.make_agent("solver")
CONNECT4, OTHELLO, TICTACTOE = map(arena.make_game, ("connect4", "othello", "tictactoe"))


def solve_reference(game, state, seat):
    """Return the value of `state` by unoptimised recursion, without the game's hints."""
    if game.is_over(state):
        return game.exact_value(state, seat)
    values = [solve_reference(game, game.play(state, action), seat) for action in game.actions(state)]
    return (max if game.player(state) == seat else min)(values)


@pytest.mark.parametrize("spec", ["solver", "solver:table_size=16"])
def test_tictactoe_values_match_minimax(spec, sample_position):
    solver, minimax = arena.make_agent(spec), arena.make_agent("minimax")
    for seed in range(1200):  # More decisions than the table has generations.
        state = sample_position(TICTACTOE, seed)
        decision = solver.decide(TICTACTOE, state, seed)
        assert decision.value == minimax.decide(TICTACTOE, state).value
        assert solver.move_values(TICTACTOE, state)[decision.action] == decision.value


@given(seed=st.integers(0, 2**32))
def test_othello_endgames_match_the_reference_compiled_and_interpreted(play_random_game, seed):
    state = play_random_game(OTHELLO, seed)[-7]
    seat = OTHELLO.player(state)
    values = {
        action: solve_reference(OTHELLO, OTHELLO.play(state, action), seat)
        for action in OTHELLO.actions(state)
    }
    assert SOLVER.move_values(OTHELLO, state) == values
    assert SOLVER.decide(OTHELLO, state, seed) == SOLVER.decide(OTHELLO.interpreted(), state, seed)


def test_connect4_hints_preserve_values(play_random_game):
    alphabeta = arena.make_agent("alphabeta:depth=42")
    states = [
        states[ply]
        for seed in range(1500)
        if len(states := play_random_game(CONNECT4, seed)) > 30
        for ply in (24, 25)
    ]
    assert len(states) > 200
    for state in states:
        value, stone_count = (
            alphabeta.decide(CONNECT4, state).value,
            (state.mover | state.opponent).bit_count(),
        )
        score = value and (22 - (stone_count + 1_000_000 - abs(value) + 1) // 2) * (1 if value > 0 else -1)
        decision, signs = (
            SOLVER.decide(CONNECT4, state),
            SOLVER.compute_move_outcomes(CONNECT4, state),
        )
        values = SOLVER.move_values(CONNECT4, state)
        assert decision.value == score == values[decision.action]
        assert all((signs[a] > 0, signs[a] < 0) == (values[a] > 0, values[a] < 0) for a in values)


@pytest.mark.parametrize(
    ("name", "position_count"),
    [("L3_R1", 500), ("L2_R1", 500), ("L2_R2", 200), ("L1_R1", 500), ("L1_R2", 10)],
)
def test_pons_connect4_scores(reference_data, name, position_count):
    for line in (reference_data / "connect4" / f"Test_{name}").read_text().splitlines()[:position_count]:
        moves, score = line.split()
        state = play_move_sequence(CONNECT4, moves, one_based=True)
        assert SOLVER.decide(CONNECT4, state).value == int(score), moves


def test_french_federation_othello_endgames(reference_data):
    for line in filter(str.strip, (reference_data / "othello/fforum-1-19.obf").read_text().splitlines()):
        board, *move_scores = filter(str.strip, line.split(";"))
        seat = "XO".index(board[65])
        discs = [sum(1 << square for square in range(64) if board[square] == mark) for mark in "XO"]
        values = SOLVER.move_values(OTHELLO, OTHELLO.position(discs[seat], discs[1 - seat], seat))
        expected = {
            move.strip().lower(): int(score)
            for move, score in (move_score.split(":") for move_score in move_scores)
        }
        assert {OTHELLO.action_name(action): value for action, value in values.items()} == expected


def test_nim_losing_heaps_up_to_100():
    games = [arena.make_game("nim", heap=heap) for heap in range(3, 101)]
    solver = arena.make_agent("solver:table_size=16")
    assert [game.heap for game in games if solver.decide(game, game.initial()).value < 0] == [
        4,
        7,
        10,
        20,
        23,
        26,
        50,
        53,
    ]


@pytest.mark.parametrize(("target", "win_probability"), [(10, 0.709424), (20, 0.615559)])
def test_pig_has_the_published_win_probabilities(target, win_probability, play_actions):
    game = arena.make_game("pig", target=target)
    assert SOLVER.decide(game, game.initial())[:2] == (0, pytest.approx(win_probability, abs=1e-6))
    assert SOLVER.decide(game, play_actions(game, 1)).value == pytest.approx(win_probability, abs=1e-6)


def test_interpreted_pig_has_the_published_win_probability():
    game = arena.make_game("pig:target=10").interpreted()
    assert SOLVER.decide(game, game.initial()).value == pytest.approx(0.709424, abs=1e-6)


@pytest.mark.parametrize("spec", ["connect4", "pig", "chase"])
def test_an_exhausted_budget_raises_unsolved_error(spec):
    game = arena.make_game(spec)
    with pytest.raises(arena.UnsolvedError, match="5,000"):
        arena.make_agent("solver:nodes=5000").decide(game, game.initial())


def test_an_exhausted_budget_forfeits_a_tournament_game():
    assert set(arena.run("connect4", ["solver:nodes=10", "random"], rounds=1).games["termination"]) == {
        "error"
    }


def test_solve_command_prints_every_move(run_cli):
    lines = run_cli("solve", "tictactoe", "--moves", "0", "1,4", "2").stdout.splitlines()
    assert [line.split() for line in lines[-2:]] == [["7", "draw"], ["8", "win", "in", "1", "best"]]
    assert run_cli("solve", "connect4", "--nodes", "100").exit_code == 1
    assert "move 2: 4 is not legal" in run_cli("solve", "tictactoe", "--moves", "44").stderr


class CyclicSubtractionGame(arena.Game):
    """Remove 1 or 2 from `pile`; reaching 0 wins. An odd pile above 6 may instead be incremented."""

    action_count = 3

    def __init__(self, pile):
        self.pile = pile

    def initial(self):
        return self.pile, 0

    def player(self, state):
        return state[1]

    def actions(self, state):
        return [0] * (state[0] % 2 and state[0] > 6) + [1, 2][: state[0]]

    def play(self, state, action):
        return state[0] - (action or -1), 1 - state[1]

    def is_over(self, state):
        return state[0] == 0

    def reward(self, state, seat):
        return -1 if seat == state[1] else 1


@pytest.mark.parametrize("pile", [7, 8])
def test_a_forced_result_is_found_in_a_game_with_cycles(pile):
    game = CyclicSubtractionGame(pile)
    assert (
        SOLVER.decide(game, game.initial())[:2]
        == arena.make_agent("minimax:depth=9").decide(game, game.initial())[:2]
    )
    assert SOLVER.move_values(game, game.initial()) == arena.make_agent("minimax:depth=9").move_values(
        game, game.initial()
    )
