"""Asking a shop for its listing, under the crawl's rules: robots.txt, the guard and the pace."""

import json
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from itertools import count

from scrapy.http import Response

from ...core.page import Page
from ..discovery.robots import Robots
from ..limits import MAX_CATALOGUE_PAGES
from ..selection.scope import CrawlScope
from ..transport.fetching import Fetcher, FetchFailed, request_for, text_of
from .entry import Entry, entries_in


class Disallowed(FetchFailed):
    """robots.txt disallows the listing."""


@dataclass(frozen=True)
class Shop:
    fetcher: Fetcher
    scope: CrawlScope
    robots: Robots
    home: Page

    def shows(self, sign: str) -> bool:
        """Whether the home page or its headers hold this lower-case text."""
        return sign.encode() in self.home.body.lower() or sign in str(self.home.headers).lower()

    async def get(self, url: str) -> tuple[list[Entry] | Entry, Response]:
        """The JSON array or object at `url`. Raises FetchFailed for any other reply."""
        if not self.robots.allows(url):
            raise Disallowed("disallowed by robots.txt")
        request = request_for(url, {"Accept": "application/json"})
        response = await self.fetcher.follow(request, self._permits)
        if response.status != 200:
            raise FetchFailed(f"HTTP {response.status}")
        text = text_of(response.body)
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            data = None
        if isinstance(data, dict):
            return Entry(data, text, url), response
        if isinstance(data, list):
            return list(entries_in(text, url)), response
        raise FetchFailed("the reply is not JSON")

    async def pages(
        self, url_of: Callable[[int], str], member: str, limit: int
    ) -> AsyncIterator[tuple[list[Entry], Response]]:
        """The new entries of each page, until one has none. `member` holds a page's array, if any.

        Raises FetchFailed at a page that fails, and after `limit` entries.
        """
        seen: set[str] = set()
        for number in count(1):
            found, response = await self.get(url_of(number))
            if isinstance(found, Entry):
                if not isinstance(found.data.get(member), list):
                    raise FetchFailed("the reply is no list of products")
                found = found.children(member)
            new = {entry.text("id"): entry for entry in found if entry.text("id") not in seen}
            if not new:
                return
            room = limit - len(seen)
            seen.update(new)
            yield list(new.values())[:room], response
            if len(seen) > limit or number >= MAX_CATALOGUE_PAGES:
                raise FetchFailed(f"only the first {min(len(seen), limit):,} entries are read")

    def _permits(self, url: str) -> bool:
        return self.scope.hosts(url) and self.robots.allows(url)
