"""Converts the arguments of an agent's compiled function to structs, and copies assigned numbers back."""

import inspect
import reprlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from time import perf_counter
from types import FunctionType
from typing import Any

import numpy as np

from ..compiler.backend.cache_key import get_digest, needs_compilation
from ..compiler.backend.constants import Constant, has_array, infer_constant_type
from ..compiler.backend.generator import Generator
from ..compiler.backend.linking import LinkedFunction, link_function
from ..compiler.backend.object_layout import OPTIONAL_INT, ObjectStruct
from ..compiler.backend.proxy_type import ProxyType
from ..compiler.backend.search_entry import BoxedArgument
from ..compiler.backend.sequence_types import can_hold
from ..compiler.backend.type_inference import infer_type
from ..compiler.backend.value_types import find_state_type
from ..core.game import Game
from ..core.primitives import read_clock, wrap
from .counting_game import NodeCountingGame
from .turn import Turn

_INTERRUPT_CHECK_MASK = 2**20 - 1
_SCALAR_TYPES = frozenset([bool, int, float, np.bool_, np.int64, np.float64])
_CONTAINER_TYPES = frozenset([list, dict, set, frozenset])
_MISSING = object()

_struct_classes: dict[tuple[str, str], type] = {}


class _CountingGame[State]:
    """`NodeCountingGame` in compiled code."""

    def __init__(self, game: Game[State]) -> None:
        self.game, self.node_count = game, 0

    def play(self, state: State, action: int) -> State:
        if not 0 <= wrap(action) < self.game.action_count:
            raise ValueError("the action passed to game.play is not in range(game.action_count)")
        self.node_count += 1
        if self.node_count & _INTERRUPT_CHECK_MASK == 0:
            read_clock()  # Delivers Ctrl-C.
        return self.game.play(state, wrap(action))

    def actions(self, state: State) -> list[int]:
        actions = []
        for action in self.game.actions(state):
            actions.append(wrap(action))
        return actions


class _CompiledTurn:
    """`Turn` in compiled code."""

    def __init__(self, turn: Turn[object]) -> None:
        self.game, self.state, self.player, self.rng = turn.game, turn.state, turn.player, turn.rng
        self.clock, self.deadline = turn.clock, 0.0
        self.actions = turn.actions

    @property
    def time_left(self) -> float:
        return self.deadline - perf_counter()


class _Layout:
    """The struct of one object, and the converted attribute values that it was built from."""

    def __init__(
        self, instance: object, struct_class: type, values: dict[str, object], fields: dict[str, object]
    ) -> None:
        """`fields` holds each of `values`, with its type if that cannot be inferred."""
        self.instance, self.values = instance, values
        holder = struct_class()
        vars(holder).update(fields)
        self.struct = ObjectStruct(holder)
        self.optional_names = {
            name for name, each in fields.items() if getattr(each, "type", None) == OPTIONAL_INT
        }
        self.scalar_names = [
            name
            for name in self.struct.type.fields
            if type(values[name]) in _SCALAR_TYPES or name in self.optional_names
        ]
        self._contents = {name: repr(each) for name, each in values.items() if type(each) in _CONTAINER_TYPES}

    def update(self, values: dict[str, object]) -> bool:
        """Store the numbers among `values`, and return False if the struct cannot represent them all."""
        if values.keys() != self.values.keys():
            return False
        if any(repr(values[name]) != contents for name, contents in self._contents.items()):
            return False
        for name, value in values.items():
            old_value = self.values[name]
            if value is old_value or name in self._contents:
                continue
            if name not in self.scalar_names or (type(value) is int and not -(2**63) <= value < 2**63):
                return False
            if not (
                _is_optional_int(value) if name in self.optional_names else type(value) is type(old_value)
            ):
                return False
            self.struct.write_scalar(name, value)
            self.values[name] = value
        return True

    def copy_back(self) -> None:
        for name in self.scalar_names:
            if (value := self.struct.read_scalar(name)) != self.values[name]:
                self.values[name] = value
                setattr(self.instance, name, value)


