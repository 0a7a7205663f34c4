"""The source library's commands."""

import re
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ....core.errors import InvalidInput
from ....core.shape import Shape
from ....library import replies, requests
from ..common import AsJson
from ..output import progress_bar, say, say_json

_REASONS = {
    "empty_library": "The library is empty. Add to it with `library add` or `library get`.",
    "no_match": "No source has enough of what was asked for. Try other words.",
}
_SPACED = re.compile(r'^(-?(?:dir:)?)([^"]* [^"]*)$', re.IGNORECASE)
# So that -word reaches the query, and -h does not claim -hash.
TAKES_QUERY = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def lines_of(reply: Shape) -> Iterator[str]:
    if isinstance(reply, replies.Cited):
        yield from _source(reply)
    yield from _body(reply)
    match getattr(reply, "more", None):
        case replies.More() as more:
            yield f"\n{more.omitted} more. Go on with --offset {more.next_offset}."
        case replies.MoreInFile() as more:
            yield f"\n{more.omitted} more. All are listed in {more.file}."


def _body(reply: Shape) -> Iterator[str]:
    match reply:
        case replies.SearchReply():
            yield from _results(reply)
        case replies.HitsReply():
            yield from map(_hit, reply.hits) if reply.hits else ["No match in this source."]
        case replies.Contents():
            yield from map(_entry, reply.contents)
        case replies.ReadReply():
            yield from map(_passage, reply.passages) if reply.passages else ["Nothing to show."]
        case replies.Listing():
            yield from (line for source in reply.sources for line in _source(source))
            if not reply.sources:
                yield _REASONS["empty_library"]
        case replies.Added():
            yield f"Read {reply.read}, unchanged {reply.unchanged}, dropped {reply.dropped}."
            yield from (
                f"Skipped {_one_line(entry.source)}: {entry.reason}" for entry in reply.skipped
            )
        case replies.Removed():
            yield f"Sources removed: {reply.removed}."
        case replies.Stats():
            yield from _stats(reply)


def _one_line(address: str) -> str:
    """A file's name may hold a line break, and so pass for a line of the reply."""
    return " ".join(address.splitlines())


def _source(source: replies.Cited) -> Iterator[str]:
    yield f"[{source.id}] {source.title}" + (f", by {source.author}" if source.author else "")
    yield f"  {_one_line(source.source)}"
    if source.warning:
        yield f"  Warning: {source.warning}"


def _results(reply: replies.SearchReply) -> Iterator[str]:
    if reply.reason:
        yield _REASONS[reply.reason]
    for number, result in enumerate(reply.results):
        if number:
            yield ""
        yield from _source(result)
        yield from (f"  Copy: {_one_line(copy)}" for copy in result.copies)
        if result.omitted_copies:
            yield f"  More copies: {result.omitted_copies}"
        if result.missing_words:
            yield f"  Lacks: {', '.join(result.missing_words)}"
        yield f"  Sections that match: {result.hit_count}"
        yield from map(_hit, result.hits)
    if reply.unread:
        yield "\nThese pages may fit, but were not read. Fetch one with `library get URL`."
        yield from (f"  {page.url}  {page.text}".rstrip() for page in reply.unread)
    if reply.omitted_unread:
        yield f"  More unread pages: {reply.omitted_unread}"


def _place(at: replies.Hit | replies.Entry | replies.SectionText) -> str:
    return at.locator if at.locator.startswith("section") else f"{at.locator} (s{at.section})"


def _entry(entry: replies.Entry) -> str:
    return f"  {_place(entry)}: {entry.heading} ({entry.characters:,} characters)"


def _hit(hit: replies.Hit) -> str:
    return f"  {_place(hit)}: {hit.heading}".rstrip(": ") + f"\n      {hit.snippet}"


def _passage(passage: replies.SectionText) -> str:
    citation = ", ".join(filter(None, (passage.title, passage.author, _place(passage))))
    return f"\n── {citation} ──\n{passage.text}"


def _stats(stats: replies.Stats) -> Iterator[str]:
    yield f"Searches: {stats.searches}. Gets and reads: {stats.reads}."
    if stats.served_offline is not None:
        yield f"Served without going online: {stats.served_offline:.0%}."
    lists = {
        "Sources used most": stats.sources,
        "Words searched": stats.words,
        "Searches that found nothing": stats.found_nothing,
    }
    for heading, entries in lists.items():
        if entries:
            yield f"\n{heading}"
            yield from (f"  {entry.count:>5}  {entry.name}" for entry in entries)
    if stats.omitted:
        yield f"\n{stats.omitted} rarer entries are left out. Raise --limit to see them."


if TYPE_CHECKING:
    from ....library.library import Library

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
    max_pages: Annotated[int, Option(min=1, help="The page budget for a site.")] = 200,
    delay_ms: Annotated[int, Option(min=0, help="The pause between requests to a site.")] = 250,
    prune: Annotated[
        bool, Option("--prune", help="Drop missing files even if most of the folder is gone.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Index a folder of books, or crawl a documentation site. Run it again to update."""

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
