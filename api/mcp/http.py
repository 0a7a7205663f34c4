"""MCP over stateless streamable HTTP, as an ASGI application."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from anyio.to_thread import run_sync
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from ...service.publishing.reads import SiteReader
from .protocol import Context
from .server import create_server

_JSON, _EVENTS = "application/json", "text/event-stream"


def _reader_of(context: Context) -> SiteReader:
    assert context.request
    return context.request.state.reader


class McpEndpoint:
    def __init__(self, reader_for: Callable[[Request], SiteReader]) -> None:
        self._reader_for = reader_for
        server = create_server(_reader_of)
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
        request.state.reader = await run_sync(self._reader_for, request)
        accepted = request.headers.get("accept", "").lower()
        manager = (
            self._as_events if _EVENTS in accepted and _JSON not in accepted else self._as_json
        )
        # The library would refuse a client that names only one of the two.
        MutableHeaders(scope=scope)["accept"] = f"{_JSON}, {_EVENTS}"
        await manager.handle_request(scope, receive, send)
