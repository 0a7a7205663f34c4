"""Commands that list and call a site's actions."""

import json
from typing import Annotated

import typer
from typer import Argument

from ....core.errors import InvalidInput
from ..common import AsJson, Slug, local_call
from ..output import say, say_json, say_table

app = typer.Typer()
PANEL = "Ask a site"


@app.command(rich_help_panel=PANEL)
def actions(site: Slug, as_json: AsJson = False) -> None:
    """List the actions that a site offers."""
    from ....publish.files import JSON_FILES
    from ....service.publishing import publication_of

    opened = local_call(site)
    published = publication_of(opened.runtime, opened.snapshot, opened.runtime.settings.base_url)
    if as_json:
        say_json(JSON_FILES["actions.json"](published, 0))
    else:
        rows = (
            (a.name, a.tier, ", ".join(a.input_schema["properties"])) for a in published.actions
        )
        say_table(("ACTION", "TIER", "ARGUMENTS"), rows)


@app.command(rich_help_panel=PANEL)
def call(
    site: Slug,
    action: Annotated[str, Argument(help="A name that `actions` lists.")],
    arguments: Annotated[
        str, Argument(metavar="[JSON]", help="The arguments, as an object.")
    ] = "{}",
    as_json: AsJson = False,
) -> None:
    """Call an action."""
    from ....service.actions.registry import perform

    try:
        parsed = json.loads(arguments.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"The arguments are not JSON: {error}") from None
    result = perform(local_call(site), action, parsed)
    if as_json:
        say_json(result)
    else:
        say(json.dumps(result.to_json(), ensure_ascii=False, indent=2))
