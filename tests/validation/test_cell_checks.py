import pytest
from arena.games.tictactoe import TicTacToe

import arena
from arena.match.rule_checks import ContractViolationError
from arena.validation.cell_checks import check_action_cells


@pytest.mark.parametrize(
    "clicks", [None, (0, 0), [(0, 0)], [[]], [[(3, 0)]], [[(0, -1)]], [[(0.0, 0)]], "a1"]
)
def test_invalid_cells_are_reported(clicks):
    class Mislocated(TicTacToe):
        def locate_action(self, state, action):
            return clicks

    game = Mislocated()
    with pytest.raises(ContractViolationError, match="for action 0"):
        check_action_cells(game, [game.initial()])


def test_a_subclass_with_another_board_does_not_inherit_cells():
    class OneRow(TicTacToe):
        def board(self, state):
            return ["".join(super().board(state))]

    assert OneRow().locate_action(OneRow().initial(), 8) == []


@pytest.mark.parametrize(
    ("spec", "moves", "expected"),
    [
        ("tictactoe", "5", [[(1, 2)]]),
        ("connect4", "2 2", [[(4, 2), (5, 2), (0, 2), (1, 2), (2, 2), (3, 2)]]),
        ("othello", "d3", [[(2, 3)]]),
        ("gomoku", "c2", [[(1, 2)]]),
        ("hex", "c2", [[(2, 3)]]),
        ("chess", "Nf3", [[(7, 6)], [(5, 5)]]),
        ("checkers", "c3d4 f6e5 d4f6", [[(4, 3)], [(2, 5)]]),
        ("kalah", "1", [[(2, 1)]]),
        ("kalah", "1 8", [[(0, 6)]]),
    ],
)
def test_cells_match_the_notation_of_the_last_move(spec, moves, expected):
    game = arena.make_game(spec)
    state, (*earlier_moves, last_move) = game.initial(), moves.split()
    for move in earlier_moves:
        state = game.play(state, game.parse_move(state, move))
    assert game.locate_action(state, game.parse_move(state, last_move)) == expected


def test_the_chase_runner_moves_to_the_cell_of_its_action():
    game = arena.make_game("chase:maze=small")
    for action in game.actions(game.initial()):
        [[(row, column)]] = game.locate_action(game.initial(), action)
        assert game.board(game.play(game.initial(), action))[row][column] == "P"
