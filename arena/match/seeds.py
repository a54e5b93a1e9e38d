"""The random streams of one game. Stored runs depend on these derivations, so they never change."""

from typing import Protocol

from ..core.rng import derive_seed, get_random_bits

CHANCE_STREAM, OPENING_STREAM, VARIANT_STREAM, FIRST_AGENT_STREAM = range(4)
"""The games of a pair share all but the agents' stream, of which each rotation has its own."""
USER_SEED_LIMIT = 2**31
"""Every library accepts a seed from 0 to one less than this."""


class SeedScheme(Protocol):
    """Derives the seeds that users' code receives from a game's seed."""

    def derive_variant_seed(self, game_seed: int) -> int: ...

    def derive_agent_seed(self, game_seed: int, rotation: int, seat: int) -> int:
        """The seed of one seat's global random generators in one game."""

    def derive_move_stream(self, game_seed: int, rotation: int, seat: int) -> int | None:
        """The stream of one seat's move seeds, or None if it gets those of `PairedSeeds`."""

    @property
    def separates_chance(self) -> bool:
        """Whether the games of a pair have different chance events when an agent keeps its state."""


class OneWaySeeds:
    """A `SeedScheme` that hashes, since the output of `get_random_bits` can be inverted to its seed."""

    separates_chance = True

    def derive_variant_seed(self, game_seed: int) -> int:
        return derive_seed(game_seed, "variant") % USER_SEED_LIMIT

    def derive_agent_seed(self, game_seed: int, rotation: int, seat: int) -> int:
        return derive_seed(game_seed, "agent", rotation, seat) % USER_SEED_LIMIT

    def derive_move_stream(self, game_seed: int, rotation: int, seat: int) -> int:
        return derive_seed(game_seed, "moves", rotation, seat)


class PairedSeeds:
    """A `SeedSource`. With `shares_chance`, every rotation of a game seed has the same chance events."""

    def __init__(self, shares_chance: bool) -> None:
        self.shares_chance = shares_chance
        self.start_game(0, 0)

    def start_game(self, game_seed: int, rotation: int) -> None:
        # No other stream has a negative index.
        chance_index = CHANCE_STREAM if self.shares_chance or rotation == 0 else -1 - rotation
        self.chance_stream = get_random_bits(game_seed, chance_index)
        self.move_stream = get_random_bits(game_seed, FIRST_AGENT_STREAM + rotation)
        self.chance_count = 0
        self.move_count = 0

    def take_chance_seed(self) -> int:
        self.chance_count += 1
        return get_random_bits(self.chance_stream, self.chance_count - 1)

    def take_move_seed(self) -> int:
        self.move_count += 1
        return self.move_stream + self.move_count - 1
