"""What every MCP server here shares: stdio, and how results and errors are reported."""

import logging
from collections.abc import Callable
from typing import Any

import anyio
import mcp_types as types
from anyio.to_thread import run_sync
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from ...core.errors import AgentLayerError, Denied, UnknownTool, public_message
from ...core.shape import Shape, compact_json

log = logging.getLogger(__name__)

Context = ServerRequestContext[Any, Any]


def run_on_stdio(server: Server) -> None:
    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


async def tool_result(context: Context, run: Callable[[], Shape]) -> types.CallToolResult:
    """Runs a tool. A failure is a result, which the model sees. An unknown tool is an error."""
    try:
        result = (await run_sync(run)).to_json()
    except UnknownTool as error:
        raise MCPError(code=types.INVALID_PARAMS, message=reported(error)) from None
    except Exception as error:
        cause = types.TextContent(text=reported(error))
        meta = None
        if isinstance(error, Denied) and context.request:
            from .sign_in import ask_to_sign_in  # stdio does without FastAPI's import

            meta = ask_to_sign_in(context.request, error)
        return types.CallToolResult(content=[cause], is_error=True, _meta=meta)
    # Some clients show the model only the text, and some only the structure.
    text = types.TextContent(text=compact_json(result))
    return types.CallToolResult(content=[text], structured_content=result)


def reported(error: Exception) -> str:
    """What the client is told. The cause of an unexpected error goes to the log."""
    if not isinstance(error, AgentLayerError):
        log.error("An MCP request failed.", exc_info=error)
    return public_message(error)
