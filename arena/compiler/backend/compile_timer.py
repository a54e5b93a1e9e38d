"""Excludes the time that Numba spends compiling an agent's own functions from the agent's clock."""

from functools import cache

from numba.core import event

from ...utils.stopwatch import stopwatch


class _CompilerLockListener(event.Listener):
    def on_start(self, _: event.Event) -> None:
        stopwatch.pause()

    def on_end(self, _: event.Event) -> None:
        stopwatch.resume()


@cache
def install_compile_timer() -> None:
    """Pause the stopwatch during every later compilation in this process."""
    event.register("numba:compiler_lock", _CompilerLockListener())
