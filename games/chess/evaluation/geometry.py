"""Regions of the board and distances between squares. "Forward" is towards the eighth rank."""

from arena.core.primitives import popcount, shift_right, wrap

from ..squares import FILE_A

FILE_H = wrap(FILE_A << 7)
CENTRE_2X2 = 0x0000001818000000
CENTRE_4X4 = 0x00003C3C3C3C0000
CENTRE_6X6 = 0x007E7E7E7E7E7E00


def flip_ranks(bits: int) -> int:
    """Mirror a bitboard, so that the first rank becomes the eighth."""
    bits = bits >> 8 & 0x00FF00FF00FF00FF | (bits & 0x00FF00FF00FF00FF) << 8
    bits = bits >> 16 & 0x0000FFFF0000FFFF | (bits & 0x0000FFFF0000FFFF) << 16
    return wrap(bits >> 32 & 0xFFFFFFFF | bits << 32)


def shift_forward(bits: int) -> int:
    return wrap(bits << 8)


def shift_backward(bits: int) -> int:
    return shift_right(bits, 8)


def shift_sideways(bits: int) -> int:
    """Return the squares directly left and right of `bits`."""
    return wrap((bits & ~FILE_H) << 1) | shift_right(bits & ~FILE_A, 1)


def find_forward_attacks(pawns: int) -> int:
    return shift_forward(shift_sideways(pawns))


def find_backward_attacks(pawns: int) -> int:
    return shift_backward(shift_sideways(pawns))


def fill_forward(bits: int) -> int:
    """Return `bits` and all the squares in front of them."""
    bits |= wrap(bits << 8)
    bits |= wrap(bits << 16)
    return bits | wrap(bits << 32)


def fill_backward(bits: int) -> int:
    """Return `bits` and all the squares behind them."""
    bits |= shift_right(bits, 8)
    bits |= shift_right(bits, 16)
    return bits | shift_right(bits, 32)


def fill_files(bits: int) -> int:
    """Return every file that contains one of `bits`."""
    return fill_forward(fill_backward(bits))


def sum_centrality(bits: int) -> int:
    """Count 0 for each square on the edge of the board, and 1 more for each ring further in."""
    return popcount(bits & CENTRE_6X6) + popcount(bits & CENTRE_4X4) + popcount(bits & CENTRE_2X2)


def get_distance(square: int, other_square: int) -> int:
    """Return the number of king moves between two squares."""
    return max(abs((square & 7) - (other_square & 7)), abs((square >> 3) - (other_square >> 3)))


def get_centre_distance(square: int) -> int:
    """Return the files plus the ranks between `square` and the centre: from 0, to 6 in a corner."""
    return (abs(2 * (square & 7) - 7) >> 1) + (abs(2 * (square >> 3) - 7) >> 1)
