"""Errors as RFC 9457 problem details."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from ...core.errors import AgentLayerError


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    return JSONResponse(body | {"detail": detail}, status, headers, "application/problem+json")


def add_problem_handlers(app: FastAPI) -> None:
    for kind in (AgentLayerError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _as_problem)


async def _as_problem(_: Request, error: Exception) -> Response:
    match error:
        case AgentLayerError():
            return problem(error.status, str(error))
        case HTTPException():
            return problem(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, f['loc']))}: {f['msg']}" for f in error.errors())
            return problem(422, "; ".join(faults))
        case _:
            return problem(500, "Something went wrong. The server's log has the cause.")
