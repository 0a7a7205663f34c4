"""URLs that are likely to be one page. One goes first, and the others wait to see."""

from collections import defaultdict
from functools import cache

from ...core.page import PageType
from ...extract.page.names import type_by_path
from .url_forms import options, page_key, slug_of


class DuplicateUrls:
    """URLs that may be one page: they share a `page_key` or, for a product, the last segment."""

    def __init__(self) -> None:
        self._duplicates: dict[str, list[str]] = defaultdict(list)
        self._namesakes: dict[str, list[str]] = defaultdict(list)
        self._first_duplicate: dict[str, str] = {}
        self._first_namesake: dict[str, str] = {}
        self._products: set[str] = set()
        self._key = cache(page_key)

    def add(self, url: str) -> bool:
        """Registers a URL. True if no duplicate of it was seen before."""
        duplicates = self._duplicates[self._key(url)]
        duplicates.append(url)
        if slug := slug_of(url):
            self._namesakes[slug].append(url)
        return len(duplicates) == 1

    def of(self, url: str) -> list[str]:
        """The URL's duplicates. Shops show one product in many folders."""
        namesakes = self._namesakes.get(slug_of(url), [])
        return self._duplicates[self._key(url)] + (namesakes if self._is_product(url) else [])

    def claim(self, url: str) -> None:
        key = self._key(url)
        first = self._first_duplicate.get(key)
        if not first or (options(first) and not options(url)):
            self._first_duplicate[key] = url
        if slug := slug_of(url):
            self._first_namesake.setdefault(slug, url)

    def mark_product(self, url: str) -> None:
        self._products.add(url)

    def release(self, url: str) -> list[str]:
        """Notes that a URL gave no page. Returns the duplicates that were waiting on it."""
        waiting: list[str] = []
        for first, members, key in (
            (self._first_duplicate, self._duplicates, self._key(url)),
            (self._first_namesake, self._namesakes, slug_of(url)),
        ):
            if first.get(key) == url:
                del first[key]
                waiting += members[key]
        return waiting

    def ahead_of(self, url: str) -> str:
        """The duplicate that was fetched first. A filtered view does not count as the page."""
        first = self._first_duplicate.get(self._key(url), url)
        return "" if first == url or (options(first) and not options(url)) else first

    def namesake_of(self, url: str) -> str:
        first = self._first_namesake.get(slug_of(url), url)
        return "" if first == url else first

    def repeats_a_product(self, url: str) -> bool:
        first = self.namesake_of(url)
        return bool(first) and self._is_product(first)

    def _is_product(self, url: str) -> bool:
        return url in self._products or type_by_path(url) is PageType.PRODUCT
