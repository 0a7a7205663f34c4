"""What a crawl is given, and what it gives back."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from ..core.catalogue import Listing
from ..core.document import Document
from ..core.page import Link, Page, PageRecord, SiteSurvey, Stylesheet
from ..core.site import CrawlConfig
from ..core.workers import Workers
from ..extract.reading.packing import PackedDocument
from .guard import Guard


@dataclass(frozen=True)
class KnownPage:
    """A page that an earlier run read."""

    record: PageRecord
    links: Callable[[], Sequence[Link]]
    """Loads the stored links, to follow when the page has not changed."""
    holds_facts: bool = False
    stored: Callable[[], Page] | None = None
    """Loads the page itself, to tell whether a new URL is a copy of it."""
    stylesheets: Callable[[], Sequence[Stylesheet]] = tuple
    """Loads those that it was read with."""


@dataclass(frozen=True)
class CrawlPlan:
    url: str
    config: CrawlConfig
    guard: Guard
    known: Mapping[str, KnownPage] = field(default_factory=dict)
    parse_text: Callable[[Page], Document] | None = None
    """Reads whatever is not HTML. With it, plain text and Markdown count as pages too."""
    workers: Workers = field(default_factory=lambda: Workers(patience=math.inf))
    browser_path: str = ""
    """The browser to render with, in place of one found on PATH."""
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)
    """An `Authorization` header by origin."""
    earlier_skips: Mapping[str, str] = field(default_factory=dict)
    """The reason for each URL that the last run saw and did not read."""
    earlier_survey: SiteSurvey = field(default_factory=SiteSurvey)
    reads_catalogue: bool = False
    """Whether to read a shop platform's own list of products too."""
    trusts_lastmod: bool = False
    """Whether to ask first for the known pages whose `lastmod` in the sitemap has changed."""

    @property
    def one_page(self) -> bool:
        """Whether only the URL itself is wanted, so that nothing is spent on discovery."""
        return self.config.max_pages == 1 and self.config.max_depth == 0


PageSink = Callable[[Page, PackedDocument, Sequence[Link]], None]
"""Takes each page that is worth keeping, with the links that the crawl follows from it."""


class Outcome(Enum):
    READ = auto()
    UNCHANGED = auto()
    """The site answered 304."""
    GONE = auto()
    """The site answered 404 or 410."""
    MOVED = auto()
    """Another URL stands for this one."""
    WITHHELD = auto()
    """The site's owner or the operator does not want it read, or it is no page worth reading."""
    FAILED = auto()
    NOT_VISITED = auto()


@dataclass(frozen=True)
class FetchResult:
    outcome: Outcome
    reason: str = ""
    """Why the page was not read."""
    target: str = ""
    """The URL that stands for a page that has moved."""

    @property
    def succeeded(self) -> bool:
        return self.outcome in (Outcome.READ, Outcome.UNCHANGED)


def destination(url: str, visits: Mapping[str, FetchResult]) -> str:
    """Where redirects and copies lead from a URL. Empty if they lead in a circle."""
    passed: set[str] = set()
    while (visit := visits.get(url)) and visit.target:
        if url in passed:
            return ""
        passed.add(url)
        url = visit.target
    return url


@dataclass(frozen=True)
class CrawlReport:
    home_url: str
    """Where the start URL led."""
    survey: SiteSurvey
    visits: dict[str, FetchResult] = field(repr=False)  # asyncio.run takes the repr of its result
    """Every URL of the site that was seen."""
    lastmods: dict[str, str] = field(default_factory=dict, repr=False, kw_only=True)
    """What the sitemaps give as each URL's `lastmod`."""
    listing: Listing | None = field(default=None, repr=False)
