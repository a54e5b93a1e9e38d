"""Converts exceptions to responses: ``{"error": message}`` under ``/api/``, and a page elsewhere."""

import logging
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ..errors import ArenaError, InputError
from ..report.redaction import summarize_failure
from .site import RUN_SCREENS, Site

_logger = logging.getLogger(__name__)


def render_error(site: Site, request: Request, status_code: int, message: str) -> Response:
    """Create the response that reports `message`."""
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": message}, status_code)
    title = HTTPStatus(status_code).phrase
    return site.render(request, "error.html", status_code=status_code, title=title, message=message)


def handle_exception(site: Site, request: Request, error: Exception) -> Response:
    """Create the response for `error`. The traceback of a failure stays in the server's log."""
    if isinstance(error, HTTPException):
        return render_error(site, request, error.status_code, error.detail)
    if not isinstance(error, ArenaError):
        message = "the request failed; the server's log has the details"
        return render_error(site, request, HTTPStatus.INTERNAL_SERVER_ERROR, message)
    if site.is_waiting_for_run() and request.scope["path"] in (screen.path for screen in RUN_SCREENS):
        return site.render(request, "waiting.html", title="Waiting for the run")
    message = str(error)
    if site.directory:
        message = message.replace(str(site.directory), site.directory.name)
    if isinstance(error, InputError):  # It may keep its cause, because the screens know only public names.
        message = summarize_failure(message) if site.is_redacted else message
        return render_error(site, request, HTTPStatus.BAD_REQUEST, message)
    _logger.error("%s", error)
    return render_error(
        site, request, HTTPStatus.INTERNAL_SERVER_ERROR, site.redactor.redact_failure(message)
    )
