"""The source library's commands."""

import re
from collections.abc import Callable
from importlib.resources import files
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ....core.errors import InvalidInput
from ....core.shape import Shape
from ....library import requests
from ..common import AsJson, whole_number
from ..library_text import lines_of
from ..output import progress_bar, say, say_json

if TYPE_CHECKING:
    from ....library.library import Library

_SPACED = re.compile(r'^(-?(?:dir:)?)([^"]* [^"]*)$', re.IGNORECASE)
# So that -word reaches the query, and -h does not claim -hash.
TAKES_QUERY = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


app = typer.Typer()
library = typer.Typer(help="Keep pages and books locally, and read them by section.")
app.add_typer(library, name="library", no_args_is_help=True)

Source = Annotated[str, Argument(help="An id, a URL or a path, as `search` shows them.")]
Query = Annotated[
    list[str], Argument(help='Words or code, "a phrase", "two words"p3, -word, ext:, dir:, site:.')
]
Offset = Annotated[int, Option(min=0, help="Where to go on from, as the last reply said.")]


def _show(as_json: bool, ask: "Callable[[Library], Shape]") -> None:
    from ....core.settings import Settings
    from ....library.library import open_library

    with open_library(Settings.load(), trusted=True) as opened:
        reply = ask(opened)
    if as_json:
        say_json(reply)
    else:
        say("\n".join(lines_of(reply)))


def _query(words: list[str]) -> str:
    """Among several arguments, one with spaces was a phrase before the shell took its quotes."""
    if len(words) > 1 and (option := next((w for w in words if re.match(r"--\w", w)), None)):
        raise InvalidInput(f"There is no option {option}. To search for it, quote the whole query.")
    quoted = (_SPACED.sub(r'\1"\2"', word) for word in words)
    return " ".join(quoted) if len(words) > 1 else words[0]


@library.command(context_settings=TAKES_QUERY)
def search(
    query: Query,
    phrasing: Annotated[
        list[str] | None, Option(help="Another way to ask the same. Give up to five.")
    ] = None,
    limit: Annotated[int, Option(help="The most sources to show.")] = 8,
    offset: Offset = 0,
    as_json: AsJson = False,
) -> None:
    """Rank the stored sources, each with its best sections."""
    asked = {"query": _query(query), "phrasings": phrasing or (), "limit": limit, "offset": offset}
    request = requests.Search.parse(asked)
    _show(as_json, lambda opened: opened.search(request))


@library.command(context_settings=TAKES_QUERY)
def hits(source: Source, query: Query, offset: Offset = 0, as_json: AsJson = False) -> None:
    """List the pages, chapters or sections of one source that match."""
    request = requests.Hits.parse({"source": source, "query": _query(query), "offset": offset})
    _show(as_json, lambda opened: opened.hits(request))


@library.command()
def get(
    url: Annotated[str, Argument(help="A web page, or the id of anything stored.")],
    refresh: Annotated[bool, Option("--refresh", help="Check the page now.")] = False,
    offset: Offset = 0,
    as_json: AsJson = False,
) -> None:
    """Show a table of contents, fetching the page only if needed."""
    request = requests.Get.parse({"url": url, "refresh": refresh, "offset": offset})
    _show(as_json, lambda opened: opened.get(request))


@library.command()
def read(
    source: Source,
    locators: Annotated[
        list[str] | None, Argument(help="Such as 3, 5-7, p12, ch4, s9 or #anchor.")
    ] = None,
    grep: Annotated[str, Option(help="Show only the text around this query's matches.")] = "",
    offset: Offset = 0,
    as_json: AsJson = False,
) -> None:
    """Read parts of a stored source."""
    asked = {"source": source, "locators": " ".join(locators or ()), "grep": grep, "offset": offset}
    _show(as_json, lambda opened: opened.read(requests.Read.parse(asked)))


@library.command("list")
def list_(offset: Offset = 0, as_json: AsJson = False) -> None:
    """List what is stored, last read first."""
    _show(as_json, lambda opened: opened.list(offset))


@library.command()
def stats(
    since: Annotated[str, Argument(help="Such as 24h, 7d or 2026-03-01.")] = "",
    limit: Annotated[int, Option(min=1, max=1000, help="The most entries in each list.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Show what was searched and read."""
    _show(as_json, lambda opened: opened.stats(since, limit))


@library.command()
def add(
    place: Annotated[str, Argument(metavar="FOLDER|FILE|URL", help="What to add.")],
    max_pages: Annotated[
        int, Option(metavar="N", parser=whole_number, help="The page budget for a site.")
    ] = 200,
    delay_ms: Annotated[
        int, Option(metavar="N", parser=whole_number, help="The pause between requests to a site.")
    ] = 250,
    prune: Annotated[
        bool, Option("--prune", help="Drop missing files even if most of the folder is gone.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Index a folder of books, or crawl a documentation site. Run it again to update."""
    if not max_pages:
        raise InvalidInput("--max-pages must be at least 1.")

    def run(opened: "Library") -> Shape:
        with progress_bar() as on_progress:
            return opened.add(place, max_pages, delay_ms, on_progress, prune=prune)

    _show(as_json, run)


@library.command()
def remove(
    source: Source,
    below: Annotated[
        bool, Option("--all", help="Also remove everything below this folder or URL.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Take sources out of the library. The files themselves are left alone."""
    _show(as_json, lambda opened: opened.remove(source.strip(), everything_below=below))


@library.command()
def skill(as_json: AsJson = False) -> None:
    """Print the skill that teaches an agent to use the library."""
    text = (files("agentlayer.library") / "SKILL.md").read_text("utf-8")
    if as_json:
        say_json({"skill": text})
    else:
        say(text.rstrip())


@library.command()
def mcp(as_json: AsJson = False) -> None:
    """Offer the library as MCP tools on stdio, which is always JSON."""
    from ....core.settings import Settings
    from ...mcp.library import serve_library

    serve_library(Settings.load())
