import contextlib
import threading

import pytest
from starlette.testclient import TestClient

from arena.web.app import create_app
from arena.web.server import LOOPBACK_ADDRESS, create_server, format_url, open_listener
from arena.web.site import Site


@pytest.fixture(scope="session")
def run_directory(results):
    """The directory of the stored run `results`. Tests must not change it."""
    return results.directory


@pytest.fixture(scope="session")
def start_server():
    """Serves `Site(**settings)` on loopback until the session ends. Returns the URL, with no final slash."""
    with contextlib.ExitStack() as stack:

        def start(**settings):
            listener = stack.enter_context(open_listener(LOOPBACK_ADDRESS, 0))
            server = create_server(Site(**settings))
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            url = format_url(listener).removesuffix("/")
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return url

        yield start


@pytest.fixture(scope="session")
def server_url(start_server, run_directory):
    return start_server(directory=run_directory)


@pytest.fixture
def create_client():
    """Creates an in-process HTTP client of `Site(**settings)`."""
    with contextlib.ExitStack() as stack:
        yield lambda **settings: stack.enter_context(
            TestClient(create_app(Site(**settings)), base_url="http://localhost")
        )


@pytest.fixture
def page(browser):
    """A browser tab. The test fails on a script error, a dialog or a violation of the security policy."""
    errors = []

    def record_policy_violation(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    with browser.new_context(viewport={"width": 1100, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
        page.on("console", record_policy_violation)
        yield page
    assert not errors
