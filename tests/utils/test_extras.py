import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from arena import InputError
from arena.utils import extras

PYPROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())


def get_error_message(extra):
    with pytest.raises(InputError, match=f"needs the {extra} extra") as raised:
        extras.require_extra("absent_module", extra)
    return str(raised.value)


@pytest.mark.parametrize("extra", ["dask", "geometry", "web"])
def test_command_installs_the_requirements_for_the_running_interpreter(monkeypatch, extra):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(sys, "executable", "/home/o'neil/my env/python")
    monkeypatch.setattr(extras, "find_spec", lambda name: True)
    requirements = PYPROJECT["project"]["optional-dependencies"][extra]
    command = shlex.split(get_error_message(extra).splitlines()[-1])
    assert command == [sys.executable, "-m", "pip", "install", *requirements]


@pytest.mark.parametrize("extra", ["openspiel", "pettingzoo"])
def test_library_without_a_build_gives_no_command(monkeypatch, extra):
    get_error_message(extra)  # Imports `packaging` under the real version.
    monkeypatch.setattr(sys, "version_info", (3, 14, 0))
    assert "install it with" in get_error_message(extra)
    monkeypatch.setattr(sys, "version_info", (3, 15, 0))
    message = get_error_message(extra)
    assert "no build for Python 3.15" in message
    assert message.endswith("on Python < 3.15")


@pytest.mark.parametrize(
    ("platform", "python", "uv_path", "expected"),
    [
        ("linux", "/v/python", "/bin/uv", "uv pip install --python /v/python 'a>=1'"),
        ("linux", "/v/python", None, "/v/python -m ensurepip && /v/python -m pip install 'a>=1'"),
        ("win32", r"C:\v\python.exe", "uv", r'uv pip install --python C:\v\python.exe "a>=1"'),
        ("win32", r"C:\a b\python.exe", "uv", r'uv pip install --python "C:\a b\python.exe" "a>=1"'),
    ],
)
def test_environment_without_pip(monkeypatch, platform, python, uv_path, expected):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.setattr(extras.shutil, "which", lambda name: uv_path)
    assert extras.format_install_command("a>=1") == expected
