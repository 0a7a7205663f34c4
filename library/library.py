"""The library's use cases."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from ..core.clock import now
from ..core.errors import AgentLayerError, InvalidInput, NotFound
from ..core.paths import names_a_file, typed_path
from ..core.progress import OnProgress, ignore_progress
from ..core.settings import Settings
from ..core.urls import typed_url
from . import replies, requests, views
from .catalogue import Catalogue
from .database import connected
from .matching import fold_copies, matches
from .query import parse_query
from .snippets import Finder
from .sources import Source, is_due, parts_at
from .usage import read_since, record_use, usage_stats

if TYPE_CHECKING:
    from .web import Web


class Library:
    """`trusted` is for what was typed on this machine, which may name a private origin."""

    def __init__(self, connection: Connection, settings: Settings, trusted: bool) -> None:
        self._connection, self._settings, self._trusted = connection, settings, trusted
        self._catalogue = Catalogue(connection)

    def search(self, request: requests.Search) -> replies.SearchReply:
        query = parse_query(request.query)
        found = fold_copies(matches(self._catalogue, query))
        record_use(self._connection, "search", query=request.query, found=bool(found))
        if not found:
            reason = "empty_library" if self._catalogue.is_empty() else "no_match"
            return replies.SearchReply(results=(), reason=reason)
        shown, more = replies.window(found, request.offset, request.limit)
        finder = Finder(query, self._catalogue.index)
        results = (views.found(self._catalogue, finder, *entry) for entry in shown)
        return replies.SearchReply(results=tuple(results), more=more)

    def hits(self, request: requests.Hits) -> replies.HitsReply:
        source = self._stored(request.source)
        numbers, finder = self._matching(source, request.query)
        self._used("hits", source, query=request.query)
        return views.hits(self._catalogue, finder, source, numbers, request.offset)

    def get(self, request: requests.Get) -> replies.Contents:
        source, online = self._find(request.url), False
        if not source or (not source.is_file and (request.refresh or is_due(source, now()))):
            by_id = source.address if source and request.url.isdecimal() else ""
            source, online = self._fetch(by_id or request.url), True
        self._used("get", source, online=online)
        return views.contents(source, self._catalogue.parts(source), online, request.offset)

    def read(self, request: requests.Read) -> replies.ReadReply:
        source = self._stored(request.source)
        parts, finder = self._catalogue.parts(source), None
        if request.locators:
            parts = parts_at(source, parts, request.locators)
        if request.grep:
            numbers, finder = self._matching(source, request.grep)
            parts = [part for part in parts if part.number in numbers]
        self._used("read", source, query=request.grep)
        return views.passages(source, parts, finder, request.offset)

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
    ) -> replies.Added:
        """A file, a folder or a site."""
        if names_a_file(place):
            from .folders import add_folder  # readers and crawlers are slow to import

            tally = add_folder(self._catalogue, _path(place), on_progress)
        else:
            tally = self._web().add_site(typed_url(place), max_pages, delay_ms, on_progress)
        return tally.reply(self._settings.library_file.absolute().with_suffix(".skipped.txt"))

    def remove(self, name: str, *, everything_below: bool = False) -> replies.Removed:
        if everything_below:
            place = str(_path(name)) if names_a_file(name) else typed_url(name)
            sources = [source for source in self._catalogue.all() if source.is_within(place)]
        else:
            sources = [source] if (source := self._find(name)) else []
        if not sources:
            hint = "" if everything_below else " For a whole folder or site, add --all."
            raise NotFound(f"{name[:200]!r} is not in the library.{hint}")
        for source in sources:
            self._catalogue.drop(source)
        return replies.Removed(removed=len(sources))

    def _web(self) -> "Web":
        from .web import Web

        return Web(self._catalogue, self._settings, self._trusted)

    def _fetch(self, name: str) -> Source:
        if name.isdecimal() or names_a_file(name):
            raise NotFound(f"{name[:200]!r} is not in the library. `library add` adds files.")
        try:
            return self._web().get_page(typed_url(name))
        except AgentLayerError:
            record_use(self._connection, "get", source=name, found=False, online=True)
            raise

    def _find(self, name: str) -> Source | None:
        """Only what is stored: a path is looked up, never opened."""
        if name.isdecimal():
            return next(iter(self._catalogue.with_ids([int(name[:18])])), None)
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

    def _matching(self, source: Source, text: str) -> tuple[set[int], Finder]:
        query = parse_query(text)
        numbers = {n for match in matches(self._catalogue, query, source) for n in match.numbers}
        return numbers, Finder(query, self._catalogue.index)

    def _used(self, action: str, source: Source, query: str = "", online: bool = False) -> None:
        record_use(self._connection, action, query=query, source=source.address, online=online)
        self._catalogue.mark_read(source)


def _path(name: str) -> Path:
    """Links are followed in the folders only, so a linked book keeps the name it was added by."""
    path = typed_path(name)
    return path.parent.resolve() / path.name if path.is_file() else path.resolve()


@contextmanager
def open_library(settings: Settings, *, trusted: bool) -> Iterator[Library]:
    with connected(settings.library_file) as connection:
        yield Library(connection, settings, trusted)
