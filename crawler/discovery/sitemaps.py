"""The pages that a site's sitemaps list."""

import re
import zlib
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from itertools import islice, zip_longest
from typing import NamedTuple

from lxml import etree
from scrapy.utils.gz import gunzip
from scrapy.utils.sitemap import Sitemap

from ...core.urls import origin_of
from ...extract.page.names import page_name
from ...extract.reading.links import resolve
from ..limits import MAX_LISTED_URLS, MAX_SITEMAP_BYTES, MAX_SITEMAP_NESTING, MAX_SITEMAPS
from ..selection.scope import CrawlScope
from ..selection.translations import language_mark
from ..transport.fetching import Fetcher, FetchFailed, Stopped, leaves_unknown, request_for, text_of
from .robots import Robots

# What comes before the root, such as a PHP warning, is passed over.
_ROOT = re.compile(r"<(?:\w+:)?(urlset|sitemapindex|rss|feed)[\s>]")
_LEAD_IN = 50_000
_LONGEST_TIME = 40
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[[^<>]*\]\]>)|&(?!#\w+;|(?:amp|lt|gt|quot|apos);)")
_LINE_WITH_URL = re.compile(r"(?:^|[\r\n])[ \t]*((?:https?:/)?/[^\r\n]*)", re.IGNORECASE)
_SITEMAP_NAME = re.compile(
    r"\.xml(?:\.gz)?(?:\?|$)|/sitemap[\w-]*(?:\.(?:txt|php|as[hp]x)|[/_-]\w+/?$|\?)", re.IGNORECASE
)
_USUAL_NAMES = ("sitemap.xml", "sitemap_index.xml", "sitemap.txt")


class SitemapEntries(NamedTuple):
    is_index: bool
    locations: list[str]
    lastmods: Sequence[str] = ()
    """One for each location, as it is written; none from a feed or a plain list."""


def parse_sitemap(body: bytes, limit: int) -> SitemapEntries | None:
    """The URLs in a sitemap of any format, or None if the body is no sitemap."""
    try:
        text = text_of(
            gunzip(body, max_size=MAX_SITEMAP_BYTES) if body[:2] == b"\x1f\x8b" else body
        )
        if not (root := _ROOT.search(text, 0, _LEAD_IN)):
            return None if "<" in text[:_LEAD_IN] else _lines(text, limit)
        # Many sitemaps leave the & of a query as it is, and the parser would drop what follows.
        xml = _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text[root.start() :]).encode()
        if root[1] in ("rss", "feed"):
            return SitemapEntries(False, list(islice(_feed_links(xml), limit)))
        found = [
            (e["loc"], e.get("lastmod", "")[:_LONGEST_TIME]) for e in islice(Sitemap(xml), limit)
        ]
        return SitemapEntries(
            root[1] == "sitemapindex", [f[0] for f in found], [f[1] for f in found]
        )
    except (etree.XMLSyntaxError, StopIteration, ValueError, OSError, EOFError, zlib.error):
        return None


def _lines(text: str, limit: int) -> SitemapEntries | None:
    urls = [line[1].strip() for line in islice(_LINE_WITH_URL.finditer(text), limit)]
    return SitemapEntries(False, urls) if urls else None


def _feed_links(xml: bytes) -> Iterator[str]:
    """RSS has an entry's URL in the text of `link`, and Atom in its `href`."""
    for _, element in etree.iterparse(BytesIO(xml), recover=True, resolve_entities=False):
        if element.tag.rpartition("}")[2] == "link" and element.get("rel") in (None, "alternate"):
            yield element.get("href") or element.text or ""
        element.clear()


@dataclass
class Sitemaps:
    pages: dict[str, str] = field(default_factory=dict)
    """Each URL, with the sitemap that lists it."""
    lastmods: dict[str, str] = field(default_factory=dict)
    read: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    failed: bool = False
    """A request for one got no answer, or a server error."""


