"""MCP on stdio, for one site."""

from dataclasses import replace

import anyio
from mcp.server.stdio import stdio_server

from ...core.access import LOCAL, Tier
from ...service.actions.action import Call
from ...service.runtime import Runtime
from ...service.sites import open_site
from .resources import Opened
from .server import Context, create_server


def serve_stdio(runtime: Runtime, slug: str, tier: Tier) -> None:
    def open_for(context: Context) -> Opened:
        client = context.session.client_params
        name = "".join(filter(str.isprintable, client.client_info.name[:100])) if client else ""
        caller = replace(LOCAL, tier=tier, scopes=(), user_agent=name or "stdio")
        call = Call(runtime, caller, open_site(runtime, caller, slug))
        return Opened(call, runtime.settings.base_url)

    server = create_server(open_for)

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)
