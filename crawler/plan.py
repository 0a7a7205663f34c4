"""What a crawl is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from ..core.document import Document
from ..core.page import Page, PageLink, PageRecord
from ..core.site import CrawlConfig
from ..core.survey import SiteSurvey
from .guard import Guard


@dataclass(frozen=True)
class KnownPage:
    """A page that an earlier run read."""

    record: PageRecord
    links: Callable[[], Sequence[PageLink]]
    """Loads the stored links, to follow when the page has not changed."""


@dataclass(frozen=True)
class CrawlPlan:
    url: str
    config: CrawlConfig
    guard: Guard
    known: Mapping[str, KnownPage] = field(default_factory=dict)
    plain_text: bool = False
    """Plain text and Markdown count as pages too; the sink must be able to parse them."""
    browser_path: str = ""
    """The browser to render with, in place of one found on PATH."""


class PageSink(Protocol):
    """Where pages go. The crawler needs a page's Document for its links, and to judge it."""

    async def parse(self, page: Page) -> Document:
        """Raises Unreadable."""
        ...

    def keep(self, page: Page, document: Document) -> None: ...


class Outcome(Enum):
    READ = auto()
    UNCHANGED = auto()
    """The site answered 304."""
    GONE = auto()
    """The site answered 404 or 410."""
    MOVED = auto()
    """Another URL stands for this one."""
    WITHHELD = auto()
    """The site's owner or the operator does not want it read."""
    FAILED = auto()
    NOT_VISITED = auto()


@dataclass(frozen=True)
class Visit:
    outcome: Outcome
    reason: str = ""
    """Why the page was not read."""


@dataclass(frozen=True)
class CrawlReport:
    home_url: str
    """Where the start URL led."""
    visits: dict[str, Visit]
    """Every URL of the site that was seen."""
    survey: SiteSurvey
