"""The listening socket and the HTTP server."""

import asyncio
import errno
import logging
import socket

import uvicorn

from ..errors import InputError
from .app import create_app
from .site import Site

LOOPBACK_ADDRESS = "127.0.0.1"
SHUTDOWN_TIMEOUT_SECONDS = 1


def open_listener(host: str, port: int) -> socket.socket:
    """Listen on `port` of `host`. Port 0 selects a free one.

    Raises:
        InputError: The port is in use, or the address cannot be bound.
    """
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use; pass another --port, or 0 for any free one") from None
        raise InputError(f"cannot listen on port {port} of {host}: {error.strerror}") from None
    # asyncio skips this for a socket whose `proto` is 0, and a response would wait 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def format_url(listener: socket.socket) -> str:
    """The URL at which a browser reaches `listener`."""
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def create_server(site: Site) -> uvicorn.Server:
    """Create the server of `site`, to be started with ``run([listener])``."""
    config = uvicorn.Config(
        create_app(site),
        ws="none",
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_SECONDS,
    )
    logging.getLogger("uvicorn.error").addFilter(_is_reportable)
    return uvicorn.Server(config)


def _is_reportable(record: logging.LogRecord) -> bool:
    """Ctrl-C cancels the requests that wait for a search, which Uvicorn would log as failures."""
    is_cancellation = record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError)
    return not is_cancellation and "graceful shutdown exceeded" not in record.getMessage()
