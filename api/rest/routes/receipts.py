"""Checking one receipt."""

from fastapi import Request, Response

from ....service.actions.registry import perform
from ..dependencies import SiteCall
from ..read_router import ReadRouter
from ..replies import json_reply

router = ReadRouter(prefix="/ai/{site}", tags=["actions"])


@router.get("/receipts/{receipt}")
def check_receipt(request: Request, call: SiteCall, receipt: str) -> Response:
    """Whether asking again would give the same facts, and the new answer if not."""
    (check,) = perform(call, "check_receipts", {"receipts": [receipt]}).to_json()["results"]
    return json_reply(request, check)
