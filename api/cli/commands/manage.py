"""Commands for running many sites: adding a list of them, and changing one's settings."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from ....core.access import LOCAL
from ....core.errors import AgentLayerError, InvalidInput
from ....core.paths import typed_path
from ..common import AsJson, Slug, open_runtime
from ..output import note, say, say_json, say_table

app = typer.Typer()
_MAX_LIST_BYTES = 2**20


@app.command("import")
def import_(
    file: Annotated[
        str, Argument(metavar="FILE", help="One address a line, or a CSV. `-` is standard input.")
    ],
    private: Annotated[
        bool, Option("--private", help="Reading them needs a key, unless a line says otherwise.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add the sites of a list, and queue their crawls.

    A CSV with headings may have the columns url, name, slug, visibility and publicUrl.
    """
    from ....service.operations.site_lists import add_sites

    shared = {"visibility": "private"} if private else {}
    lines = add_sites(open_runtime(), LOCAL, _list_text(file), shared)
    if as_json:
        say_json({"sites": [line.to_json() for line in lines]})
    else:
        rows = ((line.line, line.url, line.outcome, line.slug or line.error) for line in lines)
        say_table(("LINE", "URL", "OUTCOME", "SITE"), rows)
        if any(line.outcome == "added" for line in lines):
            note("A running server or worker now reads them. Without one, run `agentlayer sweep`.")
    if refused := sum(line.outcome == "refused" for line in lines):
        raise AgentLayerError(f"Lines that were refused: {refused}.")


def _list_text(file: str) -> str:
    from w3lib.encoding import html_to_unicode

    try:
        with sys.stdin.buffer if file == "-" else typed_path(file).open("rb") as source:
            content = source.read(_MAX_LIST_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > _MAX_LIST_BYTES:
        raise InvalidInput("A list may have 1 MB at most.")
    text = html_to_unicode(None, content)[1]  # UTF-8, or what its byte order mark says
    if "\ufffd" in text:
        raise InvalidInput(f"{file} is not UTF-8 text. In a spreadsheet, save it as CSV UTF-8.")
    return text


@app.command("set")
def set_(
    site: Slug,
    name: Annotated[
        str | None, Option(metavar="TEXT", help="Its name in lists, alerts and reports.")
    ] = None,
    public_url: Annotated[
        str | None, Option(metavar="URL", help="Its own domain. '' removes it.")
    ] = None,
    paused: Annotated[
        bool | None, Option("--pause/--resume", help="Stop or restart its scheduled crawls.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Name or pause a site, or give it its own domain."""
    from ....service.operations.management import SiteChange, update_site

    given = {"name": name, "publicUrl": public_url, "paused": paused}
    change = {field: value for field, value in given.items() if value is not None}
    if not change:
        raise InvalidInput("Give --name, --public-url, --pause or --resume.")
    details = update_site(open_runtime(), LOCAL, site, SiteChange.parse(change))
    if as_json:
        say_json(details.replace(webhook_secret=""))
        return
    state = "is paused, and stays published" if details.paused else "is crawled on schedule"
    say(f"{details.slug} {state}.")
    if details.public_url:
        say(f"Its own domain is {details.public_url}.")
