from math import nan
from pathlib import Path
from xml.etree import ElementTree

import pytest

from arena.core.search_tree import TreeNode
from arena.report.search_tree_svg import format_tree_svg


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def list_texts(svg, class_name):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(f".//*[@class='{class_name}']")]


@pytest.mark.parametrize("algorithm", ["alphabeta", "minimax"])
def test_svg_has_the_nodes_of_the_text(run_cli, algorithm):
    arguments = ["tree", "tictactoe", "--moves", "4,0,8", "--depth", "3", "--algorithm", algorithm]
    lines = run_cli(*arguments).stdout.splitlines()
    assert run_cli(*arguments, "--svg", "tree.svg").stdout == "Wrote tree.svg\n"
    labels = list_texts(Path("tree.svg").read_bytes(), "label")
    pruned_counts = [int(label.split()[0]) for label in labels if label.endswith("pruned")]
    assert sum(pruned_counts) == sum(line.endswith("pruned") for line in lines)
    assert len(list_texts(Path("tree.svg").read_bytes(), "shape")) == len(lines) - sum(pruned_counts) + len(
        pruned_counts
    )
    assert bool(pruned_counts) == ("alpha" in lines[0]) == (algorithm == "alphabeta")


def test_existing_file_is_not_overwritten(run_cli):
    Path("tree.svg").write_text("original")
    assert "already exists" in run_cli("tree", "tictactoe", "--svg", "tree.svg").stderr
    assert Path("tree.svg").read_text() == "original"


@pytest.mark.parametrize(
    ("move", "expected"), [("<b>&\"'</text>", "<b>&\"'</text>"), ("a\x00\nb", r"a\x00\nb")]
)
def test_move_name_stays_text(move, expected):
    root = TreeNode("root", None, "max", value=nan, children=[TreeNode(move, None, "leaf", value=nan)])
    assert list_texts(format_tree_svg(root), "caption") == [expected]
