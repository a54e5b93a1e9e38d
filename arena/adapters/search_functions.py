"""Finds the functions of an agent that ``compiled = True`` compiles. It does not import Numba."""

import dataclasses
import dis
import inspect
import sysconfig
from collections.abc import Iterable, Iterator
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..utils.introspection import get_used_globals, iterate_code_objects, list_code_names
from ..utils.tracebacks import is_own_file

_LIBRARY_DIRECTORY = sysconfig.get_path("stdlib")
_LIBRARY_PACKAGES = ("numba", "numpy", "scipy")


class Binding(NamedTuple):
    """A global variable or class attribute that a function may read."""

    owner: type | dict[str, object]
    name: str

    def get_value(self) -> object:
        return (vars(self.owner) if isinstance(self.owner, type) else self.owner).get(self.name)

    def set_value(self, value: object) -> None:
        if isinstance(self.owner, type):
            setattr(self.owner, self.name, value)
        else:
            self.owner[self.name] = value


class CallGraph:
    """The user's functions that `root` may call. A method is matched by its name, in any class in scope."""

    def __init__(self, root: FunctionType, player: object) -> None:
        self.root = root
        self.bindings: dict[FunctionType, list[Binding]] = {}
        self._classes = dict.fromkeys(
            cls
            for value in (player, *getattr(player, "__dict__", {}).values())
            for cls in type(value).__mro__
        )
        class_count = 0
        while class_count < len(self._classes):
            class_count, functions = len(self._classes), [root]
            for function in functions:
                self.bindings[function] = list(self._find_bindings(function))
                functions += [each for each in self._list_callees(function) if each not in functions]

    def list_reachable(self, function: FunctionType) -> list[FunctionType]:
        """List the functions that `function` may call, directly or not. It is included if it is recursive."""
        functions = self._list_callees(function)
        for callee in functions:
            functions += [each for each in self._list_callees(callee) if each not in functions]
        return functions

    def list_search_functions(self) -> list[FunctionType]:
        """List the functions that call `play` in a loop or a recursion, or whose `compiled` is true.

        Raises:
            InputError: There is none.
        """
        functions = [each for each in self.list_reachable(self.root) if self._is_search_function(each)]
        if not functions:
            code = self.root.__code__
            raise InputError(
                f"compiled = True, but {code.co_name} ({code.co_filename}, line {code.co_firstlineno}) calls "
                "no function that calls game.play in a loop or a recursion; "
                f"{code.co_name} and functions that create objects run as Python, so move the search out of "
                "them, as in def run_playout(game, state, rng), which returns the final state"
            )
        return functions

    def creates_objects(self, function: FunctionType) -> bool:
        """Whether `function` or a callee creates an object that does not compile, such as a tree node."""
        functions = [function, *self.list_reachable(function)]
        return any(
            _is_object_class(binding.get_value())
            for each in functions
            for binding in self.bindings[each]
            if _is_called(each, binding.name)
        )

    def _is_search_function(self, function: FunctionType) -> bool:
        if function is self.root or function.__name__ == "__init__" or inspect.isgeneratorfunction(function):
            return False
        if "compiled" in vars(function):
            return bool(vars(function)["compiled"])
        if self.creates_objects(function):
            return False
        reachable = self.list_reachable(function)
        if function in reachable:
            return any("play" in list_code_names(each.__code__) for each in reachable)
        operations = {instruction.opname for instruction in iterate_instructions(function.__code__)}
        return "play" in list_code_names(function.__code__) and "JUMP_BACKWARD" in operations

    def _list_callees(self, function: FunctionType) -> list[FunctionType]:
        functions = (get_function(binding.get_value()) for binding in self.bindings[function])
        return list(dict.fromkeys(filter(None, functions)))

    def _find_bindings(self, function: FunctionType) -> Iterator[Binding]:
        names = dict.fromkeys(list_code_names(function.__code__))
        namespaces = [function.__globals__]
        for value in get_used_globals(function).values():
            if isinstance(value, ModuleType) and _is_user_code(value.__name__, vars(value).get("__file__")):
                namespaces.append(vars(value))
            elif isinstance(value, type) and "action_count" not in dir(value):
                self._classes |= dict.fromkeys(value.__mro__)
        yield from (Binding(each, name) for each in namespaces for name in names if name in each)
        for cls in self._classes:
            yield from (Binding(cls, name) for name in names if get_function(vars(cls).get(name)))


def get_function(value: object) -> FunctionType | None:
    """Return the user's function that `value` is or, as a static method or a property, wraps."""
    if isinstance(value, staticmethod | property):
        value = value.__func__ if isinstance(value, staticmethod) else value.fget
    if isinstance(value, FunctionType) and _is_user_code(value.__module__, value.__code__.co_filename):
        return value
    return None


def _is_object_class(value: object) -> bool:
    if not isinstance(value, type) or issubclass(value, tuple | BaseException):
        return False
    if dataclasses.is_dataclass(value):
        return not inspect.getattr_static(value, "__dataclass_params__").frozen
    return get_function(inspect.getattr_static(value, "__init__")) is not None


def _is_called(function: FunctionType, name: str) -> bool:
    """The low bit of the argument of these instructions marks the load of a callee."""
    return any(
        each.opname in ("LOAD_GLOBAL", "LOAD_ATTR") and each.argval == name and (each.arg or 0) & 1
        for each in iterate_instructions(function.__code__)
    )


def _is_user_code(module_name: str, filename: str | None) -> bool:
    if filename is None or is_own_file(filename) or str(module_name).partition(".")[0] in _LIBRARY_PACKAGES:
        return False
    return not filename.startswith(_LIBRARY_DIRECTORY) or "site-packages" in filename


def iterate_instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of `code`, and then those of its nested functions."""
    for each in iterate_code_objects(code):
        yield from dis.get_instructions(each)


def only_iterates_actions(functions: Iterable[FunctionType]) -> bool:
    """Whether each result of ``actions(...)`` is the iterable of a ``for``, which then needs no list."""
    for function in functions:
        is_in_call = False
        for instruction, following in pairwise(iterate_instructions(function.__code__)):
            if instruction.opname == "LOAD_ATTR" and instruction.argval == "actions":
                is_in_call = True
            elif is_in_call and instruction.opname in ("CALL", "CALL_KW"):
                if following.opname != "GET_ITER":
                    return False
                is_in_call = False
        if is_in_call:
            return False
    return True


def reject_global_generators(function: FunctionType) -> None:
    """Raise `InputError` if `function` uses `numpy.random`, which Numba seeds separately."""
    used_globals = get_used_globals(function)
    for instruction, following in pairwise(iterate_instructions(function.__code__)):
        value = used_globals.get(instruction.argval) if instruction.opname == "LOAD_GLOBAL" else None
        is_method = isinstance(getattr(value, "__self__", None), np.random.RandomState)
        if is_method or value is np.random or (value is np and following.argval == "random"):
            raise InputError(
                f"{function.__code__.co_filename}, line {instruction.line_number}: compiled code cannot use "
                f"the generator of numpy.random; pass turn.rng to {function.__name__}"
            )
