import importlib
import sys
from importlib.util import find_spec

import pytest

from arena.utils.import_hooks import call_after_import


@pytest.fixture
def module_name(tmp_path, monkeypatch):
    (tmp_path / "hooked_module.py").write_text("value = 7")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", [*sys.meta_path])
    yield "hooked_module"
    sys.modules.pop("hooked_module", None)


def test_callback_runs_once_the_module_has_executed(module_name):
    values = []
    call_after_import(module_name, lambda: values.append(sys.modules[module_name].value))
    assert find_spec(module_name)
    assert values == []
    importlib.import_module(module_name)
    importlib.import_module(module_name)
    assert values == [7]


def test_callback_runs_immediately_for_an_imported_module(module_name):
    values = []
    module = importlib.import_module(module_name)
    call_after_import(module_name, lambda: values.append(module.value))
    assert values == [7]


def test_missing_module_still_raises(module_name):
    call_after_import("absent_module", pytest.fail)
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("absent_module")
