"""Static analysis of threats and zugzwang."""

from arena.core.primitives import lowest_bit, popcount, vectorize_loops

from .board import BOARD, BOTTOM, FIRST_COLUMN, ODD_ROWS, RIGHT, ROW_COUNT, STEPS, UP, State, has_four


def find_line_threats(stones: int, step: int) -> int:
    """Return the bits that complete four `stones` along `step`, including occupied and off-board ones."""
    before, after = stones << step, stones >> step
    after_two = before & stones << 2 * step & (stones << 3 * step | after)
    return after_two | after & stones >> 2 * step & (stones >> 3 * step | before)


def find_threats(stones: int, occupied: int) -> int:
    """Return the empty cells that would give `stones` four in a row."""
    vectorize_loops()
    cells = 0
    for step in STEPS:
        cells |= find_line_threats(stones & BOARD, step)
    return cells & BOARD & ~occupied


def find_lines_with_any(cells: int, step: int) -> int:
    """Return the first bit of each line along `step` that contains any of `cells`."""
    halves = cells | cells >> step
    return halves | halves >> 2 * step


def find_lines_with_two(cells: int, step: int) -> int:
    """Return the first cell of each line on the board along `step` that contains at least two `cells`."""
    both, either = cells & cells >> step, cells | cells >> step
    lines = ~find_lines_with_any(~BOARD, step)
    return lines & (both | both >> 2 * step | either & either >> 2 * step)


def count_open_pairs(stones: int, blockers: int) -> int:
    """Count the horizontal and diagonal lines with at least two `stones` and no `blockers`."""
    vectorize_loops()
    count = 0
    for step in STEPS:
        lines = find_lines_with_two(stones & BOARD, step) & ~find_lines_with_any(blockers & BOARD, step)
        count += popcount(0 if step == UP else lines)
    return count


def find_safe_cells(playable: int, opponent_threats: int) -> int:
    """Return the `playable` cells after which the opponent has no immediate win."""
    forced = playable & opponent_threats
    if forced:
        playable = 0 if forced & forced - 1 else forced
    return playable & ~(opponent_threats >> UP)


def evaluate_imminent_win(playable: int, mover_threats: int, opponent_threats: int) -> int:
    """Return 1 if the mover has an immediate win, -1 if it cannot prevent the opponent's, else 0."""
    if mover_threats & playable:
        return 1
    return 0 if find_safe_cells(playable, opponent_threats) else -1


def fill_upwards(cells: int) -> int:
    """Return `cells` and every bit above them, including the sentinel bit on top of their columns."""
    sentinel_row = BOTTOM << ROW_COUNT
    return ((cells | sentinel_row) ^ (cells | sentinel_row) - BOTTOM) ^ (BOARD | sentinel_row) | cells


def evaluate_zugzwang(x_threats: int, o_threats: int) -> int:
    """Return the winner by zugzwang, approximating Allis's rules: 1 for X, -1 for O, 0 for neither."""
    x_odd, o_odd, o_even = x_threats & ODD_ROWS, o_threats & ODD_ROWS, o_threats & ~ODD_ROWS
    x_odd &= ~fill_upwards(o_even)
    if popcount(x_odd) > popcount(o_odd & ~x_threats):
        return 1
    return -1 if not x_odd and (o_even or popcount(o_odd) > 1) else 0


def evaluate_follow_up(stones: int, own_threats: int, occupied: int, seat: int) -> int:
    """Return the exact value that `seat` secures by always replying in the same column, or -1 if it may lose.

    It then takes every even cell that is not playable now (Allis's claimeven). The playable even cells pair
    off, and are conservatively all assigned to the opponent. X lacks the tempo for this unless it has an odd
    threat; in that column it takes the odd cells.
    """
    unplayable, claimed_rows = BOARD & ~(occupied | occupied + BOTTOM), ~ODD_ROWS
    if seat == 0:
        if not own_threats & unplayable & ODD_ROWS:
            return -1
        claimed_rows ^= FIRST_COLUMN << lowest_bit(own_threats & unplayable & ODD_ROWS) // RIGHT * RIGHT
    reply_cells = unplayable & claimed_rows
    unreached = fill_upwards(own_threats & reply_cells)
    if has_four(BOARD & ~(stones | reply_cells | unreached)):
        return -1
    # The game ends when the opponent plays below a threat. Until then, each such column has as many empty
    # cells as `unreached` bits, and every two empty cells add 1 to the value.
    return max(popcount(unreached) // 2, 1) if has_four(stones | reply_cells) else 0


def compute_priority(state: State, cell: int, own_threats: int, opponent_threats: int) -> int:
    """Return the solver's priority for a stone in `cell`, given both seats' threats before the move.

    The weights were fitted to the solver's node count by coordinate descent.
    """
    occupied = state.mover | state.opponent
    threats = find_threats(state.mover | cell, occupied | cell) & ~(opponent_threats << UP)
    lasting = threats & ~((occupied | cell) + BOTTOM)
    return (
        53 * popcount(lasting)
        + 19 * popcount(lasting & ODD_ROWS << (popcount(occupied) & 1))
        + 64 * (threats != lasting)  # It forces the reply.
        + 28 * (threats & fill_upwards(cell) != 0)
        + 24 * (threats & cell << 2 * UP != 0)  # The opponent can no longer play in this column.
        + 6 * count_open_pairs(state.mover | cell, state.opponent)
        - 26 * (cell & BOTTOM != 0)
        - 130 * (own_threats & cell << UP != 0)  # It lets the opponent block a threat.
    )
