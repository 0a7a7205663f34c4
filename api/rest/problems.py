"""Errors as RFC 9457 problem details."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from ...core.errors import AgentLayerError, Denied
from ...core.shape import known

MAX_DETAIL_LENGTH = 2000


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **members: object
) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    # The detail may repeat input that UTF-8 cannot hold, such as half a surrogate pair.
    body["detail"] = detail[:MAX_DETAIL_LENGTH].encode(errors="replace").decode()
    return JSONResponse(body | known(members), status, headers, "application/problem+json")


def problem_of(error: Exception) -> Response:
    match error:
        case Denied():
            challenge = {"WWW-Authenticate": "Bearer"} if error.status == 401 else None
            return problem(error.status, str(error), challenge, links=error.links)
        case AgentLayerError():
            return problem(error.status, str(error))
        case HTTPException():
            return problem(error.status_code, error.detail, error.headers)
        case RequestValidationError(body=bytes()):
            return problem(415, "Send the body with `Content-Type: application/json`.")
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, f['loc']))}: {f['msg']}" for f in error.errors())
            return problem(422, "; ".join(faults))
        case _:
            return problem(500, "Something went wrong. The server's log has the cause.")


def add_problem_handlers(app: FastAPI) -> None:
    async def handle(_: Request, error: Exception) -> Response:
        return problem_of(error)

    for kind in (AgentLayerError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, handle)
