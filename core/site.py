"""A site, its crawl settings and its revisions."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, field_validator

from .destinations import Destination, TypedFormat, WebhookFormat
from .errors import InvalidInput
from .progress import Progress
from .shape import Input, Shape
from .typed import AnyCase, Line, ungrouped
from .urls import typed_url

_HOUR_MS = 3_600_000


def _web_url(typed: str) -> str:
    try:
        return typed_url(typed)
    except InvalidInput as error:
        raise ValueError(str(error)) from None  # so that the message names the field


WebUrl = Annotated[str, AfterValidator(_web_url)]


class Visibility(StrEnum):
    PUBLIC = "public"
    PRIVATE = "private"


TypedVisibility = Annotated[Visibility, AnyCase]


class CrawlConfig(Input):
    max_pages: int = Field(default=200, ge=1, le=100_000)
    max_depth: int = Field(default=6, ge=0, le=100)
    """Links followed from the start page. A page in a sitemap is at depth 1."""
    concurrency: int = Field(default=4, ge=1, le=64)
    delay_ms: int = Field(default=250, ge=0, le=60_000)
    timeout_ms: int = Field(default=30_000, ge=100, le=300_000)
    render: Annotated[Literal["auto", "never", "always"], AnyCase] = "auto"
    include: tuple[Line, ...] = Field(default=(), max_length=100)
    exclude: tuple[Line, ...] = Field(default=(), max_length=100)
    respect_robots: bool = True
    recrawl_interval_ms: int = Field(default=6 * _HOUR_MS, ge=60_000, le=366 * 24 * _HOUR_MS)
    webhooks: dict[Annotated[str, Field(pattern="^[a-z_]{1,40}$")], Destination] = Field(
        default_factory=dict, max_length=20
    )
    """Where submissions go: by the action's name, else `default`."""
    webhook_format: TypedFormat = WebhookFormat.JSON
    """For those of `webhooks` that are web addresses."""
    use_llm: bool = True
    """Whether the installation's model, if it has one, may fill gaps."""

    _counts = field_validator(
        "max_pages", "delay_ms", "timeout_ms", "recrawl_interval_ms", mode="before"
    )(ungrouped)


class KeptExport(Shape):
    """An export that is written again whenever the site is published."""

    folder: str
    base_url: str
    was_private: bool = False
    """The site has been private ever since the export was set up."""
    version: str = ""
    """Names the state of the site that was last exported."""
    problem: str = ""
    """Why the latest attempt failed."""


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
    visibility_chosen: bool = False
    """Someone set `visibility`, so it is not merely the default."""
    webhook_setters: dict[str, str] = Field(default_factory=dict)
    """Who set each of `config.webhooks`, as `Caller.actor` names them."""
    refusals: int = 0
    """How many crawls have found the site closed to us since one last read it."""
    public_url: str = ""
    """The site's own domain, such as https://ai.example.com."""
    paused: bool = False
    """It stays published, but is not crawled on schedule."""
    export: KeptExport | None = None

    @property
    def is_withdrawn(self) -> bool:
        """Two crawls agree that the site has withdrawn its consent, so it is not served."""
        return self.refusals >= 2


class Coverage(Shape):
    pages_read: int
    pages_known: int


class CrawlCounts(Shape):
    """What one crawl did. A page that failed but was read before counts as `kept` too."""

    read: int
    """Fetched, or confirmed by the site to be unchanged."""
    kept: int
    """Still published from an earlier crawl, though this one did not confirm them."""
    failed: int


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
    record_digest: str
    """The `SiteRecord`: what the site itself says, beneath any corrections."""
    start_url: str
    stamp: str
    """Names the extractors and settings that made the claims."""
    scope: str
    """Names the settings that decided which pages could be found."""
    template_pages: int
    """How many pages the template was learnt from."""
    language: str = ""
    traits_digest: str = ""
    """The `SiteTraits`, which the score is made from."""
    earlier_bodies: dict[str, str] = Field(default_factory=dict)
    """By URL, the copies that back facts which their pages no longer state."""
    warning: str = ""
    """Why the run was flagged."""
    vanishing_since: datetime | None = None
    """Set while facts that vanished all at once are held back."""
    last_crawl: CrawlCounts | None = None
    edits_digest: str = ""
    """The `Edits` that the owner's corrections make to pages and events, if any."""
    waiting: int = 0
    """How many doubtful facts and conflicts wait for the owner's review."""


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
    waiting: int = 0
    """How many doubtful facts and conflicts wait for review."""
    score: float | None = None
    grade: str = ""
    provisional: bool = False
    """The score is from too few of the site's pages."""
    last_crawl: CrawlCounts | None = None
    removals_held: bool = False
    """Facts that vanished all at once are still published. See `acceptRemovals`."""
    warning: str = ""
    """Why the last run was flagged."""


class SiteStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    READY = "ready"
    ERROR = "error"


class SiteDetails(SiteSummary):
    """A site as its own organisation sees it."""

    status: SiteStatus
    config: dict[str, object]
    """Every crawl setting, defaults included."""
    created_at: datetime
    public_url: str = ""
    paused: bool = False
    withdrawn: bool = False
    """The site has withdrawn its consent, so nothing of it is served."""
    export_problem: str = ""
    """Why the export that is kept fresh could not be written."""
    progress: Progress | None = None
    last_error: str = ""
    last_run_at: datetime | None = None
    next_run_at: datetime | None = None
    webhook_secret: str = ""
    """Signs what is sent to `config.webhooks`."""
