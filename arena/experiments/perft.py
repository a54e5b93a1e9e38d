"""Perft: counts action sequences, to compare a game's rules with published values."""

from ..compiler.kernel import bind_kernel
from ..core.game import Game
from ..core.primitives import read_clock
from ..core.rules import CHANCE
from ..errors import check_range

MAX_DEPTH = 500
INTERRUPT_POLL_DEPTH = 5
"""Nodes with this much depth remaining call into Python, so that Ctrl-C interrupts compiled code."""


def run_perft[State](game: Game[State], state: State, depth: int) -> int:
    """Count the action sequences of exactly `depth` plies, in compiled code if the game is compiled.

    A chance outcome is a ply, and a sequence that ends the game before `depth` plies is not counted.

    Args:
        game: A game, as `make_game` returns it.
        state: The state in which the sequences start.
        depth: The length of the sequences, from 0 to 500.

    Returns:
        The number of sequences.

    Raises:
        InputError: `depth` is out of range, or the game does not compile.
    """
    check_range("depth", depth, 0, MAX_DEPTH)
    return bind_kernel(count_sequences, game, state, depth, compiled=game.compiled)(state, depth)


def count_sequences[State](game: Game[State], state: State, depth: int) -> int:
    if depth == 0:
        return 1
    if game.is_over(state):
        return 0
    if depth == INTERRUPT_POLL_DEPTH:
        read_clock()
    count = 0
    if game.player(state) == CHANCE:
        for outcome, _ in game.chances(state):
            count += count_sequences(game, game.play(state, outcome), depth - 1)
    elif depth == 1:
        count = game.count_actions(state)
    else:
        for action in game.actions(state):
            count += count_sequences(game, game.play(state, action), depth - 1)
    return count
