"""Progress bars."""

import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import cast

from tqdm import tqdm

from .text import escape_control_characters


class _ProgressBar(tqdm):  # type: ignore[type-arg]
    """Only one process draws bars. The default lock of tqdm starts a child process, even for a hidden bar."""

    _lock = threading.RLock()


def is_interactive() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return sys.stderr.isatty() or "ipykernel" in sys.modules


def print_notice(text: str) -> None:
    """Write a line to standard error, above any progress bar. A closed pipe does not end the run."""
    with suppress(OSError):
        # Creating tqdm's default lock would start a helper process.
        tqdm.write(escape_control_characters(text), file=sys.stderr, nolock=True)


def create_status_line() -> tqdm[object]:
    """Create a line below the open bars, which shows the text given to its `set_description_str`."""
    return _ProgressBar(bar_format="{desc}", leave=False, dynamic_ncols=True)


def create_progress_bar[Item = object](
    is_visible: bool | None,
    unit: str,
    items: Iterable[Item] | None = None,
    *,
    total: int | None = None,
    initial: int = 0,
    desc: str | None = None,
) -> tqdm[Item]:
    """Create a bar that iterates over `items`, or that the caller updates if there are none.

    If `is_visible` is None, the bar appears in a terminal or a notebook but not in a pipe or a log.
    The keyword arguments are those of `tqdm`.
    """
    if is_visible is None:
        is_visible = is_interactive()
    return _ProgressBar(
        cast("Iterable[Item]", items),  # The type stubs lack an overload for an optional iterable.
        unit=unit,
        disable=not is_visible,
        leave=False,
        total=total,
        initial=initial,
        desc=desc,
    )
