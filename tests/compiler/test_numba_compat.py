"""The Numba version check, and the confinement of private API to its package."""

import ast
import runpy
import tomllib
from importlib import import_module
from pathlib import Path

import numba
import pytest

import arena
from arena.compiler import backend
from arena.compiler.backend import numba_compat

UNDOCUMENTED_NAMES = {
    "JITCodeLibrary",
    "callstack",
    "compile_extra",
    "cpu_target",
    "get_call_template",
    "global_compiler_lock",
    "magic_tuple",
    "overloads",
    "populate_array",
    "rtsys",
    "typingctx",
}
NAMED_TUPLE_MEMBERS = {"_asdict", "_field_defaults", "_fields", "_make", "_replace"}
# The members that the backend gives to its own record and mapping types.
BACKEND_MEMBERS = {"_dataclass", "_keys", "_values"}


def find_own_members(module):
    """The members that the classes of `module` define, except those that override a member of Numba's."""
    return {
        name
        for cls in vars(module).values()
        if isinstance(cls, type) and cls.__module__ == module.__name__
        for name in vars(cls)
        if not any(hasattr(base, name) for base in cls.__mro__ if base.__module__.startswith("numba"))
    }


def find_private_names(package, path):
    """The undocumented names in `path`, and the underscore members that it does not define itself."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own_members = {
        node.attr
        for node in attributes
        if isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"
    }
    own_members |= BACKEND_MEMBERS | find_own_members(import_module(f"{package.__name__}.{path.stem}"))
    names = {node.attr for node in attributes}
    for node in nodes:
        if isinstance(node, ast.alias):
            names.update(node.name.split("."))
        elif isinstance(node, ast.ImportFrom):
            names.update((node.module or "").split("."))
        elif isinstance(node, ast.ClassDef):
            names.update(method.name for method in node.body if isinstance(method, ast.FunctionDef))
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("getattr", "setattr"):
            names.update(str(name.value) for name in node.args[1:2] if isinstance(name, ast.Constant))
    private_names = {name for name in names if name.startswith("_") and not name.endswith("__")}
    return (private_names - own_members - NAMED_TUPLE_MEMBERS) | (names & UNDOCUMENTED_NAMES)


def test_only_numba_compat_uses_private_api():
    # An import contract in pyproject.toml keeps Numba and llvmlite out of every other package.
    compat_names, backend_names = (
        {path.name: find_private_names(package, path) for path in Path(package.__file__).parent.glob("*.py")}
        for package in (numba_compat, backend)
    )
    assert set().union(*compat_names.values()) >= {"_rebuild", "_reduce", *UNDOCUMENTED_NAMES}
    assert {filename: names for filename, names in backend_names.items() if names} == {}


def test_patches_leave_the_return_type_of_a_users_own_recursion_unchanged():
    @numba.njit
    def rotate(count):
        return 1.0 if count == 0 else rotate(count - 1) * 1j

    assert [rotate(count) for count in range(4)] == [1, 1j, -1, -1j]


@pytest.mark.parametrize("version", ["0.1.0", "0.680.0", "1.68.0rc1"])
def test_untested_numba_version_is_rejected(monkeypatch, version):
    monkeypatch.setattr(numba, "__version__", version)
    with pytest.raises(arena.InputError, match=rf"(?s)Numba {version} is installed.*pip install"):
        runpy.run_path(numba_compat.__file__, run_name=f"{numba_compat.__name__}.__init__")


def test_requirement_allows_only_the_tested_minor_version(repository):
    dependencies = tomllib.loads((repository / "pyproject.toml").read_text())["project"]["dependencies"]
    (requirement,) = [dependency for dependency in dependencies if dependency.startswith("numba")]
    major, minor = map(int, numba_compat.TESTED_NUMBA_VERSION.split("."))
    assert requirement.startswith(f"numba>={major}.{minor}")
    assert requirement.endswith(f",<{major}.{minor + 1}")
