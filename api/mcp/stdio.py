"""MCP on stdio, for one site."""

import anyio
from mcp.server.stdio import stdio_server

from ...core.access import LOCAL
from ...service.actions.action import Call
from ...service.runtime import Runtime
from ...service.sites import open_site
from .server import create_server


def serve_stdio(runtime: Runtime, slug: str) -> None:
    server = create_server(lambda _: Call(runtime, LOCAL, open_site(runtime, LOCAL, slug)))

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)
