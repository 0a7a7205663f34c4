"""What routes take from a request."""

from typing import Annotated

from fastapi import Depends, Query, Request

from ...core.access import ANONYMOUS, Caller
from ...service.actions.action import Call
from ...service.runtime import Runtime
from ...service.sites import open_site


def runtime_of(request: Request) -> Runtime:
    return request.app.state.runtime


def base_url_of(request: Request) -> str:
    return request.app.state.base_url or str(request.base_url).rstrip("/")


def caller_of(request: Request) -> Caller:
    return ANONYMOUS


def site_call(request: Request, site: str) -> Call:
    runtime, caller = runtime_of(request), caller_of(request)
    return Call(runtime, caller, open_site(runtime, caller, site))


SiteCall = Annotated[Call, Depends(site_call)]
Offset = Annotated[int, Query(ge=0, description="Where in the list to begin.")]
