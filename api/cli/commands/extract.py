"""The command that reads single pages."""

from collections.abc import Iterator
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError
from typer import Argument, Option
from w3lib.encoding import html_to_unicode

from ....core.errors import AgentLayerError, InvalidInput
from ....core.paths import names_a_file, typed_path
from ....core.shape import Json, Shape, known
from ..common import AsJson
from ..output import note, say, say_json

app = typer.Typer()


class _Wanted(Shape):
    file: str = ""
    url: str = ""


@app.command()
def extract(
    sources: Annotated[
        list[str] | None, Argument(metavar="FILE|URL", help="Web pages or PDFs.")
    ] = None,
    url: Annotated[
        str, Option("--url", metavar="URL", help="The address that a file was saved from.")
    ] = "",
    listing: Annotated[
        Path | None,
        Option(
            "--from",
            metavar="LIST",
            exists=True,
            dir_okay=False,
            help='A file with one {"file", "url"} object a line.',
        ),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Say why each thing was published, doubted or dropped.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Read single pages and store nothing.

    It prints their Markdown, or with --json a line for each with its facts too.
    """
    if not sources and not listing:
        raise InvalidInput("Name a file or a URL, or give a list with --from.")
    named = (_extract(_from_argument(source, url), explain) for source in sources or ())
    failed = False
    for result in chain(named, _extract_listed(listing, explain) if listing else ()):
        failed |= "error" in result
        if as_json:
            say_json(result)
        elif "error" in result:
            note(f"Error: {result['error']}")
        else:
            say(result["explanation"] if explain else result["markdown"])
    raise typer.Exit(1 if failed else 0)


def _from_argument(source: str, url: str) -> _Wanted:
    return _Wanted(file=source, url=url) if names_a_file(source) else _Wanted(url=source)


def _extract_listed(listing: Path, explain: bool) -> Iterator[Json]:
    _, text = html_to_unicode("text/plain; charset=utf-8", listing.read_bytes())
    for number, line in enumerate(StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            wanted = _Wanted.model_validate_json(line)
        except ValidationError:
            yield {"error": f'Line {number} of the list is not one {{"file", "url"}} object.'}
        else:
            yield _extract(wanted, explain)


def _extract(wanted: _Wanted, explain: bool) -> Json:
    from ....core.settings import Settings
    from ....service.pipeline.single_pages import (
        explain_page,
        extract_page,
        page_from_file,
        page_from_web,
    )

    try:
        if wanted.file:
            page = page_from_file(typed_path(wanted.file), wanted.url)
        else:
            page = page_from_web(Settings.load(), wanted.url)
        return (
            {"url": page.url, "explanation": explain_page(page)} if explain else extract_page(page)
        )
    except AgentLayerError as error:
        return known({"file": wanted.file, "url": wanted.url, "error": str(error)})
