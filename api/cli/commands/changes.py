"""Commands that follow a site over time: its changes and recrawls."""

from typing import Annotated

import typer
from typer import Argument, Option

from ....core.access import LOCAL
from ....core.errors import CrawlFailed
from ....core.shape import known
from ..common import AsJson, as_slug, open_runtime
from ..output import note, progress_bar, say, say_json, say_table

app = typer.Typer()
_PAGE = 500
Time = Annotated[
    str | None, Option(metavar="TIME", help="Such as 2030-01-31 or 2030-01-31T09:00, in UTC.")
]


@app.command()
def changes(
    site: Annotated[
        str | None, Argument(metavar="SITE", callback=as_slug, help="With none, every site.")
    ] = None,
    after: Annotated[str | None, Option(metavar="CURSOR", help="As an earlier call gave.")] = None,
    severity: Annotated[
        str | None, Option(metavar="LEVEL", help="The least to show: info, notable or critical.")
    ] = None,
    entity: Annotated[
        str | None, Option(metavar="KEY", help="One entity, or a type such as product.")
    ] = None,
    since: Time = None,
    until: Time = None,
    org: Annotated[
        str | None, Option(metavar="NAME", help="Whose sites, if not the first organisation's.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List what has changed, oldest first."""
    from ....core.changes import ChangeFeed, ChangeQuery
    from ....publish.changes import headline
    from ....service.changes.feed import own_changes, site_changes
    from ....service.common.sites import find_site

    filters = {"severity": severity, "entity": entity, "since": since, "until": until}
    query = ChangeQuery.parse(known(filters | {"after": after, "limit": _PAGE}))
    runtime = open_runtime()
    one = find_site(runtime, LOCAL, site) if site else None
    feed = ChangeFeed(changes=(), cursor=query.after, more=True)
    while feed.more:
        query = query.replace(after=feed.cursor)
        page = site_changes(runtime, one, query) if one else own_changes(runtime, LOCAL, query, org)
        feed = page.replace(changes=feed.changes + page.changes)
    if as_json:
        say_json(feed)
    elif feed.changes:
        rows = ((c.at, c.site, c.severity, headline(c)) for c in feed.changes)
        say_table(("AT", "SITE", "SEVERITY", "CHANGE"), rows)
        note(f"For later changes only, add --after {feed.cursor}")
    else:
        say("No changes.")


@app.command()
def sweep(
    force: Annotated[bool, Option("--force", help="Recrawl every site, due or not.")] = False,
    as_json: AsJson = False,
) -> None:
    """Recrawl the sites that are due, and send waiting webhooks."""
    from ....service.jobs.sweep import sweep

    with progress_bar() as on_progress:
        done = sweep(open_runtime(), on_progress, force=force)
    if as_json:
        say_json(done)
    elif done.sites:
        rows = ((s.slug, s.status, s.revision, s.last_error or s.warning) for s in done.sites)
        say_table(("SITE", "STATUS", "REVISION", "NOTE"), rows)
    else:
        say("No site is due.")
    if not as_json and (done.delivered or done.undelivered):
        say(f"Webhooks: {done.delivered} delivered, {done.undelivered} not.")
    if failed := [site.slug for site in done.sites if site.last_error]:
        raise CrawlFailed(f"Could not crawl {', '.join(failed)}.")
