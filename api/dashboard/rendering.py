"""Rendering a page, with the headers that every page has."""

from starlette.responses import HTMLResponse, Response

from .templating import environment
from .visit import Visit

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


def render(visit: Visit, template: str, /, **context: object) -> Response:
    html = environment().get_template(f"{template}.html").render(visit=visit, **context)
    return HTMLResponse(html, visit.status, _HEADERS)
