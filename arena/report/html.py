"""HTML rendering. Jinja escapes all text, and the replay viewer receives encoded data, never markup."""

from functools import cache

import jinja2
import pandas as pd
from markupsafe import Markup

from .inline_assets import inline_modules, read_static_file
from .tables import format_cell


def create_environment(*packages: str) -> jinja2.Environment:
    """Create an autoescaping environment for the templates of `packages` and of the report."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(each) for each in (*packages, __package__)])
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"cell": format_cell, "table": render_table}
    environment.tests["numeric"] = pd.api.types.is_numeric_dtype
    environment.globals |= {"read_static_file": read_static_file, "inline_modules": inline_modules}
    return environment


_get_environment = cache(create_environment)


def render_page(template_name: str, /, **variables: object) -> str:
    return _get_environment().get_template(template_name).render(variables)


def render_table(table: pd.DataFrame) -> Markup:
    return Markup(render_page("table.html", table=table))


def render_summary(table: pd.DataFrame, notices: list[str]) -> Markup:
    return render_table(table) + Markup().join(Markup("<p>{}</p>").format(notice) for notice in notices)
