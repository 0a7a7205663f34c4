"""MCP on stdio, for one site."""

from dataclasses import replace

from ...core.access import LOCAL, Scope, Tier
from ...service.actions.action import Call
from ...service.common.runtime import Runtime
from ...service.common.sites import open_site
from ...service.publishing.reads import SiteReader
from .protocol import Context, run_on_stdio
from .server import create_server


def serve_stdio(runtime: Runtime, slug: str, tier: Tier, *, owner: bool = False) -> None:
    scopes = (Scope.WRITE,) if owner else ()

    def reader_for(context: Context) -> SiteReader:
        client = context.session.client_params
        name = "".join(filter(str.isprintable, client.client_info.name[:100])) if client else ""
        caller = replace(LOCAL, tier=tier, scopes=scopes, user_agent=name or "stdio")
        call = Call(runtime, caller, open_site(runtime, caller, slug))
        return SiteReader(call, runtime.settings.base_url)

    run_on_stdio(create_server(reader_for))
