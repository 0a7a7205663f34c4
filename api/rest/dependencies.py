"""What routes are built from: their router, and what they take from a request."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.security import HTTPBearer
from starlette.requests import HTTPConnection

from ...core.access import Caller, Scope
from ...core.typed import AnyCase
from ...service.actions.action import Call
from ...service.common.runtime import Runtime
from ...service.common.sites import open_site
from ...service.publishing.reads import SiteReader

# The gate has checked the key already. This only tells OpenAPI that one is needed.
_BEARER = HTTPBearer(auto_error=False, scheme_name="key")


class ReadRouter(APIRouter):
    """A router whose replies omit default values, and whose GET routes also answer HEAD."""

    def add_api_route(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        options["response_model_exclude_defaults"] = True
        super().add_api_route(path, endpoint, **options)
        if list(options.get("methods") or ()) == ["GET"]:
            head = options | {"methods": ["HEAD"], "include_in_schema": False}
            super().add_api_route(path, endpoint, **head)


def runtime_of(request: HTTPConnection) -> Runtime:
    return request.app.state.runtime


def base_url_of(request: HTTPConnection) -> str:
    """Where links in a reply begin: a site's own domain if the request came to it."""
    own_domain = request.scope.get("state", {}).get("host_url")
    return own_domain or request.app.state.base_url or str(request.base_url).rstrip("/")


def caller_of(request: HTTPConnection) -> Caller:
    return request.state.caller


def site_call(request: Request, site: str) -> Call:
    runtime, caller = runtime_of(request), caller_of(request)
    return Call(runtime, caller, open_site(runtime, caller, site))


def site_reader(request: Request, site: str) -> SiteReader:
    """Opens the site, and has the route's reply counted as a read of a published file."""
    request.state.reader = SiteReader(site_call(request, site), base_url_of(request))
    return request.state.reader


async def _runtime(request: Request) -> Runtime:
    # Async, because FastAPI sends any other dependency to a thread.
    return runtime_of(request)


async def _key_holder(request: Request, _: Annotated[object, Depends(_BEARER)]) -> Caller:
    caller = caller_of(request)
    if not caller.key:
        caller.require(Scope.READ)
    return caller


SiteCall = Annotated[Call, Depends(site_call)]
TheReader = Annotated[SiteReader, Depends(site_reader)]
TheRuntime = Annotated[Runtime, Depends(_runtime)]
KeyHolder = Annotated[Caller, Depends(_key_holder)]
"""A caller with a valid key. The service checks its scopes."""
PageState = Annotated[Literal["read", "skipped"], AnyCase]
