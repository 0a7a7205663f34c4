"""Errors as RFC 9457 problem details."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from ...core.errors import AgentLayerError, Denied, InvalidInput, public_message
from ...core.shape import known
from ...publish.openapi import PROBLEM_TYPE


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **members: object
) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    return JSONResponse(body | known({"detail": detail, **members}), status, headers, PROBLEM_TYPE)


def problem_of(error: Exception) -> Response:
    status = error.status if isinstance(error, AgentLayerError) else 500
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    links = error.links if isinstance(error, Denied) else ()
    return problem(status, public_message(error), challenge, links=links)


def add_problem_handlers(app: FastAPI) -> None:
    @app.exception_handler(AgentLayerError)
    @app.exception_handler(Exception)
    async def failed(_: Request, error: Exception) -> Response:
        return problem_of(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        faults = error.errors()
        if isinstance(error.body, bytes):
            return problem(415, "Send the body with `Content-Type: application/json`.")
        if faults[0]["type"] == "json_invalid":
            return problem(400, f"The body is not JSON: {faults[0]['ctx']['error']}.")
        # Drop the leading "body" or "query" from each field's location.
        named = (fault | {"loc": fault["loc"][1:] or fault["loc"]} for fault in faults)
        return problem_of(InvalidInput.of_faults(named))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        if error.status_code == 405:
            allowed = _methods_at(request)
            return problem(405, f"This route takes {allowed}.", {"Allow": allowed})
        return problem(error.status_code, error.detail, error.headers)


def _methods_at(request: Request) -> str:
    """The methods of every route with this path. Starlette lists only the first route's."""
    routes = iter_route_contexts(request.app.routes)
    matching = (route for route in routes if route.path_regex.match(request.scope["path"]))
    return ", ".join(sorted({method for route in matching for method in route.methods or ()}))
