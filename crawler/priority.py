"""How much a page is likely to be worth, before it is fetched."""

import re
from urllib.parse import urlsplit

from ..core.page import PageType
from ..core.urls import path_segments
from ..extract.page_names import type_by_group, type_by_name, type_by_path

_WORTH = {
    PageType.PRICING: 100,
    PageType.CONTACT: 100,
    PageType.POLICY: 90,
    PageType.FAQ: 90,
    PageType.ABOUT: 85,
    PageType.SERVICE: 60,
    PageType.PRODUCT: 60,
    PageType.LISTING: 40,
    PageType.DOCS: 35,
    PageType.ARTICLE: 20,
}
_UNKNOWN = 50
_PER_LEVEL = 3
_LATER_PAGE = re.compile(r"[/?&]paged?[/=]\d+")


def priority_of(url: str, text: str, group: str, depth: int) -> float:
    likely = type_by_path(url) or type_by_group(group) or type_by_name(text)
    worth = _WORTH.get(likely, _UNKNOWN) if likely else _UNKNOWN
    if _LATER_PAGE.search(url):
        worth = min(worth, 15)
    return worth - _PER_LEVEL * depth - (30 if urlsplit(url).query else 0)


def bucket_of(url: str, group: str) -> str:
    """Pages that are likely to be of one kind. Those at the top level have little in common."""
    segments = path_segments(url)
    return group or (f"/{segments[0]}" if len(segments) > 1 else "/")
