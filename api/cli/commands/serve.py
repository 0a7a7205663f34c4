"""Commands that keep running: the HTTP server and the demo."""

from contextlib import nullcontext
from typing import Annotated

import typer
from typer import Argument, Option

from ....core.shape import known
from ..common import AsJson, open_runtime
from ..output import progress_bar, say, say_json

app = typer.Typer()
PANEL = "Serve agents"

Host = Annotated[str, Option(help="The address to listen on.")]
Port = Annotated[int | None, Option(help="The port; 8787 unless AGENTLAYER_PORT says otherwise.")]


@app.command(rich_help_panel=PANEL)
def serve(host: Host = "127.0.0.1", port: Port = None, as_json: AsJson = False) -> None:
    """Serve every site's files, actions and MCP over HTTP."""
    from ...rest.server import Server

    server = Server(open_runtime(**known({"port": port})), host)
    if as_json:
        say_json({"url": server.url})
    else:
        say(f"Serving at {server.url}. Ctrl-C stops it.")
    server.run()


@app.command(rich_help_panel=PANEL)
def demo(
    url: Annotated[str | None, Argument(help="A site to use instead of the bundled one.")] = None,
    host: Host = "127.0.0.1",
    port: Port = None,
    as_json: AsJson = False,
) -> None:
    """Analyse the bundled site, or URL, then serve it."""
    from ....publish.publication import Links
    from ....service.demo import demo_analysis
    from ....service.pipeline.analyse import Analysis, analyse
    from ...rest.server import Server
    from ..run_summary import report_run

    runtime = open_runtime(**known({"port": port}))
    server = Server(runtime, host)  # first, so that a busy port is known before a long crawl
    with nullcontext(Analysis(url=url)) if url else demo_analysis(runtime) as request:
        with progress_bar() as on_progress:
            snapshot = analyse(runtime, request, on_progress)
        links = Links(server.url, snapshot.site.slug)
        places = {
            "context": links.to("context.json"),
            "llms": links.to("llms.txt"),
            "search": links.to("search", q="contact"),
            "mcp": links.mcp,
        }
        if as_json:
            say_json({"site": links.slug, "url": server.url, "links": places})
        else:
            report_run(runtime, snapshot, as_json=False)
            say(f"\nServing at {server.url}. Ctrl-C stops it.")
            say("\n".join(f"  {name:<9}{place}" for name, place in places.items()))
        server.run()
