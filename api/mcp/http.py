"""An MCP server over stateless streamable HTTP, as an ASGI application."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from anyio.to_thread import run_sync
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from ...core.errors import Unauthenticated
from ...service.common.runtime import Runtime
from ...service.publishing.all_sites import call_on
from ...service.publishing.reads import SiteReader
from ..oauth.addresses import challenge, wants_sign_in
from ..rest.dependencies import base_url_of, caller_of, runtime_of
from ..rest.problems import problem
from .all_sites import create_all_sites_server
from .protocol import Context
from .server import create_server
from .sign_in import declare_security, with_challenge

_JSON, _EVENTS = "application/json", "text/event-stream"


class McpEndpoint:
    """`prepare` runs first for each request, and may refuse it with an HTTP error."""

    def __init__(self, server: Server, prepare: Callable[[Request], None] | None = None) -> None:
        self._prepare = prepare
        server.middleware.append(declare_security)
        self._as_json = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
        self._as_events = StreamableHTTPSessionManager(server, stateless=True)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._as_json.run(), self._as_events.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        origin = request.headers.get("origin")
        if origin and origin.partition("://")[2] != request.url.netloc:
            raise HTTPException(403, "MCP is not served to pages of another origin.")
        try:
            if wants_sign_in(request) and not caller_of(request).key:
                raise Unauthenticated("Sign in to use this address.")
            if self._prepare:
                await run_sync(self._prepare, request)
        except Unauthenticated as error:
            refusal = problem(401, str(error), {"WWW-Authenticate": challenge(request)})
            return await refusal(scope, receive, send)
        accepted = request.headers.get("accept", "").lower()
        manager = (
            self._as_events if _EVENTS in accepted and _JSON not in accepted else self._as_json
        )
        # The library would refuse a client that names only one of the two.
        MutableHeaders(scope=scope)["accept"] = f"{_JSON}, {_EVENTS}"
        return await manager.handle_request(scope, receive, with_challenge(request, send))


def site_endpoint() -> McpEndpoint:
    """For a route with the parameter `site`."""

    def open_site(request: Request) -> None:
        call = call_on(runtime_of(request), caller_of(request), request.path_params["site"])
        request.state.reader = SiteReader(call, base_url_of(request))

    return McpEndpoint(create_server(lambda ctx: _request(ctx).state.reader), open_site)


def all_sites_endpoint(runtime: Runtime) -> McpEndpoint:
    return McpEndpoint(create_all_sites_server(runtime, lambda ctx: caller_of(_request(ctx))))


def _request(context: Context) -> Request:
    assert context.request
    return context.request
