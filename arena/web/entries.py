"""Loads the games and agents that the command line adds to the built-in ones."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import closing

from ..isolation.pool import AgentProcessPool
from ..loading.descriptor import Descriptor
from ..tournament.config import TournamentConfig
from ..tournament.entries import load_games
from ..tournament.manifest import create_manifest
from ..tournament.naming import assign_unique_names
from ..tournament.registration import EntrantLoader
from .allow_list import AGENT_ALLOW_LIST, GAME_ALLOW_LIST

_logger = logging.getLogger(__name__)


def load_extra_games(specs: Sequence[str], config: TournamentConfig) -> dict[str, Descriptor]:
    """Validate the games in `specs`, and return them by name.

    Raises:
        InputError: A game cannot be created.
    """
    games = load_games(specs, config.in_process) if specs else []
    for game in games:
        game.make_game()
    return _index_by_name(games, GAME_ALLOW_LIST)


def load_extra_agents(specs: Sequence[str], config: TournamentConfig) -> dict[str, Descriptor]:
    """Validate the agents in `specs` as a run does, each in its sandbox, and return them by name.

    Raises:
        InputError: An agent cannot be created.
    """
    if not specs:
        return {}
    # The manifest has no games, because an agent need not be able to play every game on offer.
    manifest = create_manifest(config, is_seed_given=False, games=[], openings=None)
    with closing(AgentProcessPool([], config.isolation_settings)) as pool:
        manifest.agents += EntrantLoader(manifest, pool).load_entrants(specs, progress=False)
    for reason in manifest.left_out.values():
        _logger.warning("Left out %s", reason)
    if protections := manifest.find_unenforced_protections():
        _logger.warning("This system cannot restrict: %s", ", ".join(protections))
    return _index_by_name(manifest.agents, AGENT_ALLOW_LIST)


def _index_by_name(descriptors: list[Descriptor], built_in_names: Iterable[str]) -> dict[str, Descriptor]:
    """A file that is named like a built-in gets its directory as a prefix, so that both stay available."""
    plain_names = {each.name for each in descriptors if each.name == each.target}
    reserved = [Descriptor(name=name, target=name) for name in built_in_names if name not in plain_names]
    assign_unique_names(descriptors, reserved)
    return {each.name: each for each in descriptors}
