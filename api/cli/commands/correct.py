"""The command for an owner's corrections."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ....core.access import LOCAL
from ....core.errors import InvalidInput
from ..common import AsJson, Slug, open_runtime
from ..output import say, say_json, say_table

if TYPE_CHECKING:
    from ....core.corrections import CorrectionReport

app = typer.Typer()
_WITH_NAMED_PARTS = (
    "hours",
    "specs",
    "facts",
    "links",
    "limits",
    "variants",
    "price",
    "availability",
)
Url = Annotated[str, Option(help="The page that says it. It goes with --quote.")]
Quote = Annotated[str, Option(help="That page's own words, which are checked.")]


@app.command()
def correct(
    site: Slug,
    entity: Annotated[
        str | None,
        Argument(metavar="ENTITY", help="A key or a name. With none, list the corrections."),
    ] = None,
    field: Annotated[
        str, Argument(metavar="FIELD", help="Such as price, hours or variants.Large.")
    ] = "",
    value: Annotated[
        str | None, Argument(metavar="VALUE", help='Such as "12.50 EUR", or JSON.')
    ] = None,
    add: Annotated[bool, Option("--add", help="Add to a list, and keep what is there.")] = False,
    exact: Annotated[
        bool, Option("--exact", help="Drop the terms of a price that VALUE leaves out.")
    ] = False,
    reject: Annotated[
        bool, Option("--reject", help="It was misread: drop the fact, and leave the page.")
    ] = False,
    hide: Annotated[bool, Option("--hide", help="Keep it from agents, in pages too.")] = False,
    undo: Annotated[
        bool, Option("--undo", help="Take corrections back. ENTITY may be an id.")
    ] = False,
    url: Url = "",
    quote: Quote = "",
    as_json: AsJson = False,
) -> None:
    """Correct, reject or hide a fact, as the site's owner.

    A correction outlasts recrawls. `show` gives the keys and fields.
    """
    from ....core.corrections import NewCorrection
    from ....service.corrections import corrections

    flags = {"add": add, "reject": reject, "hide": hide}
    if sum(flags.values()) + undo > 1:
        raise InvalidInput("Choose one of --add, --reject, --hide and --undo.")
    if not entity and (undo or any(flags.values())):
        raise InvalidInput("Name the entity, such as product/fw10.")
    runtime = open_runtime()
    if not entity:
        show_corrections(corrections.list_corrections(runtime, LOCAL, site), as_json)
        return
    wanted = {"entity": entity, "field": field, "value": value, "exact": exact}
    request = NewCorrection.parse(wanted | flags | {"url": url, "quote": quote})
    if undo:
        undone = corrections.undo_matching(runtime, LOCAL, site, request)
        if as_json:
            say_json({"undone": [correction.to_json() for correction in undone]})
        else:
            say(f"Undone: {', '.join(f'{c.entity} {_target(c)}'.strip() for c in undone)}.")
        return
    show_made(corrections.correct(runtime, LOCAL, site, request), as_json)


def show_made(made: "CorrectionReport", as_json: bool) -> None:
    if as_json:
        say_json(made)
    else:
        show_corrections([made, *getattr(made, "also", ())], as_json)


def show_corrections(reports: list["CorrectionReport"], as_json: bool) -> None:
    from ....publish.changes import in_words

    if as_json:
        say_json({"corrections": [report.to_json() for report in reports]})
    elif reports:
        rows = (
            (c.id, c.entity, _target(c), _outcome(c), in_words(c.field, c.site_value))
            for c in reports
        )
        say_table(("ID", "ENTITY", "FIELD", "PUBLISHED", "THE SITE SAYS"), rows)
    else:
        say("No corrections.")


def _outcome(correction: "CorrectionReport") -> str:
    from ....publish.changes import in_words

    if correction.value is not None:
        return in_words(correction.field, correction.value)
    outcomes = {"hide": "hidden", "merge": f"merged into {correction.into}"}
    return f"({outcomes.get(correction.kind, f'{correction.kind}ed')}: {correction.name})"


def _target(correction: "CorrectionReport") -> str:
    """The part of a list of texts is only its value again, squeezed."""
    is_named = correction.field in _WITH_NAMED_PARTS or correction.value is None
    return ".".join(filter(None, (correction.field, correction.part if is_named else "")))
