"""Routes that answer with pages: error pages, redirects, and handling a form."""

from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Request
from fastapi.routing import APIRoute
from starlette.responses import RedirectResponse, Response

from ...core.access import ANONYMOUS
from ...core.errors import AgentLayerError, Clash, Unauthenticated
from ...service.access.sessions import claim_form, release_form
from ..rest.dependencies import ReadRouter
from .messages import refusal
from .rendering import render
from .visit import Visit


class _PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def with_error_pages(request: Request) -> Response:
            try:
                return await handle(request)
            except Unauthenticated:
                return _to_sign_in(request)
            except AgentLayerError as error:
                visit: Visit = getattr(request.state, "visit", Visit(request, ANONYMOUS))
                visit.status, visit.refusal = error.status, ""
                return render(visit, "error", title=HTTPStatus(error.status).phrase, message=error)

        return with_error_pages


def _to_sign_in(request: Request) -> Response:
    path = request.scope["path"]
    returns = request.method == "GET" and path != "/"
    return redirect(f"/sign-in?{urlencode({'next': quote(path)})}" if returns else "/sign-in")


def not_found_page(request: Request) -> Response:
    visit = Visit(request, ANONYMOUS, status=HTTPStatus.NOT_FOUND)
    return render(visit, "error", title="Not Found", message="There is no page at this address.")


def page_router(prefix: str = "") -> APIRouter:
    return ReadRouter(prefix=prefix, route_class=_PageRoute)


def redirect(path: str, done: str = "") -> Response:
    return RedirectResponse(f"{path}?done={done}" if done else path, HTTPStatus.SEE_OTHER)


def submit(visit: Visit, act: Callable[[], Response], again: Callable[[], Response]) -> Response:
    """Reply with `act`. If the service refuses, show the form `again`, with the cause."""
    try:
        return act()
    except AgentLayerError as error:
        visit.refusal, visit.status = refusal(str(error), visit.form), error.status
        return again()


def once(visit: Visit, act: Callable[[], Response], repeated: str) -> Callable[[], Response]:
    """Wrap `act` so that a double click or a reload gets the message `repeated` instead."""

    def act_once() -> Response:
        form = visit.runtime, visit.session, visit.form_id
        if not claim_form(*form):
            visit.form = {}  # or the form would be shown filled in, inviting another try
            raise Clash(repeated)
        try:
            return act()
        except AgentLayerError:
            release_form(*form)
            raise

    return act_once
