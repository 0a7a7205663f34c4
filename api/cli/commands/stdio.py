"""The command that speaks MCP on stdio."""

import typer

from ..common import AsJson, Slug, local_call

app = typer.Typer()


@app.command(rich_help_panel="Serve agents")
def mcp(site: Slug, as_json: AsJson = False) -> None:
    """Offer a site's actions as MCP tools on stdio, which is always JSON."""
    from ...mcp.stdio import serve_stdio

    call = local_call(site)
    serve_stdio(call.runtime, call.snapshot.site.slug)
