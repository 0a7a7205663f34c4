"""The pages that a site's sitemaps list."""

import re
from collections import deque
from collections.abc import AsyncIterator
from typing import NamedTuple

from lxml.etree import XMLSyntaxError
from scrapy.utils.sitemap import Sitemap

from ..core.urls import origin_of
from ..extract.page_names import page_name
from ..extract.reading.links import resolve
from .fetching import Fetcher, FetchFailed

MAX_SITEMAPS = 50


class Listed(NamedTuple):
    url: str
    group: str


async def listed_pages(fetcher: Fetcher, origin: str, named: list[str]) -> AsyncIterator[Listed]:
    waiting, seen = deque(named or [f"{origin}/sitemap.xml"]), set[str]()
    while waiting and len(seen) < MAX_SITEMAPS:
        url = waiting.popleft()
        if url in seen or origin_of(url) != origin:
            continue
        seen.add(url)
        try:
            reply = await fetcher.follow(url)
            sitemap = Sitemap(reply.body if reply.status == 200 else b"<urlset/>")
            locations = [found for entry in sitemap if (found := resolve(url, entry["loc"]))]
        except (FetchFailed, XMLSyntaxError, StopIteration):
            continue  # links still lead to most pages
        if sitemap.type == "sitemapindex":
            waiting += locations
        else:
            for location in locations:
                yield Listed(location, group_of(url))


def group_of(sitemap_url: str) -> str:
    """`products` for sitemap_products_1.xml. Platforms name these in English on every site."""
    words = re.findall(r"[a-z]+", page_name(sitemap_url).lower())
    return "-".join(word for word in words if word not in ("sitemap", "wp", "xml"))
