"""Runs the search of an agent that sets ``compiled = True`` as machine code, and the rest as Python."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from types import CodeType, FunctionType
from typing import NamedTuple

import numpy as np

from ..compiler.backend.lifting import lift_nested_searches
from ..compiler.backend.linking import LinkedFunction, link_function
from ..compiler.backend.object_layout import ObjectStruct
from ..compiler.backend.outlining import PLAYOUT_PREFIX, outline_playouts, reads_state_from_object
from ..compiler.backend.search_entry import Reference, compile_search
from ..compiler.snapshot import take_kernel_snapshot
from ..core.game import Game
from ..errors import CompileError, InputError
from ..utils.introspection import get_signature, list_code_names
from ..utils.stopwatch import stopwatch
from .search_arguments import ArgumentConverter
from .search_functions import (
    Binding,
    CallGraph,
    get_function,
    only_iterates_actions,
    reject_global_generators,
)


class AllCompiled(BaseException):
    """Ends a move whose only purpose was to compile the search."""


class _Constant(NamedTuple):
    """A global variable, with the value that the kernels hold."""

    binding: Binding
    value: object
    contents: bytes | None


class _CodeVersions(NamedTuple):
    """The code of a function that runs as Python, before and after its searches were moved out of it."""

    original: CodeType
    rewritten: CodeType


class CompiledSearch:
    """The search functions that `root`, the ``act`` of `player`, calls, with their kernels for `game`."""

    def __init__(self, root: FunctionType, player: object, game: Game[object]) -> None:
        self.game, self.stops_when_compiled = game, False
        self.snapshot = take_kernel_snapshot(game)
        self._codes: dict[FunctionType, _CodeVersions] = {}
        self._graph = graph = self._extract_searches(root, player)
        self._reachable = {each: [each, *graph.list_reachable(each)] for each in self._search_functions}
        self._uncompiled = set(self._reachable)
        self._functions = list(dict.fromkeys(each for group in self._reachable.values() for each in group))
        self._signatures = {each: get_signature(each) for each in self._reachable}
        self._replacements = [
            (binding, original, self._create_interceptor(original, function))
            for bindings in graph.bindings.values()
            for binding in bindings
            if (function := get_function(original := binding.get_value())) in self._reachable
            and not isinstance(original, property)
        ]
        for function in self._functions:
            reject_global_generators(function)
        self._reset_kernels()

    def _extract_searches(self, root: FunctionType, player: object) -> CallGraph:
        """Give nested searches and playout loops functions of their own, and return the new call graph."""
        graph = CallGraph(root, player)
        tree_functions = [
            each
            for each in graph.list_reachable(root)
            if "compiled" not in vars(each)
            and (
                graph.creates_objects(each) or (graph.creates_objects(root) and reads_state_from_object(each))
            )
        ]
        for function in [root, *tree_functions]:
            original = function.__code__
            code = lift_nested_searches(root) if function is root else original
            self._codes[function] = _CodeVersions(
                original, outline_playouts(function) if code is original else code
            )
        self._set_codes(is_rewritten=True)
        try:
            graph = CallGraph(root, player)
            self._search_functions = graph.list_search_functions()
        finally:
            self._set_codes(is_rewritten=False)
        return graph

    def _set_codes(self, is_rewritten: bool) -> None:
        for function, (original, rewritten) in self._codes.items():
            if rewritten is not original:
                function.__code__ = rewritten if is_rewritten else original

    @contextmanager
    def intercept_calls(self) -> Iterator[None]:
        """Replace each search function with its kernel, for one move."""
        self._set_bindings(is_intercepted=True)
        try:
            yield
        finally:
            self._set_bindings(is_intercepted=False)
            self._converter.release_objects()

    def _set_bindings(self, is_intercepted: bool) -> None:
        self._set_codes(is_rewritten=is_intercepted)
        for binding, original, interceptor in self._replacements:
            binding.set_value(interceptor if is_intercepted else original)

    @contextmanager
    def _restore_functions(self) -> Iterator[None]:
        """The compiler has to see the original functions."""
        self._set_bindings(is_intercepted=False)
        try:
            with stopwatch.paused():
                yield
        except InputError as error:
            raise CompileError(str(error)) from None
        finally:
            self._set_bindings(is_intercepted=True)

    def _reset_kernels(self) -> None:
        bindings = [binding for function in self._functions for binding in self._graph.bindings[function]]
        self._constants = [
            _Constant(binding, value, _serialize_if_mutable(value))
            for binding in bindings
            if not get_function(value := binding.get_value())
        ]
        self._kernels: dict[object, Callable[..., object]] = {}
        names = {name for function in self._functions for name in list_code_names(function.__code__)}
        self._converter = ArgumentConverter(
            self.game, names, only_iterates_actions(self._functions), self._restore_functions
        )

    def _create_interceptor(self, original: object, function: FunctionType) -> object:
        signature = self._signatures[function]
        parameter_count = len(signature.parameters)

        @wraps(function)
        def call_kernel(*args: object, **keywords: object) -> object:
            if keywords or len(args) != parameter_count:
                bound = signature.bind(*args, **keywords)
                bound.apply_defaults()
                args = bound.args
            return self._call_kernel(function, args)

        return staticmethod(call_kernel) if isinstance(original, staticmethod) else call_kernel

    def _call_kernel(self, function: FunctionType, args: tuple[object, ...]) -> object:
        for binding, value, contents in self._constants:
            if binding.get_value() is not value or (contents and contents != _serialize_if_mutable(value)):
                with self._restore_functions():
                    self._reset_kernels()
                break
        converted = self._converter.convert_arguments(args)
        key = (function, *map(self._converter.describe_argument, converted))
        if key not in self._kernels:
            with self._restore_functions():
                self._kernels[key] = self._compile_kernel(function, converted)
            self._uncompiled.difference_update(self._reachable[function])
            if self.stops_when_compiled and not self._uncompiled:
                raise AllCompiled
            converted = self._converter.convert_arguments(args)  # The pause has moved the deadline.
        try:
            return self._kernels[key](*map(_encode_argument, converted))
        except Exception as error:
            raise self._translate_exception(error) from None
        finally:
            self._converter.copy_back()

    def _compile_kernel(self, function: FunctionType, args: list[object]) -> Callable[..., object]:
        references: dict[int, Reference] = {
            index: each
            for index, each in enumerate(args)
            if each is None or isinstance(each, ObjectStruct | LinkedFunction)
        }
        code = function.__code__
        try:
            for index, name in enumerate(self._signatures[function].parameters):
                if index not in references and (problem := self._converter.find_type_problem(args[index])):
                    raise InputError(
                        f"{code.co_name} ({code.co_filename}, line {code.co_firstlineno}) does not compile: "
                        f"its argument {name} is {problem}"
                    )
            example_args = list(map(_encode_argument, args))
            return compile_search(link_function(function), example_args, references, self.game)
        except InputError as error:
            notes = [note for name, note in self._converter.omitted_attributes.items() if name in str(error)]
            hint = f"To run only this search as Python, set {function.__qualname__}.compiled = False"
            if function.__name__.startswith(PLAYOUT_PREFIX):
                hint = "To run this playout as Python, remove compiled = True"
            raise InputError("\n".join([str(error), *notes, hint])) from None

    def _translate_exception(self, error: Exception) -> Exception:
        """A cached kernel may raise a copy of the agent's exception class, which ``except`` would miss."""
        for _, value, _ in self._constants:
            if not (isinstance(value, type) and issubclass(value, Exception)):
                continue
            if value.__name__ == type(error).__name__ and not isinstance(error, value):
                return value(*error.args)
        return error


def _encode_argument(value: object) -> object:
    if isinstance(value, ObjectStruct):
        return value.address
    return 0 if value is None or type(value) is LinkedFunction else value


def _serialize_if_mutable(value: object) -> bytes | None:
    if isinstance(value, list | dict | set):
        return repr(value).encode()
    return value.tobytes() if isinstance(value, np.ndarray) else None
