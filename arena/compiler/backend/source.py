"""Finds the syntax tree of a function."""

import ast
import copy
import linecache
import warnings
from functools import lru_cache
from types import CodeType, FunctionType

from ...utils.introspection import iterate_code_objects, list_code_names

_generated_definitions: dict[CodeType, ast.FunctionDef] = {}


def register_definition(code: CodeType, definition: ast.FunctionDef) -> None:
    """Record the syntax tree of generated `code`, which is in no file."""
    _generated_definitions[code] = definition


def compile_definition(definition: ast.FunctionDef, filename: str) -> CodeType:
    """Return the code of a function that captures no variable."""
    module = ast.fix_missing_locations(ast.Module([definition], []))
    codes = iterate_code_objects(compile(module, filename, "exec", dont_inherit=True))
    return next(code for code in codes if code.co_name == definition.name)


def has_mangled_name(code: CodeType) -> bool:
    """Whether `code` uses a private name of its class, which recompiling it alone would not mangle."""
    return any(name.startswith("_") and "__" in name.strip("_") for name in list_code_names(code))


def parse_function(function: FunctionType) -> ast.FunctionDef | None:
    """Return the definition of `function`, or None if its source is missing or has changed since."""
    code = function.__code__
    if code in _generated_definitions:
        return copy.deepcopy(_generated_definitions[code])
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    definitions, code_objects = _parse_source(text)
    definition = definitions.get((code.co_name, code.co_firstlineno))
    return copy.deepcopy(definition) if code in code_objects else None


@lru_cache(maxsize=64)
def _parse_source(text: str) -> tuple[dict[tuple[str, int], ast.FunctionDef], list[CodeType]]:
    """Return the functions of a file by name and first line, and the code objects that it compiles to."""
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text)
            # A notebook compiles each statement separately, which can give other bytecode.
            modules = [tree, *(ast.Module([statement], []) for statement in tree.body)]
            roots = [compile(module, "", "exec", dont_inherit=True) for module in modules]
        except SyntaxError, ValueError:
            return {}, []
    definitions = {
        (node.name, min([node.lineno, *(each.lineno for each in node.decorator_list)])): node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
    }
    return definitions, [code for root in roots for code in iterate_code_objects(root)]
