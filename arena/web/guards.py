"""The checks that every request passes before it reaches a screen, and the headers of every response."""

import socket
from http import HTTPStatus
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .error_pages import render_error
from .site import Site

MAX_BODY_BYTES = 16_384
MAX_URL_BYTES = 8192
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
SECURITY_HEADERS = {
    # Plots and the crosstable's shading are style attributes, which cannot load anything under this policy.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_READ_METHODS = ("GET", "HEAD")
_ENTRY_PATHS = ("/", "/play")


class RequestGuard:
    """ASGI middleware that refuses foreign and oversized requests, and adds `SECURITY_HEADERS`."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if scope["type"] == "http":
            request = Request(scope)
            try:
                _validate_size(request)
                _validate_host(request, self._site)
                _validate_method(request, self._site)
                _validate_origin(request, self._site)
            except HTTPException as error:
                app = render_error(self._site, request, error.status_code, error.detail)
        await app(scope, receive, send_with_headers)


def _validate_size(request: Request) -> None:
    if len(request.scope["path"]) + len(request.scope["query_string"]) > MAX_URL_BYTES:
        raise HTTPException(HTTPStatus.URI_TOO_LONG, f"the URL exceeds {MAX_URL_BYTES:,} bytes")
    if "transfer-encoding" in request.headers:
        raise HTTPException(HTTPStatus.LENGTH_REQUIRED, "a request body needs a Content-Length")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise HTTPException(HTTPStatus.CONTENT_TOO_LARGE, f"the body exceeds {MAX_BODY_BYTES:,} bytes")


def _validate_host(request: Request, site: Site) -> None:
    """DNS rebinding needs a name that the attacker controls, so a public site accepts any IP address."""
    host = request.headers.get("host", "").lower()
    name, _, port = host.rpartition(":")
    name = name if port.isdecimal() else host
    if name in LOOPBACK_NAMES:
        return
    if not site.is_public:
        raise HTTPException(HTTPStatus.BAD_REQUEST, f"the Host header must be {' or '.join(LOOPBACK_NAMES)}")
    if name not in (site.host.lower(), socket.gethostname().lower()) and not _is_ip_address(name):
        raise HTTPException(
            HTTPStatus.BAD_REQUEST, "the Host header must be an IP address, or the name given to --host"
        )


def _is_ip_address(name: str) -> bool:
    try:
        ip_address(name.strip("[]"))
    except ValueError:
        return False
    return True


def _validate_method(request: Request, site: Site) -> None:
    if site.is_public and request.method not in _READ_METHODS:
        raise HTTPException(HTTPStatus.FORBIDDEN, "this server is read-only, because it runs with --host")


def _validate_origin(request: Request, site: Site) -> None:
    """Another origin may only link to a page that starts no work. A GET request has no Origin header."""
    headers = request.headers
    own_origin = f"http://{headers['host'].lower()}"
    is_own_request = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    is_link = request.method in _READ_METHODS and headers.get("sec-fetch-dest") == "document"
    is_entry_page = request.scope["path"] in _ENTRY_PATHS and not request.scope["query_string"]
    is_allowed = is_own_request or (is_link and (site.is_public or is_entry_page))
    if not is_allowed or headers.get("origin", own_origin) != own_origin:
        raise HTTPException(
            HTTPStatus.FORBIDDEN, "another site made this request; enter the URL in the address bar instead"
        )
