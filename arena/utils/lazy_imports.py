"""`pd`: pandas, imported on first attribute access. The import takes longer than a short run."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["pd"]


class LazyModule:
    """Unlike `importlib.util.LazyLoader`, it adds nothing to `sys.modules`, which Numba and pickle scan."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> object:
        return getattr(import_module(self._name), attribute)


if TYPE_CHECKING:
    import pandas as pd
else:
    pd = LazyModule("pandas")
