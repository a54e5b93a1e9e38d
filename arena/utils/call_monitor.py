"""Observes the calls of one function, at no cost to other functions."""

import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import CodeType

_TOOL_ID = 4
"""`sys.monitoring` reserves other ids for debuggers, coverage, profilers and optimizers."""
_tool_lock = threading.Lock()


@contextmanager
def monitor_calls[Argument, Result](
    code: CodeType, on_call: Callable[[Mapping[str, Argument]], None], on_return: Callable[[Result], None]
) -> Iterator[None]:
    """Report this thread's calls of `code`. An exception in a callback propagates through `code`.

    Args:
        code: The code object of the function.
        on_call: Receives the arguments of each call, by name.
        on_return: Receives the result of each call.
    """
    monitoring, events, thread_id = sys.monitoring, sys.monitoring.events, threading.get_ident()

    def handle_start(code: CodeType, offset: int) -> None:
        if threading.get_ident() == thread_id:
            on_call(sys._getframe(1).f_locals)

    def handle_return(code: CodeType, offset: int, result: Result) -> None:
        if threading.get_ident() == thread_id:
            on_return(result)

    with _tool_lock:
        monitoring.use_tool_id(_TOOL_ID, __name__)
        try:
            monitoring.register_callback(_TOOL_ID, events.PY_START, handle_start)
            monitoring.register_callback(_TOOL_ID, events.PY_RETURN, handle_return)
            monitoring.set_local_events(_TOOL_ID, code, events.PY_START | events.PY_RETURN)
            yield
        finally:
            monitoring.set_local_events(_TOOL_ID, code, events.NO_EVENTS)
            monitoring.free_tool_id(_TOOL_ID)
