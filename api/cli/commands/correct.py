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


@app.command()
def correct(
    site: Slug,
    entity: Annotated[
        str | None,
        Argument(metavar="ENTITY", help="A key or a name. With none, list the corrections."),
    ] = None,
    field: Annotated[
        str, Argument(metavar="FIELD", help="Such as price, hours.Mo or specs.Weight.")
    ] = "",
    value: Annotated[
        str | None, Argument(metavar="VALUE", help='Such as "12.50 EUR", or JSON.')
    ] = None,
    hide: Annotated[bool, Option("--hide", help="Hide the entity, field or value.")] = False,
    undo: Annotated[bool, Option("--undo", help="Publish the site's own word again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Override or hide a fact, as the site's owner.

    A correction outlasts recrawls. `show` gives the keys and fields.
    """
    from ....core.corrections import NewCorrection
    from ....service.corrections import corrections

    if hide and undo:
        raise InvalidInput("Choose one of --hide and --undo.")
    if not entity and (hide or undo):
        raise InvalidInput("Name the entity, such as product/fw10.")
    runtime = open_runtime()
    if not entity:
        _show(corrections.list_corrections(runtime, LOCAL, site), as_json)
        return
    request = NewCorrection.parse({"entity": entity, "field": field, "value": value, "hide": hide})
    if undo:
        undone = corrections.undo_matching(runtime, LOCAL, site, request)
        if as_json:
            say_json({"undone": [correction.to_json() for correction in undone]})
        else:
            say(f"Undone: {', '.join(f'{c.entity} {_target(c)}'.strip() for c in undone)}.")
        return
    made = corrections.correct(runtime, LOCAL, site, request)
    if as_json:
        say_json(made)
    else:
        _show([made], as_json)


def _show(reports: list["CorrectionReport"], as_json: bool) -> None:
    from ....publish.changes import in_words

    if as_json:
        say_json({"corrections": [report.to_json() for report in reports]})
    elif reports:
        rows = (
            (
                c.entity,
                _target(c),
                "(hidden)" if c.hidden else in_words(c.field, c.value),
                in_words(c.field, c.site_value),
            )
            for c in reports
        )
        say_table(("ENTITY", "FIELD", "PUBLISHED", "THE SITE SAYS"), rows)
    else:
        say("No corrections.")


def _target(correction: "CorrectionReport") -> str:
    return ".".join(filter(None, (correction.field, correction.part)))