class ArgumentConverter:
    """Lays out each object with its attributes that are among `names`, which the compiled code references.

    Classes and functions are hashed inside `restore_functions`, which undoes their interception.
    """

    def __init__(
        self,
        game: Game[object],
        names: set[str],
        only_iterates_actions: bool,
        restore_functions: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._names, self._restore_functions = sorted(names), restore_functions
        self._overridden_names = ("play",) if only_iterates_actions else ("play", "actions")
        self._classes: dict[type, tuple[type, list[str]]] = {}
        self._functions: dict[FunctionType, LinkedFunction] = {}
        self._game_structs: dict[int, tuple[object, ObjectStruct]] = {}
        self._counters: list[tuple[NodeCountingGame[object], ObjectStruct]] = []
        self._substitutes: dict[int, tuple[object, object]] = {}
        self._optional_names: set[str] = set()
        """The attributes that have been None, and so keep a type that can hold it."""
        self._is_state_by_structure: dict[object, bool] = {}
        self._layouts: dict[int, _Layout] = {}
        self._current_layouts: dict[int, _Layout | None] = {}
        self._state_type = self._get_game_struct(game).type.state_type
        self.omitted_attributes: dict[str, str] = {}
        """For each attribute that compiled code cannot use, the reason."""

    def convert_arguments(self, args: tuple[object, ...]) -> list[object]:
        """Replace objects and containers with structs, and functions with their compiled forms."""
        self._current_layouts = {}
        return [each if type(each) in _SCALAR_TYPES else self._convert_argument(each) for each in args]

    def copy_back(self) -> None:
        """Apply what a call assigned to attributes, and add its nodes to the count."""
        for layout in self._current_layouts.values():
            if layout:
                layout.copy_back()
        for proxy, struct in self._counters:
            proxy.add_nodes(int(struct.read_scalar("node_count") or 0))
            struct.write_scalar("node_count", 0)

    def release_objects(self) -> None:
        """Drop the references to the objects of the last move."""
        self._substitutes, self._layouts, self._current_layouts = {}, {}, {}

    def find_type_problem(self, value: object) -> str | None:
        """Describe `value` and the supported alternatives, if compiled code cannot hold it."""
        if isinstance(value, ObjectStruct | FunctionType) or self._is_state(value) or infer_type(value):
            return None
        return f"{reprlib.repr(value)}, not a 64-bit number, state, array or non-empty container of numbers"

    def describe_argument(self, value: object) -> object:
        """Return a hashable value that differs between converted arguments whose compiled types differ."""
        return (
            "state" if type(value) not in _SCALAR_TYPES and self._is_state(value) else _describe_value(value)
        )

    def _is_state(self, value: object) -> bool:
        """Whether `value` has the state type of a game in the plain style."""
        if self._state_type is None or not find_state_type(value, [self._state_type]):
            return False
        if type(value) is not tuple:
            return True
        if (key := _describe_value(value)) not in self._is_state_by_structure:
            value_type = infer_type(value)
            self._is_state_by_structure[key] = value_type is not None and can_hold(
                self._state_type, value_type
            )
        return self._is_state_by_structure[key]

    def _convert_argument(self, value: object) -> object:
        if isinstance(value, FunctionType):
            if value not in self._functions:
                with self._restore_functions():
                    self._functions[value] = link_function(inspect.unwrap(value))
            return self._functions[value]
        constant_type = None
        if type(value) in _CONTAINER_TYPES:
            constant_type = (
                infer_constant_type(value) if value else infer_constant_type([0]) if value == [] else None
            )
        elif type(value) is tuple and self._state_type is not None and not self._is_state(value):
            constant_type = infer_type(value)  # A kernel would take it for a state.
        return (
            self._convert_value(value)
            if constant_type is None
            else BoxedArgument(Constant(value, constant_type))
        )

    def _add_type(self, name: str, value: object) -> object:
        if value is None:
            self._optional_names.add(name)
        if name in self._optional_names and _is_optional_int(value):
            return Constant(value, OPTIONAL_INT)
        if self._is_state(value):
            return value if has_array(self._state_type) else Constant(value, self._state_type)
        constant_type = infer_constant_type(value) if type(value) in _CONTAINER_TYPES else None
        return value if constant_type is None else Constant(value, constant_type)

    def _convert_value(self, value: Any) -> object:
        cls = type(value)
        if cls in _SCALAR_TYPES or isinstance(value, tuple | np.ndarray) or self._is_state(value):
            return value
        if isinstance(value, Game):
            return self._get_game_struct(value)
        if cls is Turn or cls is np.random.Generator:
            if id(value) not in self._substitutes:
                self._substitutes[id(value)] = value, (_CompiledTurn if cls is Turn else Generator)(value)
            _, substitute = self._substitutes[id(value)]
            if isinstance(substitute, _CompiledTurn):
                substitute.deadline = perf_counter() + value.time_left
            return self._get_struct(substitute)
        if needs_compilation(cls) and (cls in self._classes or not infer_type(value)):
            return self._get_struct(value)
        return value

    def _get_game_struct(self, game: Any) -> ObjectStruct:
        if id(game) not in self._game_structs:
            if type(game) is NodeCountingGame:
                struct = ObjectStruct(_CountingGame(game.wrapped_game))
                struct.type = ProxyType(struct.type, "game", self._overridden_names)
                self._counters.append((game, struct))
            else:
                struct = ObjectStruct(game)
            self._game_structs[id(game)] = game, struct
        return self._game_structs[id(game)][1]

    def _get_struct(self, instance: object) -> ObjectStruct | None:
        """Return None if `instance` is reached from its own attributes."""
        key = id(instance)
        if key not in self._current_layouts:
            self._current_layouts[key] = None
            struct_class, names = self._get_struct_class(instance)
            values = {
                name: self._convert_value(value)
                for name in names
                if (value := getattr(instance, name, _MISSING)) is not _MISSING
            }
            layout = self._layouts.get(key)
            if not (layout and layout.update(values)):
                fields = {name: self._add_type(name, value) for name, value in values.items()}
                layout = self._layouts[key] = _Layout(instance, struct_class, values, fields)
                for name in values.keys() - layout.struct.type.fields.keys():
                    if problem := self.find_type_problem(values[name]):
                        self.omitted_attributes[name] = f"The attribute {name} is {problem}"
            self._current_layouts[key] = layout
        layout = self._current_layouts[key]
        return layout.struct if layout else None

    def _get_struct_class(self, instance: object) -> tuple[type, list[str]]:
        """Return a class with the compiled methods of `instance`, and the names of the fields to copy."""
        cls = type(instance)
        if cls not in self._classes:
            names = [name for name in self._names if not name.startswith("__")]
            if cls is Generator or cls is _CompiledTurn:
                names = [name for name in dir(instance) if not name.startswith("__")]
            with self._restore_functions():
                members = {name: inspect.getattr_static(cls, name, None) for name in names}
                methods = {
                    name: _link_member(member)
                    for name, member in members.items()
                    if isinstance(member, FunctionType | staticmethod | property)
                }
                struct_class = type(cls.__name__, (), methods | {"__module__": __name__})
                struct_class = _struct_classes.setdefault(
                    (cls.__name__, get_digest(struct_class)), struct_class
                )
            self._classes[cls] = struct_class, [name for name in names if name not in methods]
        return self._classes[cls]


def _is_optional_int(value: object) -> bool:
    return value is None or type(value) is np.int64 or (type(value) is int and -(2**63) <= value < 2**63)


def _link_member(member: Any) -> Any:
    if isinstance(member, property | staticmethod):
        return type(member)(_link_member(member.fget if isinstance(member, property) else member.__func__))
    return member if inspect.isgeneratorfunction(member) else link_function(member)


def _describe_value(value: object) -> object:
    if (cls := type(value)) in _SCALAR_TYPES:
        return cls
    if isinstance(value, ObjectStruct | LinkedFunction):
        return value.type
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.c_contiguous
    items = value if isinstance(value, tuple) else getattr(value, "__dict__", {}).values()
    item_types = tuple(map(type, items))
    return cls, item_types if _SCALAR_TYPES.issuperset(item_types) else tuple(map(_describe_value, items))
