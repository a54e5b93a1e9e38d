"""Gives an exception from compiled code the user's file and line.

Every error exit of a user's function stores its location in one global pointer, unless a callee already has.
That covers Numba's and Arena's own `raise` statements, which therefore need no location of their own.
"""

import ast
import ctypes
from pathlib import Path

from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.base import BaseContext

_SYMBOL = "arena_error_location"

_location = ctypes.c_char_p()
binding.add_symbol(_SYMBOL, ctypes.addressof(_location))

_paths_by_file_name: dict[str, str] = {}


def register_source_file(path: str) -> str:
    """Return the file name of `path`. Compiled code holds only that, so a moved file is not recompiled."""
    file_name = Path(path).name
    _paths_by_file_name[file_name] = path
    return file_name


def emit_location(context: BaseContext, builder: ir.IRBuilder, path: str, line: int, name: str) -> ir.Value:
    """Emit a constant pointer that identifies `line` of the function `name`."""
    return context.insert_const_string(builder.module, f"{Path(path).name}/{line}/{name}")


def emit_location_store(builder: ir.IRBuilder, location: ir.Value) -> None:
    """Emit the code that records `location`, unless one is already recorded."""
    variable = builder.module.globals.get(_SYMBOL) or ir.GlobalVariable(
        builder.module, cgutils.voidptr_t, _SYMBOL
    )
    recorded = builder.load(variable)
    builder.store(builder.select(cgutils.is_null(builder, recorded), location, recorded), variable)


def add_error_location(error: BaseException) -> None:
    """Clear the recorded location, if there is one, and add it to the traceback of `error`."""
    location, _location.value = _location.value, None
    if location is None:
        return
    file_name, line_text, name = location.decode().split("/")
    path, line = _paths_by_file_name.get(file_name, file_name), int(line_text)
    if type(error) in (IndexError, OverflowError, ZeroDivisionError) and len(error.args) == 1:
        error.args = (f"{error.args[0]} ({file_name}, line {line})",)
    # Only executed code can create a frame. Negative columns suppress the traceback's carets.
    tree = ast.parse("raise error")
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt | ast.expr):
            node.lineno = node.end_lineno = line
            node.col_offset = node.end_col_offset = -1
    try:
        exec(compile(tree, path, "exec").replace(co_name=name), {"error": error.with_traceback(None)})
    except BaseException:
        error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
