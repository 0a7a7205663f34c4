"""Commands that read a site."""

from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from ....core.access import LOCAL
from ....core.shape import known
from ..common import AsJson, Slug, open_runtime, whole_number
from ..output import progress_bar

app = typer.Typer()


def _number(text: str) -> Any:
    return Option(metavar="N", parser=whole_number, help=text)


@app.command("analyze", hidden=True)
@app.command()
def analyse(
    url: Annotated[
        str, Argument(metavar="URL", help="Where to start, or the slug of a site to recrawl.")
    ],
    slug: Annotated[
        str | None, Option(metavar="NAME", help="The site's name in commands and routes.")
    ] = None,
    max_pages: Annotated[int | None, _number("The most pages to read (200).")] = None,
    max_depth: Annotated[int | None, _number("The most links to follow in a row (6).")] = None,
    concurrency: Annotated[int | None, _number("Requests at once (4).")] = None,
    delay_ms: Annotated[int | None, _number("The pause between requests (250).")] = None,
    timeout_ms: Annotated[int | None, _number("The time allowed for a page (30000).")] = None,
    recrawl_interval_ms: Annotated[
        int | None, _number("The time between recrawls (21600000, six hours).")
    ] = None,
    render: Annotated[
        Literal["auto", "never", "always"] | None,
        Option(help="When to use a browser (auto).", case_sensitive=False),
    ] = None,
    include: Annotated[
        list[str] | None, Option(metavar="PATTERN", help="Read only such paths, as '/shop/*'.")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="PATTERN", help="Skip such paths. '' clears the list.")
    ] = None,
    private: Annotated[
        bool | None, Option("--private/--public", help="Whether reading it needs a key (public).")
    ] = None,
    llm: Annotated[
        bool | None, Option("--llm/--no-llm", help="Whether AGENTLAYER_LLM, if set, fills gaps.")
    ] = None,
    robots: Annotated[
        bool | None,
        Option("--respect-robots/--ignore-robots", help="Ignore robots.txt only on your own site."),
    ] = None,
    accept_removals: Annotated[
        bool, Option("--accept-removals", help="Accept that much of the site has gone at once.")
    ] = False,
    org: Annotated[
        str | None, Option(metavar="NAME", help="The organisation that owns it.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Crawl a site and publish it, or crawl it again.

    A path in the URL keeps the crawl in that folder. A site remembers its settings.
    Those of a new site are in brackets.
    """
    from ....service.pipeline.analyse import Analysis, analyse
    from ..run_summary import report_run

    config = {
        "max_pages": max_pages,
        "max_depth": max_depth,
        "concurrency": concurrency,
        "delay_ms": delay_ms,
        "timeout_ms": timeout_ms,
        "render": render,
        "use_llm": llm,
        "respect_robots": robots,
        "recrawl_interval_ms": recrawl_interval_ms,
    }
    config = known(config)
    for name, patterns in {"include": include, "exclude": exclude}.items():
        if patterns:  # an empty pattern clears the stored list
            config[name] = [pattern for pattern in patterns if pattern.strip()]
    visibility = {True: "private", False: "public", None: None}[private]
    request = {"url": url, "slug": slug, "org": org, "visibility": visibility}
    request |= {"config": config, "accept_removals": accept_removals}
    runtime = open_runtime()
    with progress_bar() as on_progress:
        snapshot = analyse(runtime, Analysis.parse(request), on_progress)
    report_run(runtime, snapshot, as_json)


@app.command()
def rebuild(site: Slug, as_json: AsJson = False) -> None:
    """Derive everything again from the stored pages.

    No request goes to the site.
    """
    from ....service.common.sites import find_site
    from ....service.pipeline.run import rebuild
    from ..run_summary import report_run

    runtime = open_runtime()
    with progress_bar() as on_progress:
        snapshot = rebuild(runtime, find_site(runtime, LOCAL, site), on_progress)
    report_run(runtime, snapshot, as_json)
