"""Solves the two hardest positions of the 8-puzzle, each 31 moves from the goal, with little memory.

Run it with ``python examples/eight_puzzle.py``.
"""

from collections.abc import Iterator

from arena.paths import find_path

BLANK = "_"
GOAL = "12345678_"
HARDEST_POSITIONS = ("8672543_1", "64785_321")
DISTANCES = [[abs(a // 3 - b // 3) + abs(a % 3 - b % 3) for b in range(9)] for a in range(9)]
"""The Manhattan distance between two squares, which are numbered row by row."""


def iterate_neighbours(position: str) -> Iterator[tuple[str, float]]:
    """Yield each position after one slide, with its cost."""
    for tile, distance in zip(position, DISTANCES[position.index(BLANK)], strict=True):
        if distance == 1:
            yield position.translate(str.maketrans(tile + BLANK, BLANK + tile)), 1


def estimate_moves(position: str, goal: str) -> float:
    """Sum each tile's distance from its square in `goal`."""
    return sum(DISTANCES[square][goal.index(tile)] for square, tile in enumerate(position) if tile != BLANK)


def main() -> None:
    """Print the moves, expansions and peak memory of each method."""
    for start in HARDEST_POSITIONS:
        print(start[:3], start[3:6], start[6:], sep="\n")
        for method, max_nodes in (("astar", None), ("idastar", 100), ("smastar", 1000)):
            route = find_path(
                iterate_neighbours, start, GOAL, method, heuristic=estimate_moves, max_nodes=max_nodes
            )
            print(f"{method}: {route.cost:g} moves, {route.nodes:,} expanded, {route.peak_nodes:,} stored")


if __name__ == "__main__":
    main()
