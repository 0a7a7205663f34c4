"""The command that speaks MCP on stdio."""

from typing import Annotated

import typer

from ....core.access import Tier
from ..common import AsJson, Slug, local_call

app = typer.Typer()


@app.command()
def mcp(
    site: Slug,
    tier: Annotated[
        Tier, typer.Option(help="Which actions the client may call.", case_sensitive=False)
    ] = Tier.RESTRICTED,
    owner: Annotated[
        bool, typer.Option("--owner", help="Also offer the tools that review and correct the site.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Serve one site to an MCP client on stdio.

    The client starts this command. It speaks JSON, with or without --json.
    """
    from ...mcp.stdio import serve_stdio

    call = local_call(site)
    serve_stdio(call.runtime, call.snapshot.site.slug, tier, owner=owner)
