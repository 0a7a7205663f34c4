"""What routes take from a request."""

from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer

from ...core.access import Caller, Scope
from ...service.actions.action import Call
from ...service.runtime import Runtime
from ...service.sites import open_site

# The gate has checked the key already. This only tells OpenAPI that one is needed.
_BEARER = HTTPBearer(auto_error=False, scheme_name="key")


def runtime_of(request: Request) -> Runtime:
    return request.app.state.runtime


def base_url_of(request: Request) -> str:
    return request.app.state.base_url or str(request.base_url).rstrip("/")


def caller_of(request: Request) -> Caller:
    return request.state.caller


def site_call(request: Request, site: str) -> Call:
    runtime, caller = runtime_of(request), caller_of(request)
    request.state.call = Call(runtime, caller, open_site(runtime, caller, site))
    return request.state.call


async def _runtime(request: Request) -> Runtime:
    return runtime_of(request)


async def _key_holder(request: Request, _: Annotated[object, Depends(_BEARER)]) -> Caller:
    caller = caller_of(request)
    if not caller.key:
        caller.require(Scope.READ)
    return caller


SiteCall = Annotated[Call, Depends(site_call)]
TheRuntime = Annotated[Runtime, Depends(_runtime)]
KeyHolder = Annotated[Caller, Depends(_key_holder)]
"""A caller with a valid key. The service checks its scopes."""
Offset = Annotated[int, Query(ge=0, description="Where in the list to begin.")]
