"""Calling a site's actions."""

from typing import Annotated, Any

from fastapi import Body, Header, Request, Response
from fastapi.responses import JSONResponse

from ....core.errors import InvalidInput
from ....core.shape import known
from ....service.actions.registry import ACTIONS, action_name, perform
from ..dependencies import SiteCall
from ..read_router import ReadRouter
from ..replies import json_reply

router = ReadRouter(prefix="/ai/{site}", tags=["actions"])


@router.get("/search")
def search(request: Request, call: SiteCall, q: str, limit: int = 5, kind: str = "") -> Response:
    arguments = {"query": q, "limit": limit} | known({"kind": kind})
    return json_reply(request, perform(call, "search_site", arguments).to_json())


@router.post("/actions/{action}")
def call_action(
    call: SiteCall,
    action: str,
    arguments: Annotated[dict[str, Any] | None, Body()] = None,
    idempotency_key: Annotated[str, Header()] = "",
) -> Response:
    arguments = arguments or {}
    declared = ACTIONS.get(action_name(action))
    key = idempotency_key.strip('" ')  # the header's own form is quoted
    if key and declared and declared.writes and arguments.setdefault("idempotencyKey", key) != key:
        raise InvalidInput("The header Idempotency-Key and `idempotencyKey` differ.")
    return JSONResponse(perform(call, action, arguments).to_json())
