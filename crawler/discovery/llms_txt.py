"""The llms.txt that a site serves itself: its owner's choice of pages."""

import re
from typing import NamedTuple

from ...core.page import Link
from ...extract.reading.links import resolve
from ..limits import MAX_LINKS_PER_PAGE, MAX_LLMS_TXT_BYTES
from ..selection.scope import CrawlScope
from ..transport.fetching import Fetcher, FetchFailed, leaves_unknown, request_for, text_of
from .robots import Robots

_LINK = re.compile(r"\[([^\[\]\n]{0,200})\]\(<?([^\s()<>]+)|(https?://[^\s()<>\"`]*[\w/])")
_MARKDOWN = re.compile(r"(?:(?<=/)index(?:\.html)?)?\.md$")


class LlmsTxt(NamedTuple):
    url: str
    text: str
    links: list[Link]
    """Those that lead into the site."""


async def read_llms_txt(fetcher: Fetcher, scope: CrawlScope, robots: Robots) -> LlmsTxt | None:
    """None if the site has none. Raises FetchFailed if that cannot be told."""
    failure = None
    for folder in dict.fromkeys([scope.folder, ""]):
        request = request_for(f"{scope.origin}{folder}/llms.txt")
        try:
            reply = await fetcher.follow(request, lambda u: scope.hosts(u) and robots.allows(u))
        except FetchFailed as error:
            failure = error
            continue
        text = text_of(reply.body[:MAX_LLMS_TXT_BYTES]).strip()
        if reply.status == 200 and text and not text.startswith("<"):
            return LlmsTxt(reply.url, text, _links(reply.url, text, scope))
        if leaves_unknown(reply):
            failure = FetchFailed(f"HTTP {reply.status}")
    if failure:
        raise failure
    return None


def _links(base: str, text: str, scope: CrawlScope) -> list[Link]:
    links: dict[str, Link] = {}
    for match in _LINK.finditer(text):
        url = scope.own_spelling(resolve(base, match[2] or match[3]))
        if scope.holds(url):
            links.setdefault(url, Link(url, match[1] or ""))
        if len(links) == MAX_LINKS_PER_PAGE:
            break
    return list(links.values())


def page_behind(url: str) -> str:
    """The page of which a `.md` URL is the Markdown version; any other URL as it is."""
    return _MARKDOWN.sub("", url)
