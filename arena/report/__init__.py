"""Presentation of results: text, CSV, plots and the HTML report.

`Figure` is Matplotlib's class, imported on first access. An annotation can therefore name it, and be
evaluated, in a module that must not import Matplotlib.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Figure
else:

    def __getattr__(name: str) -> type:
        if name != "Figure":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from matplotlib.figure import Figure

        return Figure
