"""Commands that keep running: the HTTP server, the worker and the demo."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ....core.shape import known
from ..common import AsJson, not_blank, open_runtime
from ..output import progress_bar, say, say_json, sigterm_as_ctrl_c

if TYPE_CHECKING:
    from ....service.common.runtime import Runtime

app = typer.Typer()

Host = Annotated[
    str, Option(metavar="ADDRESS", callback=not_blank, help="The address to listen on.")
]
Port = Annotated[
    int | None, Option(metavar="N", min=0, max=65535, help="If not AGENTLAYER_PORT, or 8787.")
]


@app.command()
def serve(
    host: Host = "127.0.0.1",
    port: Port = None,
    worker: Annotated[bool, Option(help="Also recrawl sites and send webhooks.")] = True,
    as_json: AsJson = False,
) -> None:
    """Serve the dashboard and every site over HTTP and MCP."""
    from ....service.access.keys import first_admin_key
    from ....service.jobs.worker import Worker
    from ...server.app import Server

    runtime = open_runtime(port=port)
    server, first = Server(runtime, host), first_admin_key(runtime)
    if as_json:
        say_json(known({"url": server.url, "adminKey": first and first.key}))
    else:
        say(f"Serving at {server.url}/, which is also the dashboard. Ctrl-C stops it.")
        if first:
            say(f"Your admin key, shown only this once: {first.key}")
    with _until_stopped(runtime), Worker(runtime) if worker else nullcontext():
        server.run()


@app.command()
def worker(as_json: AsJson = False) -> None:
    """Keep recrawling and sending webhooks, without serving."""
    from ....service.jobs.worker import Worker

    runtime = open_runtime()
    with _until_stopped(runtime), Worker(runtime) as working:
        if as_json:
            say_json({"status": "working"})
        else:
            say("Working. Ctrl-C stops it.")
        working.wait()


@app.command()
def demo(
    url: Annotated[
        str | None, Argument(metavar="URL", help="A site to use instead of the bundled one.")
    ] = None,
    host: Host = "127.0.0.1",
    port: Port = None,
    as_json: AsJson = False,
) -> None:
    """Analyse the bundled shop, or URL, and serve it."""
    from ....publish.publication import Links
    from ....service.jobs.worker import Worker
    from ....service.operations.demo import demo_analysis, demo_key
    from ....service.pipeline.analyse import Analysis, analyse
    from ...server.app import Server
    from ..run_summary import report_run

    runtime = open_runtime(port=port)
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
            "dashboard": f"{server.url}/sign-in#key={demo_key(runtime)}",
        }
        if as_json:
            say_json({"site": links.slug, "url": server.url, "links": places})
        else:
            report_run(runtime, snapshot, as_json=False)
            say(f"\nServing at {server.url}. Ctrl-C stops it.")
            say("\n".join(f"  {name:<11}{place}" for name, place in places.items()))
        with _until_stopped(runtime), Worker(runtime):
            server.run()


@contextmanager
def _until_stopped(runtime: "Runtime") -> Iterator[None]:
    """On Ctrl-C or SIGTERM, requests are finished and jobs are handed back."""
    from ....core.process import configure_logs
    from ....service.jobs.cleaner import cleaning

    configure_logs(runtime.settings)
    with sigterm_as_ctrl_c(), suppress(KeyboardInterrupt), cleaning(runtime):
        yield
