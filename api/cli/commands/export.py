"""The published files, for the owner's own domain."""

from typing import Annotated

import typer

from ....core.paths import typed_path
from ..common import AsJson, Slug, local_call
from ..output import note, say, say_json

app = typer.Typer()


@app.command()
def export(
    site: Slug,
    folder: Annotated[
        str, typer.Argument(metavar="FOLDER", help="Where to write. It is made if need be.")
    ],
    base_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where the folder will be served; else the site's root."),
    ] = None,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="Replace edited files, and those that this site's export did not write."
        ),
    ] = False,
    fresh: Annotated[
        bool | None,
        typer.Option(
            "--keep-fresh/--no-keep-fresh", help="Write them again whenever the site is published."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the published files, for your own web server.

    They are llms.txt, llms-full.txt, the JSON files and each page's Markdown.
    """
    from ....service.publishing.export import export_site
    from ....service.publishing.fresh_exports import keep_fresh, stop_refreshing

    call = local_call(site)
    done = export_site(call.runtime, call.snapshot, typed_path(folder), base_url, force)
    site_now, kept = call.snapshot.site, call.snapshot.site.export
    if fresh or (fresh is None and kept and kept.folder == done.folder):
        keep_fresh(call.runtime, site_now, done.folder, done.base_url)
    elif fresh is False:
        stop_refreshing(call.runtime, site_now)
    if as_json:
        say_json(done)
        return
    say(f"Wrote {len(done.files)} files to {done.folder}, to be served at {done.base_url}/.")
    if done.removed:
        say(f"Files of an earlier export that were removed: {len(done.removed)}.")
    if fresh:
        say("They will be written again after each run and correction.")
    if not (site_now.public_url or call.runtime.settings.public_url):
        note("Search, actions and MCP need a server. Set AGENTLAYER_PUBLIC_URL to link to yours.")
