"""Commands that show what is stored."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ....core.access import LOCAL
from ....core.claims import EntityType
from ....core.entities import Knowledge
from ....core.shape import known
from ....core.values import FIELDS, Holds, value_text
from ....language.text import shorten, squash
from ..common import AsJson, Slug, local_call, open_runtime
from ..output import note, plain, say, say_json, say_table

if TYPE_CHECKING:
    from ....core.site import SiteDetails

app = typer.Typer()
_WIDTH = 110


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the sites, with their scores."""
    from ....core.site import SiteSummary
    from ....service.operations.management import all_site_details

    sites = all_site_details(open_runtime(), LOCAL)
    if as_json:
        entries = (
            SiteSummary.model_validate(dict(site)).to_json()
            | known(
                {"status": site.status, "lastError": site.last_error, "paused": site.paused or None}
            )
            for site in sites
        )
        say_json({"sites": list(entries)})
    elif not sites:
        note("There are no sites yet. Add one with `agentlayer analyse URL`.")
    else:
        say_table(
            ("SITE", "STATUS", "SCORE", "PAGES", "REVIEW", "READ AT", "URL"), map(_row, sites)
        )
        for site in sites:
            if trouble := site.last_error or site.warning or site.export_problem:
                note(f"{site.slug}: {trouble}")


def _row(site: "SiteDetails") -> tuple[object, ...]:
    score = site.grade and f"{site.score:g} {site.grade}"
    pages_read = site.coverage and site.coverage.pages_read
    score = f"{score} (provisional)" if site.provisional else score
    status = "paused" if site.paused and site.status == "ready" else site.status
    return site.slug, status, score, pages_read, site.waiting or None, site.as_of, site.url


@app.command()
def show(site: Slug, as_json: AsJson = False) -> None:
    """Show a site's knowledge graph as a tree."""
    snapshot = local_call(site).snapshot
    if as_json:
        knowledge = snapshot.knowledge
        say_json(
            {
                "entities": [entity.to_json() for entity in knowledge.entities],
                "relations": [relation.to_json() for relation in knowledge.relations],
            }
        )
    else:
        say("\n".join(_tree_lines(snapshot.revision.name, snapshot.knowledge)))


def _tree_lines(name: str, knowledge: Knowledge) -> Iterator[str]:
    yield name
    for entity_type in EntityType:
        if entities := knowledge.of_type(entity_type):
            yield f"├─ {entity_type} ({len(entities)})"
        for entity in entities:
            yield f"│  ├─ {entity.key}"
            for fact in entity.facts:
                named = FIELDS[fact.field].holds is Holds.MAP
                label = f"{fact.field} {fact.part}" if named else fact.field
                value = shorten(squash(value_text(fact.value)), _WIDTH)
                yield f"│  │    {label}: {value}{' (disputed)' if fact.rivals else ''}"


@app.command()
def pages(site: Slug, as_json: AsJson = False) -> None:
    """List the pages read, and why others were skipped."""
    from ....publish.files import page_entry
    from ....service.publishing.files import publication_of

    call = local_call(site)
    published = publication_of(call.runtime, call.snapshot, call.runtime.settings.base_url)
    read, skipped = published.pages.read, published.pages.skipped
    if as_json:
        say_json(
            {
                "pages": [page_entry(published, page) for page in read],
                "skipped": [{"url": page.url, "reason": page.reason} for page in skipped],
            }
        )
        return
    say_table(("TYPE", "URL"), ((page.type, page.url) for page in read))
    if skipped:
        say()
        say_table(("SKIPPED", "URL"), sorted((page.reason, page.url) for page in skipped))


@app.command()
def context(
    site: Slug,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Such as products.json or llms.txt.")
    ] = "context.json",
    offset: Annotated[
        int, typer.Option(metavar="N", min=0, help="Where in a long list to begin.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Print a published file."""
    from ....service.publishing.files import FILE_NAMES, file_text, publication_of

    typed = file.strip().lower()
    name = next((n for n in FILE_NAMES if typed == n.partition(".")[0]), typed)
    call = local_call(site)
    published = publication_of(call.runtime, call.snapshot, call.runtime.settings.base_url)
    pieces = file_text(call.snapshot, published, name, offset)
    if as_json and not name.endswith(".json"):
        say_json({"file": name, "text": "".join(pieces)})
        return
    for piece in pieces:
        print(plain(piece), end="\n" if name.endswith(".json") else "")


@app.command()
def remove(site: Slug, as_json: AsJson = False) -> None:
    """Delete a site and all that is stored about it."""
    from ....service.common.sites import find_site, remove_site

    runtime = open_runtime()
    found = find_site(runtime, LOCAL, site)
    remove_site(runtime, found)
    if as_json:
        say_json({"removed": found.slug})
    else:
        say(f"Removed {found.slug}.")
