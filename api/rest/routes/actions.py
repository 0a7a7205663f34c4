"""Calling a site's actions. Two of them can also be read with GET."""

from typing import Annotated

from fastapi import Body, Header, Query, Request, Response
from fastapi.responses import JSONResponse

from ....core.answers import ReceiptCheck, SearchResults
from ....core.errors import InvalidInput
from ....core.shape import Json
from ....service.actions.registry import ACTIONS, action_name, perform
from ..dependencies import ReadRouter, SiteCall
from ..replies import json_reply

router = ReadRouter(prefix="/ai/{site}", tags=["actions"])


@router.get("/search", response_model=SearchResults)
def search(
    request: Request,
    call: SiteCall,
    q: Annotated[str, Query(description="Words to look for.")],
    limit: int | None = None,
    kind: str | None = None,
    phrasing: Annotated[list[str] | None, Query(description="Another way to say it.")] = None,
) -> Response:
    """The action `search_site`."""
    arguments = {"query": q, "limit": limit, "kind": kind, "phrasings": phrasing}
    results = perform(call, "search_site", arguments)
    return json_reply(request, results.to_json())


@router.get("/receipts/{receipt}", response_model=ReceiptCheck)
def check_receipt(request: Request, call: SiteCall, receipt: str) -> Response:
    """Whether asking again would give the same facts, and the new answer if not."""
    (check,) = perform(call, "check_receipts", {"receipts": [receipt]}).to_json()["results"]
    return json_reply(request, check)


@router.post("/actions/{action}")
def call_action(
    call: SiteCall,
    action: str,
    arguments: Annotated[Json | None, Body()] = None,
    idempotency_key: Annotated[str, Header()] = "",
) -> Response:
    """The site's own `openapi.json` has each action's arguments and result."""
    arguments = arguments or {}
    declared = ACTIONS.get(action_name(action))
    key = idempotency_key.strip('" ')  # the header's own form is quoted
    if key and declared and declared.writes:
        if (arguments.get("idempotencyKey") or key) != key:
            raise InvalidInput("The header Idempotency-Key and `idempotencyKey` differ.")
        arguments["idempotencyKey"] = key
    return JSONResponse(perform(call, action, arguments).to_json())
