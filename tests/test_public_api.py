"""The public names are in the API reference, and their signatures can be inspected."""

import inspect
import re
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest

PACKAGE_NAMES = [
    "arena",
    "arena.analysis",
    "arena.games.characters",
    "arena.games.chase.characters",
    "arena.learning",
    "arena.paths",
]
REFERENCE_TEXT = (Path(__file__).parents[1] / "docs/api.md").read_text()
SECTIONS = dict(re.findall(r"^## `([\w.]+)`$(.*?)(?=^## |\Z)", REFERENCE_TEXT, re.DOTALL | re.MULTILINE))
USER_DEFINED_NAMES = {"get_action_probabilities", "act", "prepare", "evaluate"}


def find_documented_names(module_name):
    """Return `(name, parameter_list)` for each entry in the first column of a module's tables."""
    first_cells = re.findall(r"^\| (`.*?) \|", SECTIONS[module_name], re.MULTILINE)
    return re.findall(r"`([\w.]+)(\(.*?\))?`", " ".join(first_cells))


def iterate_public_callables():
    for package_name in PACKAGE_NAMES:
        package = import_module(package_name)
        for name in package.__all__:
            value = getattr(package, name)
            # An exception inherits a built-in constructor, which has no signature.
            if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
                continue
            yield pytest.param(value, id=f"{package_name}.{name}")
            if inspect.isclass(value):
                for method_name, method in inspect.getmembers(value, inspect.isroutine):
                    if not method_name.startswith("_") and callable(method):
                        yield pytest.param(method, id=f"{package_name}.{name}.{method_name}")


@pytest.mark.parametrize("package_name", PACKAGE_NAMES)
def test_reference_lists_every_export(package_name):
    documented_names = {name for name, _ in find_documented_names(package_name)}
    assert set(import_module(package_name).__all__) <= documented_names


@pytest.mark.parametrize("module_name", SECTIONS)
def test_reference_parameter_names_match_the_code(module_name):
    for name, parameter_list in find_documented_names(module_name):
        if parameter_list and name not in USER_DEFINED_NAMES:
            parameters = inspect.signature(attrgetter(name)(import_module(module_name))).parameters
            expected = [parameter for parameter in parameters if parameter != "self"]
            assert re.findall(r"(?:^\(|, )\*{0,2}([a-z_]\w*)", parameter_list) == expected, name


@pytest.mark.parametrize("function", list(iterate_public_callables()))
def test_signature_can_be_inspected(function):
    """`inspect.signature` evaluates annotations, so a name imported only for type checking breaks it."""
    assert isinstance(inspect.signature(function), inspect.Signature)
