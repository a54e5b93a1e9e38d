"""Finds the relative paths that a source file may open. No code is executed."""

import ast
import re
from collections.abc import Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from itertools import groupby
from typing import NamedTuple

from .importer import RESERVED_MODULE_NAMES, list_imports, parse_source

MAX_PATH_LENGTH = 255
_WILDCARD = "*"
_JOIN_FUNCTIONS = {"join", "joinpath", "Path", "PurePath"}
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[\d.]*[dfis]")
_LITERAL_PART = re.compile(r"\w\w|[./]\w|\w/")
"""Enough text to tell a file's pattern from a message such as ``f"{seconds}s"``."""
_QUOTED_NAME = re.compile(r"""(?<=["'`])[\w./ -]{1,255}(?=["'`])""")
_SCRIPT_SUFFIXES = (".js", ".cjs", ".mjs", ".json")


class Reference(NamedTuple):
    pattern: str
    """A relative path or a glob pattern."""
    may_be_directory: bool = False


def find_text_references(source: bytes) -> set[Reference]:
    """The quoted names in a source file of any language, as in ``require("./helper")``."""
    names = set(_QUOTED_NAME.findall(source.decode(errors="replace")))
    return {Reference(name, name.startswith("./")) for name in names} | {
        Reference(name + suffix) for name in names if name.startswith(".") for suffix in _SCRIPT_SUFFIXES
    }


def find_python_references(source: bytes) -> set[Reference]:
    """The paths in the string literals of a Python file, and the files of the modules that it imports."""
    scanner = _LiteralScanner(parse_source(source))
    references = {each for name in list_imports(source, "") for each in _list_module_files(name)}
    return references | {
        reference
        for reference in scanner.list_references()
        if len(reference.pattern) <= MAX_PATH_LENGTH
        and reference.pattern.isprintable()
        and (_WILDCARD not in reference.pattern or _LITERAL_PART.search(reference.pattern))
    }


class _LiteralScanner:
    """Converts string expressions to patterns, with a wildcard for each part that is computed."""

    def __init__(self, tree: ast.Module | None) -> None:
        self._nodes = list(ast.walk(tree)) if tree else []
        self._consumed: set[ast.AST] = set()
        self._constants = {
            target.id: node.value.value
            for node in self._nodes
            if isinstance(node, ast.Assign | ast.AnnAssign)
            and isinstance(node.value, ast.Constant)
            and isinstance(node.value.value, str)
            for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
            if isinstance(target, ast.Name)
        }

    def list_references(self) -> Iterator[Reference]:
        for node in self._nodes:  # A node precedes its children, which it may consume.
            if node in self._consumed:
                continue
            if _get_path_operands(node):
                for is_computed, components in groupby(self._list_components(node), _WILDCARD.__eq__):
                    if not is_computed:
                        yield from _parse_text("/".join(components), may_be_directory=True)
            elif isinstance(node, ast.Call):
                for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
                    yield from _parse_argument(self._get_text(argument), _get_function_name(node))
            elif isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp):
                yield from _parse_text(self._get_text(node), may_be_directory=False)

    def _list_components(self, node: ast.AST) -> list[str]:
        if not (operands := _get_path_operands(node)):
            return [self._get_text(node)]
        self._consumed.add(node)
        return [component for operand in operands for component in self._list_components(operand)]

    def _get_text(self, node: ast.AST) -> str:
        match node:
            case ast.Constant(value=str(text)):
                text = _PLACEHOLDER.sub(_WILDCARD, text)
            case ast.JoinedStr(values=parts):
                text = "".join(map(self._get_text, parts))
            case ast.BinOp(left, ast.Add(), right):
                text = self._get_text(left) + self._get_text(right)
            case ast.FormattedValue(value):
                text = self._get_text(value)
            case ast.Name(name):
                return self._constants.get(name, _WILDCARD)
            case _:
                return _WILDCARD
        self._consumed.add(node)
        return text


def _get_function_name(call: ast.Call) -> str:
    match call.func:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return ""


def _get_path_operands(node: ast.AST) -> list[ast.expr]:
    """The operands of ``/``, or the arguments of a function that joins paths."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        return [node.left, node.right]
    return node.args if isinstance(node, ast.Call) and _get_function_name(node) in _JOIN_FUNCTIONS else []


def _parse_argument(text: str, function_name: str) -> list[Reference]:
    if function_name in ("import_module", "__import__"):
        names = text.strip(".").split(".")
        return [each for end in range(len(names)) for each in _list_module_files(".".join(names[: end + 1]))]
    return _parse_text(f"**/{text}" if function_name == "rglob" else text, may_be_directory=True)


def _parse_text(text: str, may_be_directory: bool) -> list[Reference]:
    """`text` as a path, without a computed directory in front, and as a spec whose options name files."""
    spec_parts = re.split("[:,=]", text) if ":" in text else []
    references = [Reference(text.removeprefix(f"{_WILDCARD}/"), may_be_directory)]
    return references + [Reference(part.strip()) for part in spec_parts]


def _list_module_files(name: str) -> list[Reference]:
    if name.partition(".")[0] in RESERVED_MODULE_NAMES:
        return []
    suffixes = (".py", "/__init__.py", *EXTENSION_SUFFIXES)
    return [Reference(name.replace(".", "/") + suffix) for suffix in suffixes]
