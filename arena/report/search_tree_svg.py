"""Draws a search tree as SVG. Colours are presentation attributes, which a page's CSS can override."""

from xml.etree.ElementTree import Element, SubElement, tostring

from ..core.search_tree import TreeNode
from .search_tree_layout import LINE_HEIGHT, MARGIN, Box, lay_out_tree

_FOREGROUND, _MUTED, _EDGE, _PRUNED = "#22262e", "#565d69", "#9aa2af", "#b93d17"
_SHAPE_ATTRIBUTES = {
    "max": {"fill": "#e1edfb", "stroke": "#2368b8", "rx": "2"},
    "min": {"fill": "#fdf0d9", "stroke": "#a86a08", "rx": "16"},
    "chance": {"fill": "#eee6fa", "stroke": "#7a4fc0", "rx": "8"},
    "leaf": {"fill": "#f6f5f1", "stroke": _EDGE, "rx": "4"},
    "pruned": {"fill": "none", "stroke": _PRUNED, "rx": "4", "stroke-dasharray": "4 3"},
}
_BRANCH_OFFSET = 40
"""The vertical distance from the horizontal part of an edge to the child."""


def format_tree_svg(root: TreeNode) -> str:
    """Lay out the tree under `root`, and return it as an SVG document."""
    return draw_boxes(lay_out_tree(root))


def draw_boxes(root: Box) -> str:
    """Draw a tree that is laid out.

    Args:
        root: The result of `lay_out_tree`.

    Returns:
        An ``svg`` element that has one group of class ``node`` for each box, in order of `Box.index`.
    """
    boxes = list(root.iterate_subtree())
    width, height = round(2 * root.x), round(max(box.y + box.height for box in boxes) + MARGIN)
    svg = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "width": str(width),
            "height": str(height),
            "viewBox": f"0 0 {width} {height}",
            "role": "img",
            "aria-label": "Search tree",
            "font-family": "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace",
            "font-size": "12",
            "text-anchor": "middle",
        },
    )
    _add_element(svg, "rect", "background", width=width, height=height, fill="#fff")
    parents = {child.index: box for box in boxes for child in box.children}
    for box in boxes:
        group = _add_element(svg, "g", f"node {box.node.kind}")
        if box is not root:
            _draw_edge(group, parents[box.index], box)
        _draw_node(group, box)
    return tostring(svg, encoding="unicode")


def _draw_edge(group: Element, parent: Box, box: Box) -> None:
    """Draw the edge from `parent` to `box`, which is interrupted by the caption."""
    path = (
        f"M{parent.x:.1f} {parent.y + parent.height:.1f}V{box.y - _BRANCH_OFFSET:.1f}"
        f"H{box.x:.1f}v14m0 {LINE_HEIGHT + 2}V{box.y:.1f}"
    )
    _add_element(group, "path", "edge", d=path, fill="none", stroke=_EDGE)
    _add_element(group, "text", "caption", x=box.x, y=box.y - 13, fill=_MUTED).text = box.short_caption
    SubElement(group, "title").text = box.caption


def _draw_node(group: Element, box: Box) -> None:
    shape = _add_element(
        group, "rect", "shape", x=box.x - box.width / 2, y=box.y, width=box.width, height=box.height
    )
    shape.attrib |= _SHAPE_ATTRIBUTES[box.node.kind]
    colour = _PRUNED if box.node.kind == "pruned" else _FOREGROUND
    for line_number, line in enumerate(box.label, 1):
        _add_element(
            group, "text", "label", x=box.x, y=box.y + LINE_HEIGHT * line_number, fill=colour
        ).text = line


def _add_element(parent: Element, tag: str, class_name: str, **attributes: str | float) -> Element:
    texts = {
        name: f"{value:.1f}" if isinstance(value, float) else str(value) for name, value in attributes.items()
    }
    return SubElement(parent, tag, {"class": class_name, **texts})
