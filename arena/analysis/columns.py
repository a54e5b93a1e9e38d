"""Tables as NumPy columns. Every run ends with its standings, and pandas is slow to import and to call."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..errors import InputError
from ..utils.lazy_imports import pd

type Columns = dict[str, np.ndarray]
"""Arrays of equal length, by column name. Text has the `object` dtype."""


def require_columns(table: pd.DataFrame, table_name: str, columns: Iterable[str]) -> None:
    """Raise `InputError` if `table` is not a DataFrame, or lacks any of `columns`."""
    if not isinstance(table, pd.DataFrame):
        raise InputError(
            f"{table_name} must be a DataFrame, such as results.{table_name}, not a {type(table).__name__}"
        )
    if missing := [name for name in columns if name not in table.columns]:
        raise InputError(f"the {table_name} table lacks the required columns {', '.join(missing)}")


def select_rows(table: Columns, rows: np.ndarray | slice) -> Columns:
    return {name: values[rows] for name, values in table.items()}


def sort_rows(table: Columns, *keys: np.ndarray) -> Columns:
    """Sort stably by `keys`, the most significant first. NaN sorts last."""
    return select_rows(table, np.lexsort(keys[::-1]))


def concatenate_rows(tables: Sequence[Columns]) -> Columns:
    """The result has no columns if `tables` is empty."""
    return {name: np.concatenate([table[name] for table in tables]) for name in (tables[0] if tables else ())}


def convert_to_frame(table: Columns) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: pd.array(values, "str") if values.dtype == object else values
            for name, values in table.items()
        }
    )


def convert_to_columns(table: pd.DataFrame) -> Columns:
    return {str(name): values.to_numpy() for name, values in table.items()}
