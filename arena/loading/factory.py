"""Creates games and agents from specs, files, classes, functions and objects."""

import weakref
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..adapters.policy import Policy, is_policy
from ..adapters.user_agent import UserAgent
from ..core.agent import Agent
from ..core.game import Game
from ..errors import InputError, prefix_errors
from ..utils.tracebacks import wrap_user_errors
from .discovery import is_agent_class, select_definition
from .importer import UserPackage
from .options import call_with_options
from .programs import is_program, make_program_error
from .registry import AGENTS, GAMES, Registry
from .specs import Spec, parse_spec

MAX_ACTION_COUNT = 100_000


class _Origin(NamedTuple):
    spec: str
    attributes: dict[str, object]
    """The instance's public attributes when it was created."""


_origins_by_id: dict[int, _Origin] = {}
"""The origin of each live instance that was created from a spec. Copies and pickles have no entry.

The key is the `id`, because a user's class may be unhashable or compare by value. An entry keeps its
instance alive only if a public attribute refers back to the instance.
"""


def make_game(game: object, /, **options: Any) -> Game[Any]:
    """Create a game.

    Args:
        game: A spec such as ``"nim:heap=11"`` or ``"my_game.py"``, a path, or a `Game` subclass or instance.
        **options: Constructor arguments, as values or strings. They override the options in the spec.

    Returns:
        A new game, or `game` itself if it is already an instance.

    Raises:
        InputError: The spec or an option is invalid, or the game cannot be imported or instantiated.
    """
    with prefix_errors(game):
        instance = instantiate_game(*_resolve_source(game, options, GAMES))
    _record_origin(instance, game, options)
    return instance


def make_agent(agent: object, /, **options: Any) -> Agent:
    """Create an agent.

    Args:
        agent: A spec such as ``"alphabeta:depth=6"`` or ``"bot.py"``, a path, a function ``act(turn)``,
            a class or object with such a method, an `Agent` subclass or instance, or a trained policy.
        **options: Constructor arguments, as values or strings. They override the options in the spec.

    Returns:
        An `Agent`. User code is wrapped in an adapter that counts its nodes and validates its results.

    Raises:
        InputError: The spec or an option is invalid, the agent cannot be imported or instantiated, or
            it is a program.
    """
    with prefix_errors(agent):
        instance = instantiate_agent(*_resolve_source(agent, options, AGENTS))
    _record_origin(instance, agent, options)
    return instance


def create_agent_loader(source: str | Path) -> Callable[[], Agent]:
    """A function that creates the agent of a spec. A file is read once, and executed for each agent."""
    spec = parse_spec(str(source))
    if not spec.is_file:
        return partial(make_agent, source)
    with prefix_errors(source):
        return partial(_load_file_agent, UserPackage(spec.target), spec, source)


def _load_file_agent(package: UserPackage, spec: Spec, source: str | Path) -> Agent:
    with prefix_errors(source):
        return instantiate_agent(select_definition(package.load(), spec, AGENTS.kind), spec.parse_options())


def instantiate_game(source: object, options: Mapping[str, object]) -> Game[object]:
    """Call `source` with `options`, unless it is already an instance, and validate the game."""
    if callable(source):
        with wrap_user_errors(f"{getattr(source, '__name__', source)} cannot be instantiated"):
            game = call_with_options(source, options)
        if isinstance(game, Game):
            object.__setattr__(game, "_given_options", dict(options))  # The game may be a frozen dataclass.
    else:
        _reject_options(options)
        game = source
    if not isinstance(game, Game):
        raise InputError(f"{source!r} is not a game; a game is a subclass of arena.Game")
    if game.ranked_by not in ("outcome", "score"):
        raise InputError(f"ranked_by must be 'outcome' or 'score', not {game.ranked_by!r}")
    action_count = getattr(game, "action_count", None)
    if not isinstance(action_count, int) or not 0 < action_count <= MAX_ACTION_COUNT:
        raise InputError(
            f"{type(game).__name__} needs an action_count from 1 to {MAX_ACTION_COUNT:,}, "
            f"not {action_count!r}"
        )
    return game


def instantiate_agent(source: object, options: Mapping[str, object]) -> Agent:
    """Create an agent from `source`, wrapped in a `UserAgent` unless it is trusted."""
    if isinstance(source, type) and is_agent_class(source):
        agent_class = source
        with wrap_user_errors(f"{agent_class.__name__} cannot be instantiated"):
            if issubclass(agent_class, Agent) and agent_class.trusted:
                return call_with_options(agent_class, options)
            return UserAgent(lambda: call_with_options(agent_class, options))
    _reject_options(options)
    source = Policy(source) if not isinstance(source, Agent) and is_policy(source) else source
    if isinstance(source, UserAgent) or (isinstance(source, Agent) and source.trusted):
        return source
    if isinstance(source, type) or not (
        callable(source) or hasattr(source, "act") or isinstance(source, Agent)
    ):
        raise InputError(
            f"{source!r} is not an agent; an agent is a function act(turn), or has such a method"
        )
    return UserAgent(lambda: source)


def get_original_spec(instance: object) -> str | None:
    """The spec that created `instance`; None if there was none or a public attribute has changed since."""
    origin = _origins_by_id.get(id(instance))
    if origin is None:
        return None
    attributes = _get_public_attributes(instance)
    is_unchanged = attributes.keys() == origin.attributes.keys() and all(
        value is origin.attributes[name] for name, value in attributes.items()
    )
    return origin.spec if is_unchanged else None


def _resolve_source(
    source: object, options: dict[str, object], registry: Registry
) -> tuple[object, Mapping[str, object]]:
    """Replace a spec by the definition that it names, and merge its options with `options`."""
    if not isinstance(source, str | Path):
        return source, options
    spec = parse_spec(str(source))
    if registry is AGENTS and is_program(spec):
        raise make_program_error(str(source))
    definition = (
        select_definition(UserPackage(spec.target).load(), spec, registry.kind)
        if spec.is_file
        else registry.load_definition(spec.target)
    )
    return definition, spec.parse_options() | options


def _record_origin(instance: object, source: object, options: Mapping[str, object]) -> None:
    """Record the spec, if any, so that a run can name `instance` and recreate it in other processes."""
    if not isinstance(source, str | Path):
        return
    if not all(isinstance(value, int | float | str | Path) for value in options.values()):
        return
    spec = str(source)
    if options:
        separator = "," if parse_spec(spec).options else ":"
        spec += separator + ",".join(f"{name}={value}" for name, value in options.items())
    _origins_by_id[id(instance)] = _Origin(spec, _get_public_attributes(instance))
    weakref.finalize(instance, _origins_by_id.pop, id(instance), None)


def _get_public_attributes(instance: object) -> dict[str, object]:
    attributes = {name: value for name, value in vars(instance).items() if not name.startswith("_")}
    if isinstance(instance, UserAgent):
        del attributes["player"]  # Every restart replaces it.
    return attributes


def _reject_options(options: Mapping[str, object]) -> None:
    if options:
        raise InputError(f"only a class takes options, so {next(iter(options))!r} cannot be set")
