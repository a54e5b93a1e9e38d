"""Chess as a `Game`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.core.bitboards import clear_lowest_bit
from arena.core.display import Cell, Tile
from arena.core.game import Game
from arena.core.primitives import lowest_bit
from arena.core.state_hash import hash_state
from arena.core.switches import Switches
from arena.errors import InputError

from .actions import ACTION_COUNT, ACTION_NAMES, NO_PROMOTION, ORIGINS, TARGETS, encode_action
from .endings import CHECKMATE, ENDING_NAMES, NOT_OVER, STALEMATE
from .evaluation.features import Features, compute_features
from .evaluation.weights import WEIGHTS
from .fen import EMPTY, INITIAL_FEN, SEAT_NAMES, format_fen, list_rows, parse_fen
from .moves import count_moves, find_promoting_pawns, find_targets, is_legal_action
from .observation import encode_planes
from .ordering import compute_priority, is_sound_capture
from .positions import complete_position, swap_sides
from .san import AMBIGUOUS_MOVE, ILLEGAL_MOVE, format_san, parse_pattern, resolve_pattern
from .squares import FILE_NAMES
from .state import PAWN, QUEEN, State
from .transitions import advance_state, clear_ending, create_state

_INITIAL_STATE = parse_fen(INITIAL_FEN)
_GLYPHS = dict(zip("PNBRQK", "♟♞♝♜♛♚", strict=True))


@dataclass(frozen=True)
class Chess(Game[State]):
    """Checkmate the opponent's king. Threefold repetition and the fifty-move rule draw without a claim."""

    action_count = ACTION_COUNT
    compiled = True
    weights = WEIGHTS
    selective_switches = frozenset(Switches._fields)
    observation_range = (0, 1)
    tiles = {
        **{letter: Tile("glyph", "#ffffff", glyph) for letter, glyph in _GLYPHS.items()},
        **{letter.lower(): Tile("glyph", "#4b505c", glyph) for letter, glyph in _GLYPHS.items()},
        EMPTY: Tile("blank", ""),
    }
    background, chequer_colour = "#eddcbb", "#b58a62"

    def initial(self) -> State:
        return _INITIAL_STATE

    def player(self, state: State) -> int:
        return state.position.seat

    def actions(self, state: State) -> Iterator[int]:
        position = state.position
        pieces = 0 if state.ending else position.mover
        promoting_pawns = find_promoting_pawns(position)
        while pieces:
            origin = lowest_bit(pieces)
            targets = find_targets(position, origin)
            while targets:
                if promoting_pawns >> origin & 1:
                    for promotion in range(QUEEN, PAWN, -1):
                        yield encode_action(origin, lowest_bit(targets), promotion)
                else:
                    yield encode_action(origin, lowest_bit(targets), NO_PROMOTION)
                targets = clear_lowest_bit(targets)
            pieces = clear_lowest_bit(pieces)

    def allows_action(self, state: State, action: int) -> bool:
        return (
            not state.ending and 0 <= action < ACTION_COUNT and is_legal_action(state.position, int(action))
        )

    def count_actions(self, state: State) -> int:
        return 0 if state.ending else count_moves(state.position, ACTION_COUNT)

    def play(self, state: State, action: int) -> State:
        return advance_state(state, int(action))

    def is_over(self, state: State) -> bool:
        return state.ending != NOT_OVER

    def reward(self, state: State, seat: int) -> int:
        if state.ending != CHECKMATE:
            return 0
        return -1 if seat == state.position.seat else 1

    def decline_draw(self, state: State) -> State:
        return state if state.ending in (NOT_OVER, CHECKMATE, STALEMATE) else clear_ending(state)

    def key(self, state: State) -> int:
        """Hash the position without the counters and the history, so that transpositions share a key."""
        position = state.position
        # Each piece type is in a different combination of the first three sets.
        return hash_state(
            (
                position.pawns | position.bishops | position.queens,
                position.knights | position.bishops | position.kings,
                position.rooks | position.queens | position.kings,
                position.mover,
                position.castling_rooks | position.en_passant | position.seat << 8,
            )
        )

    def features(self, state: State, seat: int) -> Features:
        return compute_features(state.position, seat)

    def search_depth(self, state: State) -> int:
        return 3

    def priority(self, state: State, action: int) -> int:
        return compute_priority(state.position, action)

    def is_quiet(self, state: State) -> bool:
        """Return False: to test for a sound capture costs as much as the search's own loop over the moves."""
        return False

    def is_noisy(self, state: State, action: int) -> bool:
        return is_sound_capture(state.position, action)

    def is_in_check(self, state: State) -> bool:
        return state.position.checkers != 0

    def can_pass(self, state: State) -> bool:
        """Allow a null move except in check, and with only a king and pawns, where zugzwang is common."""
        position = state.position
        return not position.checkers and position.mover & ~(position.pawns | position.kings) != 0

    def pass_turn(self, state: State) -> State:
        position = complete_position(swap_sides(state.position))
        return create_state(position, state.halfmove_clock, state.move_number + state.position.seat)

    def futility_margin(self, weights: Mapping[str, float]) -> float:
        return abs(weights["pawns"] + weights["endgame_pawns"] / 2)

    def solver_key(self, state: State) -> int:
        """Hash the whole state, since the clock and the history can turn a win into a draw."""
        return hash_state(state)

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return 18 planes of 8 x 8, with rank 8 in row 0 for both seats.

        Planes 0 to 5 hold the pawns, knights, bishops, rooks, queens and king of `seat`, and 6 to 11 those of
        its opponent. Then come the castling rooks; the en passant square; three constant planes, for whether
        `seat` is Black, whether it is to move and whether the position has occurred before; and one cell for
        each full move on the halfmove clock.
        """
        return encode_planes(state, seat)

    def board(self, state: State) -> list[str]:
        return list_rows(state.position)

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        squares = int(ORIGINS[action]), int(TARGETS[action])
        return [[(7 - square // 8, square % 8)] for square in squares]

    def render(self, state: State) -> str:
        rows = [f"{8 - index}{row}" for index, row in enumerate(self.board(state))]
        return "\n".join([*(" ".join(row) for row in [*rows, f" {FILE_NAMES}"]), _describe_status(state)])

    def action_name(self, action: int) -> str:
        return ACTION_NAMES[action]

    def format_move(self, state: State, action: int) -> str:
        return format_san(state.position, action)

    def parse_move(self, state: State, text: str) -> int:
        action = self.resolve_move_pattern(state, parse_pattern(text))
        if self.allows_action(state, action):
            return action
        if state.ending:
            raise InputError(f"{text} cannot be played: the game is over by {ENDING_NAMES[state.ending]}")
        fault = "ambiguous" if action == AMBIGUOUS_MOVE else "not legal"
        choices = ", ".join(sorted(self.format_move(state, action) for action in self.actions(state)))
        raise InputError(f"{text} is {fault} here; the choices are {choices}")

    def parse_move_pattern(self, text: str) -> int:
        """Implement `SupportsMovePatterns`."""
        return parse_pattern(text)

    def resolve_move_pattern(self, state: State, pattern: int) -> int:
        """Implement `SupportsMovePatterns`. No pattern matches in a terminal state."""
        return ILLEGAL_MOVE if state.ending else resolve_pattern(state.position, pattern)

    def format_state(self, state: State) -> str:
        return format_fen(state)

    def parse_state(self, text: str) -> State:
        return parse_fen(text)


def _describe_status(state: State) -> str:
    seat = state.position.seat
    if state.ending == CHECKMATE:
        return f"{SEAT_NAMES[1 - seat]} wins by checkmate"
    if state.ending:
        return f"Draw by {ENDING_NAMES[state.ending]}"
    return f"{SEAT_NAMES[seat]} to move{', in check' if state.position.checkers else ''}"
