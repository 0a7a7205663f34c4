"""A site, its crawl settings and its revisions."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import Field

from .shape import Input, Shape


class Visibility(StrEnum):
    PUBLIC = "public"
    PRIVATE = "private"


class CrawlConfig(Input):
    max_pages: int = Field(default=200, ge=1, le=100_000)
    max_depth: int = Field(default=6, ge=0, le=100)
    """Links followed from the start page. A page in a sitemap is at depth 1."""
    concurrency: int = Field(default=4, ge=1, le=64)
    delay_ms: int = Field(default=250, ge=0, le=60_000)
    timeout_ms: int = Field(default=30_000, ge=100, le=300_000)
    render: Literal["auto", "never", "always"] = "auto"
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    respect_robots: bool = True


class Site(Shape):
    id: str
    org_id: str
    slug: str
    url: str
    created_at: datetime
    name: str = ""
    visibility: Visibility = Visibility.PUBLIC
    config: CrawlConfig = Field(default_factory=CrawlConfig)
    trusted: bool = False
    """The URL was typed on this machine, so its origin may be a private address."""
    revision: int = 0
    """The number of the current revision; 0 until the first run ends."""


class Coverage(Shape):
    pages_read: int
    pages_known: int


class Revision(Shape):
    """What one run published. The large parts are stored apart, and named here by digest."""

    number: int
    as_of: datetime
    url: str
    """Where the start URL led."""
    name: str
    coverage: Coverage
    counts: dict[str, int]
    """Entities by type."""
    pages_digest: str
    knowledge_digest: str
    context_digest: str
    language: str = ""


class SiteSummary(Shape):
    slug: str
    url: str
    visibility: Visibility
    name: str = ""
    revision: int = 0
    as_of: datetime | None = None
    coverage: Coverage | None = None
    entities: dict[str, int] = Field(default_factory=dict)
    """How many of each type."""
