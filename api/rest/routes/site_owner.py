"""What an owner sets and sees of agents' use of a site."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse

from ....core.access import Scope
from ....core.actions import ActionSetting
from ....core.analytics import Analytics
from ....core.readiness import Readiness
from ....core.shape import Json
from ....core.typed import AnyCase, Line
from ....publish.publication import PAGE_SIZE
from ....service.access.analytics import site_analytics
from ....service.actions import submissions
from ....service.actions.rules import RuleChange, action_setting, action_settings, set_action_rule
from ....service.common.sites import managed_site
from ....service.readiness.scores import readiness_of
from ..dependencies import KeyHolder, ReadRouter, TheRuntime
from ..paging import newest_first, page_shape

router = ReadRouter(prefix="/api/v1/sites/{site}", tags=["management"])


@router.get("/actions", response_model=page_shape("actions", ActionSetting))
def list_action_settings(runtime: TheRuntime, caller: KeyHolder, site: str) -> Json:
    return {"actions": action_settings(runtime, caller, site)}


@router.get("/actions/{action}")
def get_action_setting(
    runtime: TheRuntime, caller: KeyHolder, site: str, action: str
) -> ActionSetting:
    return action_setting(runtime, caller, site, action)


@router.patch("/actions/{action}")
def update_action_setting(
    runtime: TheRuntime, caller: KeyHolder, site: str, action: str, change: RuleChange
) -> ActionSetting:
    return set_action_rule(runtime, caller, site, action, change)


@router.get(
    "/submissions",
    response_model=page_shape("submissions", submissions.SubmissionReport),
    responses={200: {"content": {"text/csv": {}}}},
)
def list_submissions(
    request: Request,
    runtime: TheRuntime,
    caller: KeyHolder,
    site: str,
    before: Annotated[Line | None, Query(description="A submission's id.")] = None,
    format: Annotated[Literal["json", "csv"] | None, AnyCase] = None,
) -> Json | Response:
    if format == "csv" or (not format and "text/csv" in request.headers.get("accept", "")):
        lines = submissions.submissions_csv(runtime, caller, site)
        headers = {"Content-Disposition": 'attachment; filename="submissions.csv"'}
        return StreamingResponse(lines, headers=headers, media_type="text/csv")
    found = submissions.list_submissions(runtime, caller, site, PAGE_SIZE + 1, before)
    return newest_first(request, "submissions", found)


@router.delete("/submissions/{submission}", status_code=204)
def delete_submission(runtime: TheRuntime, caller: KeyHolder, site: str, submission: str) -> None:
    submissions.delete_submission(runtime, caller, site, submission)


@router.post("/submissions/{submission}/resend", status_code=202, response_class=Response)
def resend_submission(runtime: TheRuntime, caller: KeyHolder, site: str, submission: str) -> None:
    submissions.resend_submission(runtime, caller, site, submission)


@router.get("/analytics")
def get_analytics(runtime: TheRuntime, caller: KeyHolder, site: str, days: int = 30) -> Analytics:
    return site_analytics(runtime, caller, site, days)


@router.get("/score")
def get_score(runtime: TheRuntime, caller: KeyHolder, site: str, full: bool = False) -> Readiness:
    snapshot = runtime.snapshot(managed_site(runtime, caller, site, Scope.READ))
    return readiness_of(runtime, snapshot, full=full)
