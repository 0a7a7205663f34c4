"""Linked style sheets, which decide what text is seen. Each is fetched once a run."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, islice

from ...core.page import Page, Stylesheet
from ...core.urls import host_of, origin_of
from ...extract.reading.links import base_url, resolve, stylesheet_url
from ...extract.reading.parse import html_tree
from ..guard import is_on_private_network
from ..limits import MAX_STYLESHEET_BYTES, MAX_STYLESHEET_BYTES_PER_PAGE, MAX_STYLESHEETS
from .fetching import Fetcher, FetchFailed, header, request_for, text_of
from .pace import UNPACED

_TAGS = re.compile(rb"<(?i:link|base)\s[^<>]*>")
_LOADS_STYLES = re.compile(rb"style|^<base", re.IGNORECASE)
_IMPORT = re.compile(r"""@import\s*(?:url\()?\s*["']?([^"')\s;]{1,2000})["']?\s*\)?\s*;""")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_MAX_TAG_BYTES = 100_000
_MAX_FAILURES = 3
"""After so many requests with no reply, no more are made: to the site, or to all other hosts."""


def sheet_hosts(site_url: str) -> Callable[[str], bool]:
    """A test of which URLs a site's sheets may be at.

    A site on a private network keeps to its own host, so that no outsider learns of its crawl.
    """
    is_private = is_on_private_network(site_url)
    return lambda url: host_of(url) == host_of(site_url) if is_private else url.startswith("http")


class Stylesheets:
    def __init__(
        self, fetcher: Fetcher, site_url: str, permits: Callable[[str], bool], *, paced: bool
    ) -> None:
        """Unless `paced`, they are fetched one after another with no pause."""
        self._fetcher, self._origin, self._paced = fetcher, origin_of(site_url), paced
        is_within_reach = sheet_hosts(site_url)
        self._permits: Callable[[str], bool] = lambda url: is_within_reach(url) and permits(url)
        self._fetched: dict[str, Stylesheet | None] = {}
        """None for one that failed, and may be back."""
        self._asked: set[str] = set()
        self._failures = Counter[bool]()
        """By whether the sheet was the site's own."""
        self._turn = asyncio.Lock()

    async def of_page(self, page: Page, earlier: Sequence[Stylesheet]) -> tuple[Stylesheet, ...]:
        """The sheets that a page links to. `earlier` are those that it was last read with."""
        tags = b"".join(filter(_LOADS_STYLES.search, _TAGS.findall(page.body)))
        urls = _linked_urls(page.url, tags[:_MAX_TAG_BYTES]) if tags else []
        return await self.current(
            [u for u in urls if u in self._fetched or self._permits(u)], earlier
        )

    async def current(
        self, urls: Iterable[str], earlier: Sequence[Stylesheet]
    ) -> tuple[Stylesheet, ...]:
        """The sheets at these URLs. One that fails keeps its earlier text."""
        before = {sheet.url.partition("?")[0]: sheet for sheet in earlier}
        before |= {sheet.url: sheet for sheet in earlier}
        sheets: list[Stylesheet] = []
        for url in islice(urls, MAX_STYLESHEETS):
            old = before.get(url) or Stylesheet(url, _text(before.get(url.partition("?")[0])))
            if url not in self._fetched:
                async with self._turn:
                    await self._fetch(old._replace(url=url))
            sheets.append(self._fetched.get(url) or old._replace(url=url))
        sizes = accumulate(len(sheet.text) for sheet in sheets)
        return tuple(
            sheet if size <= MAX_STYLESHEET_BYTES_PER_PAGE else Stylesheet(sheet.url)
            for sheet, size in zip(sheets, sizes, strict=True)
        )

    async def _fetch(self, old: Stylesheet) -> None:
        if old.url in self._asked or len(self._asked) >= MAX_STYLESHEETS:
            return
        self._asked.add(old.url)
        sheet = await self._download(old)
        imported: list[str] = []
        if sheet and sheet is not old and "@import" in sheet.text:
            for name in _IMPORT.findall(_COMMENT.sub("", sheet.text)):
                if (url := resolve(old.url, name)) and self._permits(url):
                    await self._fetch(Stylesheet(url))
                    imported.append(_text(self._fetched.get(url)))
        if sheet and imported:  # a 304 would not speak for the imports, so it has no validators
            sheet = Stylesheet(old.url, "\n".join([*imported, sheet.text])[:MAX_STYLESHEET_BYTES])
        self._fetched[old.url] = sheet

    async def _download(self, old: Stylesheet) -> Stylesheet | None:
        is_own = origin_of(old.url) == self._origin
        if self._failures[is_own] >= _MAX_FAILURES:
            return None
        headers = {"If-None-Match": old.etag, "If-Modified-Since": old.last_modified}
        meta = {"download_maxsize": MAX_STYLESHEET_BYTES, UNPACED: not (self._paced and is_own)}
        request = request_for(old.url, headers | {"Accept": "text/css,*/*;q=0.1"}, **meta)
        try:
            reply = await self._fetcher.follow(request, self._permits)
        except FetchFailed:
            self._failures[is_own] += 1
            return None
        if reply.status == 304:
            return old
        if reply.status in (404, 410):
            return Stylesheet(old.url)
        if reply.status != 200 or reply.body.lstrip().startswith(b"<"):
            return None
        validators = header(reply, "ETag"), header(reply, "Last-Modified")
        return Stylesheet(old.url, text_of(reply.body), *validators)


def _text(sheet: Stylesheet | None) -> str:
    return sheet.text if sheet else ""


def _linked_urls(page_url: str, tags: bytes) -> list[str]:
    root = html_tree(tags)
    base = base_url(root, page_url)
    return list(dict.fromkeys(filter(None, (stylesheet_url(e, base) for e in root.iter("link")))))
