"""robots.txt, as RFC 9309 has it."""

from urllib.parse import urljoin

from protego import Protego

from ..core.errors import CrawlFailed
from ..core.product import NAME


class Robots:
    def __init__(self, url: str, text: str, *, respected: bool) -> None:
        self.text = text
        self._rules = Protego.parse(text)
        self._respected = respected
        self.sitemaps = [urljoin(url, location) for location in self._rules.sitemaps]

    @classmethod
    def from_reply(cls, url: str, status: int, body: bytes, *, respected: bool) -> "Robots":
        """A 4xx allows everything. A 5xx forbids everything."""
        if status >= 500 and respected:
            raise CrawlFailed(f"{url} answered {status}, which forbids crawling until it is back.")
        text = body.decode("utf-8-sig", errors="replace") if status == 200 else ""
        return cls(url, text, respected=respected)

    def allows(self, url: str) -> bool:
        return not self._respected or self._rules.can_fetch(url, NAME)
