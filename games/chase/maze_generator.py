"""Seeded mazes, always connected and with no dead ends."""

import random

from arena.errors import InputError, check_range

from .maze import MAX_GHOSTS

type Room = tuple[int, int]


def generate_layout(width: int, height: int, ghost_count: int, seed: int) -> str:
    """Return the text of a random maze whose rooms are at odd coordinates.

    A depth-first spanning tree connects the rooms, and each dead end then gets a second passage.
    """
    for name, length in (("width", width), ("height", height)):
        check_range(name, length, 7, 91)
        if length % 2 == 0:
            raise InputError(f"a generated maze's {name} must be odd, not {length}")
    check_range("ghosts", ghost_count, 0, min(MAX_GHOSTS, (width // 2) * (height // 2) // 2))
    rng = random.Random(seed % 2**64)
    rooms = [(x, y) for y in range(1, height, 2) for x in range(1, width, 2)]
    symbols: dict[Room, str] = {}

    def get_neighbours(room: Room) -> list[Room]:
        steps = ((room[0] + dx, room[1] + dy) for dx, dy in ((2, 0), (0, 2), (-2, 0), (0, -2)))
        return [(x, y) for x, y in steps if 0 < x < width and 0 < y < height]

    def get_passage(room: Room, other: Room) -> Room:
        return (room[0] + other[0]) // 2, (room[1] + other[1]) // 2

    stack = [runner := rng.choice(rooms)]
    while stack:
        symbols[stack[-1]] = "."
        if unvisited := [room for room in get_neighbours(stack[-1]) if room not in symbols]:
            stack.append(rng.choice(unvisited))
            symbols[get_passage(*stack[-2:])] = "."
        else:
            stack.pop()
    for room in rooms:
        passages = [get_passage(room, other) for other in get_neighbours(room)]
        closed_passages = [passage for passage in passages if passage not in symbols]
        if len(passages) - len(closed_passages) == 1:
            symbols[rng.choice(closed_passages)] = "."

    _, *other_rooms = sorted(rooms, key=lambda room: abs(room[0] - runner[0]) + abs(room[1] - runner[1]))
    near_count = len(other_rooms) - ghost_count
    near_rooms, far_rooms = other_rooms[:near_count], other_rooms[near_count:]
    symbols |= dict.fromkeys(rng.sample(near_rooms, 2), "o") | dict.fromkeys(far_rooms, "G") | {runner: "P"}
    return "\n".join("".join(symbols.get((x, y), "%") for x in range(width)) for y in range(height))
