"""The list of root moves, in the seeded order that breaks ties."""

from arena.core.buffer import Buffer
from arena.core.game import Game
from arena.core.rng import get_random_bits, to_bounded_int

NO_MOVE = -1


def fill_root_moves[State](
    game: Game[State], state: State, moves: Buffer[int], shuffle: bool, seed: int
) -> int:
    """Write the legal actions to ``moves[0]``, permuted by `seed` if `shuffle`, and return their count."""
    move_count = 0
    for action in game.actions(state):
        index = to_bounded_int(get_random_bits(seed, move_count), move_count + 1) if shuffle else move_count
        moves[0, move_count] = moves[0, index]
        moves[0, index] = action
        move_count += 1
    return move_count
