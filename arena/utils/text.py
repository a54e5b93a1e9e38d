"""Escaping of untrusted text for terminals, tables and Graphviz."""

import re

_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_control_characters(text: str) -> str:
    """Replace control characters with escape sequences, so that a terminal does not interpret them."""
    return _CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def escape_line(text: str) -> str:
    """Escape control characters, newlines and tabs, for use in a name or a table cell."""
    return escape_control_characters(text).replace("\n", "\\n").replace("\t", "\\t")


def format_dot_label(*lines: str) -> str:
    """Format `lines` as one quoted Graphviz DOT string."""
    return (
        '"' + "\\n".join(escape_line(line).replace("\\", "\\\\").replace('"', '\\"') for line in lines) + '"'
    )