async def read_sitemaps(fetcher: Fetcher, scope: CrawlScope, robots: Robots) -> Sitemaps:
    reader = _Reader(fetcher, scope, robots)
    with suppress(Stopped):
        await reader.read(robots.sitemaps, named=True)
        guesses = [f"{scope.origin}{scope.folder}/{_USUAL_NAMES[0]}"]
        guesses += [f"{scope.origin}/{name}" for name in _USUAL_NAMES]
        for guess in filter(robots.allows, guesses):
            if reader.answers_anything or any(map(scope.holds, reader.found.pages)):
                break
            await reader.read([guess], named=False)
    return reader.found


class _Reader:
    def __init__(self, fetcher: Fetcher, scope: CrawlScope, robots: Robots) -> None:
        self.found = Sitemaps()
        self.answers_anything = False
        """A guessed name brought a page in place of a 404, so more guesses are of no use."""
        self._fetcher, self._scope, self._robots = fetcher, scope, robots
        self._tried: set[str] = set()

    async def read(self, urls: list[str], *, named: bool) -> None:
        waiting = deque((self._scope.own_spelling(url), 0) for url in urls)
        while waiting and len(self._tried) < MAX_SITEMAPS:
            url, nesting = waiting.popleft()
            room = MAX_LISTED_URLS - len(self.found.pages)
            if url in self._tried or not room:
                continue
            self._tried.add(url)
            listing = await self._fetch(url, room) if nesting <= MAX_SITEMAP_NESTING else None
            if listing is None:
                self.found.broken += (
                    [url] if (named or nesting) and url not in self.found.pages else []
                )
                continue
            self.found.read.append(url)
            self.found.pages.pop(url, None)
            if listing.is_index:
                # Only robots.txt may send the crawler to another host.
                near = (self._scope.origin, origin_of(url))
                inner = [found for found in listing.locations if origin_of(found) in near]
                waiting += [(found, nesting + 1) for found in _varied(inner)]
            else:
                self.found.lastmods.update(zip(listing.locations, listing.lastmods, strict=False))
                for location in listing.locations:
                    self.found.pages.setdefault(location, url)
                inner = filter(self._may_be_sitemap, listing.locations)
                waiting += [(found, nesting + 1) for found in _varied(list(inner))]

    def _may_be_sitemap(self, url: str) -> bool:
        """Some sites list their other sitemaps as if they were pages."""
        is_named = _SITEMAP_NAME.search(url, len(self._scope.origin))
        return bool(is_named) and self._scope.hosts(url) and self._robots.allows(url)

    async def _fetch(self, url: str, room: int) -> SitemapEntries | None:
        try:
            reply = await self._fetcher.follow(request_for(url, download_maxsize=MAX_SITEMAP_BYTES))
        except Stopped:
            raise
        except FetchFailed:
            self.found.failed = True
            return None
        listing = parse_sitemap(reply.body, room) if reply.status == 200 else None
        if not listing:
            self.found.failed |= leaves_unknown(reply)
            self.answers_anything |= reply.status == 200 and url.endswith(_USUAL_NAMES)
            return None
        entries = {
            self._scope.own_spelling(url): lastmod
            for location, lastmod in zip_longest(listing.locations, listing.lastmods, fillvalue="")
            if location and (url := resolve(reply.url, location)).startswith("http")
        }
        return SitemapEntries(listing.is_index, list(entries), list(entries.values()))


def _varied(urls: list[str]) -> list[str]:
    """Sitemaps with their kinds interleaved, so that a limit cuts only the largest kinds."""
    seen: Counter[str] = Counter()
    ranks: dict[str, tuple[bool, int, bool]] = {}
    for url in urls:
        group = group_of(url)
        ranks[url] = (bool(language_mark(url)), seen[group], "page" not in group)
        seen[group] += 1
    return sorted(ranks, key=ranks.__getitem__)


def group_of(sitemap_url: str) -> str:
    """`products` for sitemap_products_1.xml. Platforms name these in English on every site."""
    words = re.findall(r"[a-z]+", page_name(sitemap_url.removesuffix(".gz")).lower())
    return "-".join(word for word in words if word not in ("sitemap", "wp", "xml"))
