"""Calling a site's actions."""

from typing import Annotated, Any

from fastapi import Body, Request, Response
from fastapi.responses import JSONResponse

from ....service.actions.registry import perform
from ..dependencies import SiteCall
from ..read_router import ReadRouter
from ..replies import json_reply

router = ReadRouter(prefix="/ai/{site}", tags=["actions"])


@router.get("/search")
def search(request: Request, call: SiteCall, q: str, limit: int = 5) -> Response:
    return json_reply(request, perform(call, "search_site", {"query": q, "limit": limit}).to_json())


@router.post("/actions/{action}")
def call_action(
    call: SiteCall, action: str, arguments: Annotated[dict[str, Any] | None, Body()] = None
) -> Response:
    return JSONResponse(perform(call, action, arguments or {}).to_json())
