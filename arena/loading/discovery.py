"""Finds the games and agents that a module defines."""

import inspect
from pathlib import Path
from types import ModuleType

from ..core.agent import Agent
from ..core.game import Game
from ..errors import InputError, make_unknown_name_error
from .importer import register_shared_module
from .specs import Spec


def find_definitions(module: ModuleType, kind: str) -> dict[str, object]:
    """The definitions of `kind` (``game`` or ``agent``) in `module`, by name.

    Registered definitions take precedence, then a module-level `act`, then the public leaf classes.
    """
    candidates: dict[str, object] = {
        name: value
        for name, value in vars(module).items()
        if (inspect.isclass(value) or inspect.isfunction(value))
        and value.__module__ == module.__name__
        and _is_game_class(value) == (kind == "game")
    }
    if registered := {name: value for name, value in candidates.items() if "arena_name" in vars(value)}:
        return registered
    if kind == "agent" and callable(act := vars(module).get("act")):
        return {"act": act}
    classes = {
        name: value
        for name, value in candidates.items()
        if isinstance(value, type) and (kind == "game" or is_agent_class(value))
    }
    bases = {base for cls in classes.values() for base in cls.__mro__[1:]}
    return {name: cls for name, cls in classes.items() if cls not in bases and not name.startswith("_")}


def select_definition(module: ModuleType, spec: Spec, kind: str) -> object:
    """The member of `module` that `spec` names or, if it names none, the only definition of `kind`."""
    if kind == "game":
        register_shared_module(module)
    if spec.member and spec.member in vars(module):
        return vars(module)[spec.member]
    definitions = find_definitions(module, kind)
    if spec.member:
        raise make_unknown_name_error(kind, spec.member, definitions)
    if not definitions:
        expected = (
            "a subclass of arena.Game" if kind == "game" else "a function act(turn), or a class with one"
        )
        raise InputError(f"{spec.target} has no {kind}; it needs {expected}")
    if len(definitions) > 1:
        choices = ", ".join(f"{Path(spec.target).name}::{name}" for name in definitions)
        raise InputError(f"{spec.target} has more than one {kind}; choose from {choices}")
    return next(iter(definitions.values()))


def is_agent_class(cls: type) -> bool:
    return issubclass(cls, Agent) or hasattr(cls, "act")


def _is_game_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Game)
