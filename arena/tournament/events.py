"""The events that a run sends while it plays."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Protocol

from ..storage.reader import RunReader
from ..storage.schema import ResultBatch


class RunListener(Protocol):
    """A subscriber to a run. It is called in the dispatcher's thread, so each call must be brief."""

    def start_play(self, reader: RunReader, total_game_count: int | None) -> None:
        """Play begins after the games in `reader`. The total is None if it depends on the outcomes."""

    def add_batch(self, batch: ResultBatch) -> None:
        """`batch` has been appended to the run. Batches arrive in order of game id."""

    def end_play(self) -> None:
        """Play has ended, whether or not the run is complete."""


@contextmanager
def notify_play(
    listeners: Iterable[RunListener], reader: RunReader, total_game_count: int | None
) -> Iterator[None]:
    """Send `start_play` to each of `listeners` before the block, and `end_play` however it ends."""
    with ExitStack() as stack:
        for listener in listeners:
            listener.start_play(reader, total_game_count)
            stack.callback(listener.end_play)
        yield
