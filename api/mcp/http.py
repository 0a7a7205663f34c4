"""MCP over stateless streamable HTTP, as an ASGI application."""

from collections.abc import Callable

from anyio.to_thread import run_sync
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from .resources import Opened
from .server import Context, create_server


def _opened(context: Context) -> Opened:
    assert context.request
    return context.request.state.opened


class McpEndpoint:
    def __init__(self, open_for: Callable[[Request], Opened]) -> None:
        self._open_for = open_for
        self.sessions = StreamableHTTPSessionManager(
            create_server(_opened),
            json_response=True,
            stateless=True,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        origin = request.headers.get("origin")
        if origin and origin.partition("://")[2] != request.url.netloc:
            raise HTTPException(403, "MCP is not served to pages of another origin.")
        request.state.opened = await run_sync(self._open_for, request)
        # Replies are JSON, which every client reads; the library would refuse those that
        # name only one of the two types.
        MutableHeaders(scope=scope)["accept"] = "application/json, text/event-stream"
        await self.sessions.handle_request(scope, receive, send)
