"""Upgrades the settings of a format 1 run, and keeps the seeds with which it plays.

Its tables need no upgrade: `RunReader` reads a column that a file lacks as null.
"""

import sys
from typing import Any

from ..core.rng import get_random_bits
from ..match.seeds import FIRST_AGENT_STREAM, VARIANT_STREAM
from .scheduling.format import TournamentFormat
from .scheduling.swiss import Swiss

FORMAT_1_FORMATS: dict[str, TournamentFormat] = {"swiss": Swiss(max_optimal_count=sys.maxsize)}
"""A round that was interrupted must get the same pairings again."""


class Format1Seeds:
    """The `SeedScheme` of a run that was started in format 1. An agent can invert these seeds."""

    separates_chance = False

    def derive_variant_seed(self, game_seed: int) -> int:
        return get_random_bits(game_seed, VARIANT_STREAM)

    def derive_agent_seed(self, game_seed: int, rotation: int, seat: int) -> int:
        return get_random_bits(get_random_bits(game_seed, FIRST_AGENT_STREAM + rotation), -2 - seat)

    def derive_move_stream(self, game_seed: int, rotation: int, seat: int) -> None:
        return None


def migrate_settings(document: dict[str, Any]) -> None:
    """Upgrade the decoded JSON of ``settings.json`` to the current format, in place."""
    if document["format_version"] == 1:
        document |= {"format_version": 2, "seed_scheme": "format-1"}
        document["rules"]["sandbox"] = False
        for game in document["games"]:
            game["selective_defaults"] = False
            if game["target"] == "nim":
                game["options"] = ",".join(filter(None, [game["options"].rstrip(", "), "nim_sum_weight=1"]))
        for descriptor in (*document["games"], *document["agents"]):
            descriptor["data_files"] = {}
            descriptor["python_version"] = ".".join(document["versions"]["python"].split(".")[:2])
