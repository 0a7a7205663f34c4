"""URLs that are likely to be one page. One goes first, and the others wait to see."""

from collections import defaultdict
from functools import cache

from ...core.page import PageType
from ...extract.page.names import type_by_path
from .url_forms import options, page_key, slug_of


class DuplicateUrls:
    """Twins share a `page_key`. Namesakes share only their last segment."""

    def __init__(self) -> None:
        self._twins: dict[str, list[str]] = defaultdict(list)
        self._namesakes: dict[str, list[str]] = defaultdict(list)
        self._first_twin: dict[str, str] = {}
        self._first_namesake: dict[str, str] = {}
        self._products: set[str] = set()
        self._key = cache(page_key)

    def add(self, url: str) -> bool:
        """True if it is the first of its twins to be seen."""
        twins = self._twins[self._key(url)]
        twins.append(url)
        if slug := slug_of(url):
            self._namesakes[slug].append(url)
        return len(twins) == 1

    def of(self, url: str) -> list[str]:
        """Shops show one product in many folders, so a product's namesakes are its twins."""
        namesakes = self._namesakes.get(slug_of(url), [])
        return self._twins[self._key(url)] + (namesakes if self._is_product(url) else [])

    def claim(self, url: str) -> None:
        key = self._key(url)
        first = self._first_twin.get(key)
        if not first or (options(first) and not options(url)):
            self._first_twin[key] = url
        if slug := slug_of(url):
            self._first_namesake.setdefault(slug, url)

    def mark_product(self, url: str) -> None:
        self._products.add(url)

    def release(self, url: str) -> list[str]:
        """For a URL that gave no page. Returns those that were waiting on it."""
        waiting: list[str] = []
        for first, members, key in (
            (self._first_twin, self._twins, self._key(url)),
            (self._first_namesake, self._namesakes, slug_of(url)),
        ):
            if first.get(key) == url:
                del first[key]
                waiting += members[key]
        return waiting

    def ahead_of(self, url: str) -> str:
        """The twin that went first. A filtered view does not stand for the page itself."""
        first = self._first_twin.get(self._key(url), url)
        return "" if first == url or (options(first) and not options(url)) else first

    def namesake_of(self, url: str) -> str:
        first = self._first_namesake.get(slug_of(url), url)
        return "" if first == url else first

    def repeats_a_product(self, url: str) -> bool:
        first = self.namesake_of(url)
        return bool(first) and self._is_product(first)

    def _is_product(self, url: str) -> bool:
        return url in self._products or type_by_path(url) is PageType.PRODUCT
