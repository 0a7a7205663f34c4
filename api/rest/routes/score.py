"""A site's readiness, for its owner."""

from fastapi import Response
from fastapi.responses import JSONResponse

from ....core.access import Scope
from ....service.readiness import readiness_of
from ....service.sites import managed_site
from ..dependencies import KeyHolder, TheRuntime
from ..read_router import ReadRouter

router = ReadRouter(prefix="/api/v1", tags=["management"])


@router.get("/sites/{site}/score")
def score(runtime: TheRuntime, caller: KeyHolder, site: str) -> Response:
    snapshot = runtime.snapshot(managed_site(runtime, caller, site, Scope.READ))
    return JSONResponse(readiness_of(runtime, snapshot).to_json())
