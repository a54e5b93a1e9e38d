import sys

import pytest


@pytest.fixture
def list_interpreted_calls():
    """Calls a function, and lists the name of each Python function that ran."""

    def list_calls(function):
        calls = []
        sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_name))
        try:
            function()
        finally:
            sys.setprofile(None)
        return calls

    return list_calls
