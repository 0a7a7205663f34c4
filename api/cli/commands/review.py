"""The commands by which an owner finishes what the crawl began."""

import typer

from ....core.access import LOCAL
from ..common import AsJson, Slug, open_runtime
from ..output import say, say_json, say_table

app = typer.Typer()


@app.command()
def review(site: Slug, as_json: AsJson = False) -> None:
    """List the doubtful facts, conflicts and open questions."""
    from ....service.corrections.review import review_items

    items = review_items(open_runtime(), LOCAL, site)
    if as_json:
        say_json({"items": [item.to_json() for item in items]})
    elif items:
        say_table(("ID", "KIND", "NAME", "WHY"), ((i.id, i.kind, i.name, i.reason) for i in items))
    else:
        say("Nothing waits for review.")
