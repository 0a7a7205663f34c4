"""What an owner sets and sees of agents' use of a site: actions, submissions and analytics."""

from typing import Literal

from fastapi import Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from ....core.shape import Json
from ....publish.listing import PAGE_SIZE
from ....service.access.analytics import site_analytics
from ....service.actions.rules import RuleChange, action_setting, action_settings, set_action_rule
from ....service.actions.submissions import list_submissions, submissions_csv
from ..dependencies import KeyHolder, TheRuntime
from ..newest_first import newest_first
from ..read_router import ReadRouter

router = ReadRouter(prefix="/api/v1/sites/{site}", tags=["management"])


@router.get("/actions")
def actions(runtime: TheRuntime, caller: KeyHolder, site: str) -> Json:
    return {"actions": [setting.to_json() for setting in action_settings(runtime, caller, site)]}


@router.get("/actions/{action}")
def action(runtime: TheRuntime, caller: KeyHolder, site: str, action: str) -> Json:
    return action_setting(runtime, caller, site, action).to_json()


@router.patch("/actions/{action}")
def change_action(
    runtime: TheRuntime, caller: KeyHolder, site: str, action: str, change: RuleChange
) -> Json:
    return set_action_rule(runtime, caller, site, action, change).to_json()


@router.get("/submissions")
def submissions(
    request: Request,
    runtime: TheRuntime,
    caller: KeyHolder,
    site: str,
    before: str | None = None,
    format: Literal["json", "csv"] | None = None,
) -> Response:
    if format == "csv" or (not format and "text/csv" in request.headers.get("accept", "")):
        headers = {"Content-Disposition": 'attachment; filename="submissions.csv"'}
        return StreamingResponse(submissions_csv(runtime, caller, site), 200, headers, "text/csv")
    found = list_submissions(runtime, caller, site, PAGE_SIZE + 1, before)
    return JSONResponse(newest_first(request, "submissions", found))


@router.get("/analytics")
def analytics(runtime: TheRuntime, caller: KeyHolder, site: str, days: int = 30) -> Json:
    return site_analytics(runtime, caller, site, days).to_json()
