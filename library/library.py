"""The library's use cases."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from ..core.clock import now
from ..core.errors import AgentLayerError, InvalidInput, NotFound
from ..core.paths import names_a_file, typed_path
from ..core.progress import OnProgress, ignore_progress
from ..core.settings import Settings
from ..core.urls import fragment_of, typed_url
from ..search.index.terms import words
from . import replies, requests, views
from .catalogue import Catalogue
from .database import connected
from .locators import parts_at, parts_from
from .query import parse_query
from .ranking import Ranking, fold_copies, ranked
from .snippets import Finder
from .sources import READER, Source, is_due, is_within
from .unread import Unread
from .usage import read_since, record_use, usage_stats

if TYPE_CHECKING:
    from .web import Web


class Library:
    """With `trusted`, the caller is a person on this machine, who may name a private origin."""

    def __init__(self, connection: Connection, settings: Settings, trusted: bool) -> None:
        self._connection, self._settings, self._trusted = connection, settings, trusted
        self._catalogue, self._unread = Catalogue(connection), Unread(connection)

    def search(self, request: requests.Search) -> replies.SearchReply:
        query = parse_query(request.query)
        phrasings = (text for text in request.phrasings if words(text) and text != request.query)
        queries = [query, *map(query.reworded, phrasings)]
        rankings = [Ranking(self._catalogue, own) for own in queries]
        found = fold_copies(ranked(rankings))
        record_use(self._connection, "search", query=request.query, found=bool(found))
        unread = [] if request.offset else self._unread.fitting(rankings)
        reply = replies.SearchReply(
            results=(),
            unread=tuple(unread[: views.MAX_UNREAD]),
            omitted_unread=len(unread[views.MAX_UNREAD :]),
        )
        if not found:
            return reply.replace(
                reason="empty_library" if self._catalogue.is_empty() else "no_match"
            )
        shown, more = replies.window(found, request.offset, request.limit)
        finder = self._finder(rankings)
        results = (
            views.found(self._catalogue, finder, match, source, copies)
            for match, copies in shown
            if (source := self._catalogue.with_id(match.source.id))
        )
        return reply.replace(results=tuple(results), more=more)

    def hits(self, request: requests.Hits) -> replies.HitsReply:
        source = self._stored(self._without_fragment(request.source)[0])
        numbers, finder = self._matching(source, request.query)
        self._used("hits", source, query=request.query)
        return views.hits(self._catalogue, finder, source, numbers, request.offset)

    def get(self, request: requests.Get) -> replies.Contents:
        name, fragment = self._without_fragment(request.url)
        source, online = self._find(name), False
        if not source or _needs_fetching(source, request.refresh, fragment):
            by_id = source.address if source and name.isdecimal() else ""
            source, online = self._fetch(by_id or name), True
        self._used("get", source, online=online)
        parts = self._catalogue.parts(source)
        if fragment and (chosen := parts_from(self._catalogue, source, parts, fragment)):
            entries = views.section_entries(source, chosen)
        elif len(bookmarks := self._catalogue.bookmarks(source)) > 1:  # one is only a title
            entries = views.bookmark_entries(source, parts, bookmarks)
        else:
            entries = views.section_entries(source, parts)
        return views.contents(source, entries, online, request.offset)

    def read(self, request: requests.Read) -> replies.ReadReply:
        name, fragment = self._without_fragment(request.source)
        source, warning = self._stored(name), ""
        parts, finder = self._catalogue.parts(source), None
        if request.locators.startswith("#"):
            fragment = fragment_of(request.locators)
        if request.locators and not request.locators.startswith("#"):
            parts = parts_at(source, parts, request.locators)
        elif fragment:
            chosen = parts_from(self._catalogue, source, parts, fragment)
            parts, warning = chosen or parts, "" if chosen else _no_anchor(source, fragment)
        if request.grep:
            numbers, finder = self._matching(source, request.grep)
            parts = [part for part in parts if part.number in numbers]
        self._used("read", source, query=request.grep)
        reply = views.passages(source, parts, finder, request.offset)
        return reply.replace(warning=f"{warning} {reply.warning}".strip())

    def list(self, offset: int = 0) -> replies.Listing:
        return views.listing(self._catalogue.all(), offset)

    def stats(self, since: str = "", limit: int = 10) -> replies.Stats:
        return usage_stats(self._connection, read_since(since) if since else None, limit)

    def add(
        self,
        place: str,
        max_pages: int = 200,
        delay_ms: int = 250,
        on_progress: OnProgress = ignore_progress,
        *,
        prune: bool = False,
    ) -> replies.Added:
        """Add or update a file, a folder or a site."""
        if names_a_file(place):
            from .folders import add_folder  # readers and crawlers are slow to import

            counts = add_folder(self._catalogue, _path(place), on_progress, prune=prune)
        else:
            counts = self._web().add_site(typed_url(place), max_pages, delay_ms, on_progress)
        return counts.reply(self._settings.library_file.absolute().with_suffix(".skipped.txt"))

    def remove(self, name: str, *, everything_below: bool = False) -> replies.Removed:
        unread = []
        if everything_below:
            place = str(_path(name)) if names_a_file(name) else typed_url(name)
            sources = [s for s in self._catalogue.all() if is_within(s.address, place)]
            unread = [address for address in self._unread.addresses() if is_within(address, place)]
        else:
            sources = [source] if (source := self._find(name)) else []
        if not sources and not unread:
            hint = "" if everything_below else " For a whole folder or site, add --all."
            raise NotFound(f"{name[:200]!r} is not in the library.{hint}")
        self._unread.forget(unread)
        self._catalogue.erase(sources)
        return replies.Removed(removed=len(sources))

    def _web(self) -> "Web":
        from .web import Web

        return Web(self._catalogue, self._unread, self._settings, self._trusted)

    def _fetch(self, name: str) -> Source:
        if name.isdecimal() or names_a_file(name):
            raise NotFound(f"{name[:200]!r} is not in the library. `library add` adds files.")
        try:
            return self._web().get_page(typed_url(name))
        except AgentLayerError:
            record_use(self._connection, "get", source=name, found=False, online=True)
            raise

    def _find(self, name: str) -> Source | None:
        """The stored source with this id, path or URL. No file is opened."""
        if name.isdecimal():
            return self._catalogue.with_id(int(name[:18]))
        try:
            return self._catalogue.at(str(_path(name))) or self._catalogue.at(typed_url(name))
        except (InvalidInput, OSError, RuntimeError, ValueError):
            return None

    def _stored(self, name: str) -> Source:
        source = self._find(name)
        if not source:
            raise NotFound(f"{name[:200]!r} is not in the library. Get or add it first.")
        if not source.sections:
            raise NotFound(f"{source.address} has no stored text: {source.failure}.")
        return source

    def _without_fragment(self, name: str) -> tuple[str, str]:
        """A source's name, and the fragment after it. A file's path may hold a # of its own."""
        if (source := self._find(name)) and source.is_file and "://" not in name:
            return name, ""
        at = name.find("#") if "://" in name else name.rfind("#")
        return (name[:at], fragment_of(name[at:])) if at > 0 else (name, "")

    def _matching(self, source: Source, text: str) -> tuple[set[int], Finder]:
        ranking = Ranking(self._catalogue, parse_query(text))
        numbers = {number for match in ranking.matches(source.id) for number in match.numbers}
        return numbers, self._finder([ranking])

    def _finder(self, rankings: Iterable[Ranking]) -> Finder:
        clauses = (keyword.clause for ranking in rankings for keyword in ranking.keywords)
        return Finder(clauses, self._catalogue.index)

    def _used(self, action: str, source: Source, query: str = "", online: bool = False) -> None:
        record_use(self._connection, action, query=query, source=source.address, online=online)
        self._catalogue.mark_read(source)


def _needs_fetching(source: Source, refresh: bool, fragment: str) -> bool:
    lacks_anchors = bool(fragment) and source.reader < READER and not source.failed_at
    return not source.is_file and (refresh or lacks_anchors or is_due(source, now()))


def _no_anchor(source: Source, fragment: str) -> str:
    said = f"It has no anchor {fragment[:100]!r}, so this is read from its start."
    older = " An earlier release stored it without anchors: get or add it again."
    return said + older if source.reader < READER else said


def _path(name: str) -> Path:
    """Links are followed in the folders only, so a linked book keeps the name it was added by."""
    path = typed_path(name)
    return path.parent.resolve() / path.name if path.is_file() else path.resolve()


@contextmanager
def open_library(settings: Settings, *, trusted: bool) -> Iterator[Library]:
    with connected(settings.library_file) as connection:
        yield Library(connection, settings, trusted)
