"""URLs that are likely to be one page. One goes first, and the others wait to see."""

from collections import defaultdict

from .url_forms import options, page_key, slug_of


class Twins:
    def __init__(self) -> None:
        self._members: dict[str, list[str]] = defaultdict(list)
        self._first: dict[str, str] = {}
        self._slugs: dict[str, str] = {}

    def add(self, url: str) -> None:
        self._members[page_key(url)].append(url)

    def of(self, url: str) -> list[str]:
        return self._members[page_key(url)]

    def claim(self, url: str) -> None:
        key = page_key(url)
        first = self._first.get(key)
        if not first or (options(first) and not options(url)):
            self._first[key] = url
        self._slugs.setdefault(slug_of(url), url)

    def release(self, url: str) -> bool:
        """For a URL that gave no page. True if its twins were waiting on it."""
        if self._slugs.get(slug_of(url)) == url:
            del self._slugs[slug_of(url)]
        return self._first.get(page_key(url)) == url and bool(self._first.pop(page_key(url)))

    def ahead_of(self, url: str) -> str:
        """The twin that went first. A filtered view does not stand for the page itself."""
        first = self._first.get(page_key(url), url)
        return "" if first == url or (options(first) and not options(url)) else first

    def has_namesake(self, url: str) -> bool:
        slug = slug_of(url)
        return bool(slug) and self._slugs.get(slug, url) != url
