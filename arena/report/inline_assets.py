"""Embeds the style sheets and ES modules of ``static/`` in a page that is a single file."""

import base64
import hashlib
import json
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup

_RELATIVE_IMPORT = re.compile(r'(?<=from ")\./(?P<name>[\w.-]+)')


class InlineModules(NamedTuple):
    elements: Markup
    """The import map, and the script that runs the entry module."""
    policy_sources: str
    """The value of ``script-src`` that allows `elements`, and no other inline script or event handler."""


def read_static_file(name: str) -> Markup:
    return Markup(files(__package__).joinpath("static", name).read_text(encoding="utf-8"))


@cache
def inline_modules(entry_name: str) -> InlineModules:
    """Embed the module `entry_name` and all that it imports, as an import map of data URLs."""
    urls, pending_names = dict[str, str](), [entry_name]
    while pending_names:
        name = pending_names.pop()
        if name not in urls:
            source = str(read_static_file(name))
            pending_names += _RELATIVE_IMPORT.findall(source)
            # A data URL cannot be the base of a relative specifier, so each one becomes a bare specifier.
            source = _RELATIVE_IMPORT.sub(r"\g<name>", source)
            urls[name] = f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"
    scripts = {"importmap": json.dumps({"imports": urls}), "module": f'import "{entry_name}";'}
    elements = "".join(f'<script type="{kind}">{text}</script>' for kind, text in scripts.items())
    digests = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in scripts.values())
    return InlineModules(Markup(elements), " ".join([*(f"'sha256-{digest}'" for digest in digests), "data:"]))
