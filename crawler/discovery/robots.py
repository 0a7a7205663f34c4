"""Fetching a site's robots.txt, and what it allows this crawler."""

import re

from protego import Protego

from ...core.errors import CrawlFailed
from ...core.product import NAME
from ...core.robots import RobotsRules
from ...core.skips import Skip
from ...extract.reading.links import resolve
from ..limits import MAX_ROBOTS_BYTES
from ..transport.fetching import EndlessRedirects, Fetcher, FetchFailed, request_for, text_of


class Robots:
    def __init__(self, url: str, text: str, *, respected: bool = True) -> None:
        self.text = text
        self.sitemaps = [found for s in Protego.parse(text).sitemaps if (found := resolve(url, s))]
        self._rules = RobotsRules(text if respected else "", NAME)
        self.crawl_delay = self._rules.crawl_delay

    def objection(self, url: str) -> Skip | None:
        if not self._rules.allows(url):
            return Skip.ROBOTS
        return None if self._rules.allows_ai_input(url) else Skip.NO_AI_INPUT

    def allows(self, url: str) -> bool:
        return not self.objection(url)


async def fetch_robots(fetcher: Fetcher, origin: str, *, respected: bool) -> Robots:
    """A 4xx allows everything. A 5xx, or no answer, forbids everything."""
    url = f"{origin}/robots.txt"
    try:
        reply = await fetcher.follow(request_for(url, {"Accept": "text/plain,*/*;q=0.8"}))
    except FetchFailed as error:
        if respected and not isinstance(error, EndlessRedirects):
            raise CrawlFailed(f"Cannot reach {url}: {error}.") from None
        return Robots(url, "")
    if reply.status >= 500 and respected:
        raise CrawlFailed(
            f"{url} answered {reply.status}, which forbids crawling until it is back."
        )
    body = reply.body if 200 <= reply.status < 300 else b""
    if len(body) > MAX_ROBOTS_BYTES:
        body = body[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
    text = text_of(body)
    is_a_page = text.lstrip().startswith("<") and not re.search("(?im)^user-agent:", text)
    return Robots(reply.url, "" if is_a_page else text, respected=respected)
