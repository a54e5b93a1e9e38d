"""A notebook's code cells become a module."""

import json
from pathlib import Path

import pytest

from arena import InputError
from arena.loading.notebooks import convert_notebook


def convert_cells(*sources):
    cells = [{"cell_type": "markdown", "source": "Not Python."}]
    outputs = [{"output_type": "stream", "text": ["Not Python."]}]
    cells += [{"cell_type": "code", "source": each.splitlines(True), "outputs": outputs} for each in sources]
    return convert_notebook(Path("agent.ipynb"), json.dumps({"cells": cells}).encode())


@pytest.mark.parametrize(
    "sources",
    [
        ["%matplotlib inline\n!pip install a \\\n  b\nvalue = 1\nvalue?"],
        ["pip install numpy", "files = !ls\nvalue = 1"],
        ["if True:\n    !echo it's\n    %cd ..\nvalue = 1"],
        ["!ls\nvalue = (7\n% 3)"],
        ['%ls\nvalue = """\n!a\n%b""".count("!")'],
        ["%%time\nvalue = 1", "%%bash\nvalue=2"],
        ["%time value = 1"],
        ["value = 1", "from __future__ import annotations"],
    ],
)
def test_only_python_remains(sources):
    namespace = {}
    exec(convert_cells(*sources)[Path("agent.py")], namespace)
    assert namespace["value"] == 1


def test_a_writefile_cell_becomes_a_file_beside_the_notebook():
    files = convert_cells("%%writefile ../agent.py\na = 1", "%%writefile -a agent.py\nb = 2", "import agent")
    assert files == {Path("agent.py"): b"a = 1\nb = 2\n"}


@pytest.mark.parametrize("contents", [b"", b"def act(turn): pass", b'{"worksheets": []}', b"\xff"])
def test_another_file_is_refused(contents):
    with pytest.raises(InputError, match="not a Jupyter notebook"):
        convert_notebook(Path("agent.ipynb"), contents)
