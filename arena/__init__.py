"""Turn-based games, search agents and tournaments, at compiled speed."""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING, Any

# `arena.games` and `arena.agents` may be installed elsewhere than the copy of this package that was found.
__path__ = pkgutil.extend_path(__path__, __name__)

from .adapters.turn import Turn
from .core.agent import Agent, Decision
from .core.display import Tile
from .core.drawing import Circle, Drawing, Line, Polygon, TrailPoint
from .core.game import Game
from .core.rules import CHANCE
from .envs import aec_env, register_environments
from .errors import ArenaError, GameError, InputError, UnsolvedError
from .loading.factory import make_agent, make_game
from .loading.registry import register_agent, register_game
from .utils.import_hooks import call_after_import

if TYPE_CHECKING:
    from .api import load, resume, run
    from .exchange import export_games, import_games
    from .experiments.ladder import run_ladder
    from .experiments.perft import run_perft
    from .experiments.sprt_match import duel
    from .results import Results

__all__ = [
    "CHANCE",
    "Agent",
    "ArenaError",
    "Circle",
    "Decision",
    "Drawing",
    "Game",
    "GameError",
    "InputError",
    "Line",
    "Polygon",
    "Results",
    "Tile",
    "TrailPoint",
    "Turn",
    "UnsolvedError",
    "aec_env",
    "duel",
    "export_games",
    "import_games",
    "load",
    "make_agent",
    "make_game",
    "register_agent",
    "register_game",
    "resume",
    "run",
    "run_ladder",
    "run_perft",
]

# These bring in pandas, which an agent's process and `arena --help` do without.
_LAZY = {
    "duel": "experiments.sprt_match",
    "export_games": "exchange",
    "import_games": "exchange",
    "load": "api",
    "resume": "api",
    "run": "api",
    "Results": "results",
    "run_ladder": "experiments.ladder",
    "run_perft": "experiments.perft",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__


# Importing Gymnasium here would add a third to the start-up of every command and of every agent's process.
call_after_import("gymnasium", register_environments)
