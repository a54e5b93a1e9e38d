"""Writes the ``arena`` logger's messages to standard error, for ``--verbose``."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ..utils.progress import print_notice


class _ProgressAwareHandler(logging.Handler):
    """Clears any progress bar before each message and redraws it afterwards."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            print_notice(self.format(record))
        except Exception:
            self.handleError(record)


_HANDLER = _ProgressAwareHandler()
"""A single instance, so that nested calls of `log_to_stderr` write each message once."""
_HANDLER.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s", "%H:%M:%S"))


@contextmanager
def log_to_stderr(verbosity: int) -> Iterator[None]:
    """Write info messages if `verbosity` is 1, and debug messages too if it is higher."""
    logger = logging.getLogger("arena")
    previous_level = logger.level
    logger.setLevel(logging.INFO if verbosity == 1 else logging.DEBUG)
    logger.addHandler(_HANDLER)
    try:
        yield
    finally:
        logger.removeHandler(_HANDLER)
        logger.setLevel(previous_level)
