"""Converts a Jupyter notebook to Python modules. No code is executed."""

import ast
import re
import textwrap
import warnings
from pathlib import Path, PureWindowsPath

import msgspec

from ..errors import InputError

MAX_IPYTHON_LINES = 200
"""In one cell. Each costs a parse of the cell."""

_CELL_MAGIC = re.compile(r"\s*%%(?P<name>\w+)(?P<arguments>.*)\n?")
_IPYTHON_LINE = re.compile(
    r"""(?P<indent>\s*)
        (?:%time\s+(?P<statement>.*)
        | (?:[\w.,\s]+=\s*)?[%!?].*
        | [\w.]+\?\??\s*
        | (?:pip|conda|cd|ls)\s.*)""",
    re.VERBOSE,
)
_FUTURE_IMPORT = re.compile(r"^from __future__ import [\w, ]+$", re.MULTILINE)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def convert_notebook(path: Path, contents: bytes) -> dict[Path, bytes]:
    """The code cells as a module named after `path`, and beside it each file of a ``%%writefile`` cell."""
    try:
        notebook = msgspec.json.decode(contents.decode("utf-8-sig"), type=_Notebook)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"it is not a Jupyter notebook in format 4 ({error})") from None
    code_cells: list[str] = []
    written_files: dict[Path, str] = {}
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        source = "".join(cell.source).replace("\r\n", "\n")
        magic = _CELL_MAGIC.match(source)
        body = source[magic.end() :] if magic else source
        if not magic or magic["name"] in ("time", "capture"):
            code_cells.append(_remove_ipython_lines(textwrap.dedent(body)))
        elif magic["name"] in ("writefile", "file") and (arguments := magic["arguments"].split()):
            file = path.parent / PureWindowsPath(arguments[-1].strip("'\"")).name
            if file.suffix:
                is_appended = not {"-a", "--append"}.isdisjoint(arguments)
                written_files[file] = written_files.get(file, "") * is_appended + body + "\n"
    code = "\n\n".join(code_cells)
    module = "\n".join([*_FUTURE_IMPORT.findall(code), _FUTURE_IMPORT.sub("", code), ""])
    return {file: text.encode() for file, text in ({path.with_suffix(".py"): module} | written_files).items()}


def _remove_ipython_lines(source: str) -> str:
    """Only a line that the parser rejects is replaced, since ``%`` may also continue an expression."""
    lines = source.split("\n")
    for _ in range(MAX_IPYTHON_LINES):
        index = _find_syntax_error(lines)
        if index is None or not (match := _IPYTHON_LINE.fullmatch(lines[index])):
            break
        end = index + 1
        while end < len(lines) and lines[end - 1].endswith("\\"):
            end += 1
        lines[index:end] = [match["indent"] + (match["statement"] or "pass")]
    return "\n".join(lines)


def _find_syntax_error(lines: list[str]) -> int | None:
    """The index of the line at which the parser fails, if it does."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse("\n".join(lines))
    except SyntaxError as error:
        return min(error.lineno or 1, len(lines)) - 1
    except ValueError, RecursionError, MemoryError:
        pass  # The import reports it.
    return None
