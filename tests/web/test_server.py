import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

from arena.web.server import LOOPBACK_ADDRESS, create_server, open_listener
from arena.web.site import Site


def test_shutdown_during_a_request_logs_no_error(monkeypatch, caplog):
    request_started = threading.Event()

    async def wait_forever(*arguments):
        request_started.set()
        await asyncio.Event().wait()

    monkeypatch.setattr("starlette.staticfiles.StaticFiles.get_response", wait_forever)
    monkeypatch.setattr("arena.web.server.SHUTDOWN_TIMEOUT_SECONDS", 0)
    server = create_server(Site())
    monkeypatch.setattr(logging.getLogger("uvicorn"), "propagate", True)
    with open_listener(LOOPBACK_ADDRESS, 0) as listener, ThreadPoolExecutor(1) as executor:
        connection = HTTPConnection(*listener.getsockname())
        serving = executor.submit(server.run, [listener])
        connection.request("GET", "/static/icon.svg")
        has_started, server.should_exit = request_started.wait(30), True
        serving.result()
        connection.close()
    assert has_started
    assert not caplog.records
