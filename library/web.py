"""Fetching pages into the library, through the crawler and its guard."""

from collections.abc import Sequence
from datetime import UTC, datetime

from ..core.clock import now
from ..core.document import Document
from ..core.errors import CrawlFailed
from ..core.page import Link, Page, PageRecord, PageType
from ..core.progress import OnProgress, ignore_progress
from ..core.settings import Settings
from ..core.site import CrawlConfig
from ..core.skips import Skip
from ..core.urls import bare_host, origin_of
from ..core.workers import Workers
from ..crawler.crawl.run import crawl
from ..crawler.guard import Guard
from ..crawler.plan import CrawlPlan, CrawlReport, KnownPage, Outcome
from ..crawler.retry_after import http_date
from ..extract.reading.packing import PackedDocument
from ..extract.reading.parse import parse
from ..extract.reading.pdf import is_pdf
from ..extract.reading.template import learn_template, mark_template
from .bookmarks import by_page
from .catalogue import Catalogue
from .replies import AddCounts
from .sectioning import content_of
from .sources import READER, Source, Unit
from .text_formats import markdown_document, text_document
from .unread import Unread

_NEARLY_EMPTY_LENGTH = 100
_TEMPLATE_SAMPLE = 40
_OTHER_FOLDER = (Skip.SITE_MOVED, Skip.OUTSIDE)
_LEFT_OUT = (Skip.OVER_BUDGET, Skip.TRANSLATION, Skip.TOO_DEEP, Skip.OUT_OF_TIME)
_REFUSALS = (Outcome.GONE, Outcome.FAILED, Outcome.WITHHELD, Outcome.MOVED)


class Shelf:
    """Stores pages as they come. The first few wait, until they have shown the site's template."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._waiting: list[tuple[Page, PackedDocument, Sequence[Link]]] = []
        self._template: frozenset[int] | None = None
        self.link_texts: dict[str, str] = {}
        """The longest text of a link to each URL. "Next" says less than a title."""

    def keep(self, page: Page, document: PackedDocument, links: Sequence[Link]) -> None:
        self._waiting.append((page, document, links))
        for url, text in links:
            if len(text) > len(self.link_texts.get(url, "")):
                self.link_texts[url] = text
        if self._template is not None or len(self._waiting) >= _TEMPLATE_SAMPLE:
            self.flush()

    def flush(self) -> None:
        if self._template is None:
            self._template = learn_template(packed.fingerprints for _, packed, _ in self._waiting)
        for page, packed, links in self._waiting:
            document = packed.unpack()
            mark_template(document, self._template)
            self._store(page, document, links)
        self._waiting.clear()

    def _store(self, page: Page, document: Document, links: Sequence[Link]) -> None:
        own = [(0, document, document.content() or document.blocks)]
        content = by_page(document) if is_pdf(page) else content_of(document, Unit.SECTION, own)
        source = Source(
            address=page.url,
            format=_format(page),
            checked_at=now(),
            version=page.headers.get("etag", ""),
            last_modified=page.headers.get("last-modified", ""),
            changed_at=_changed_at(page, document),
            nearly_empty=sum(len(part.text) for part in content.parts) < _NEARLY_EMPTY_LENGTH,
        )
        self._catalogue.store(source, content, (link.url for link in links))


def parse_text(page: Page) -> Document:
    return {"md": markdown_document, "txt": text_document}.get(_format(page), parse)(page)


def _format(page: Page) -> str:
    media_type = page.media_type
    if media_type in ("text/markdown", "text/plain"):
        is_markdown = media_type == "text/markdown" or page.url.endswith((".md", "/llms.txt"))
        return "md" if is_markdown else "txt"
    return "pdf" if is_pdf(page) else "html"


def _changed_at(page: Page, document: Document) -> datetime | None:
    """The page's own word comes first: many servers date every reply as new."""
    try:
        stated = datetime.fromisoformat(document.meta.get("article:modified_time", ""))
    except ValueError:
        return http_date(page.headers.get("last-modified", ""))
    return stated if stated.tzinfo else stated.replace(tzinfo=UTC)


class Web:
    def __init__(
        self, catalogue: Catalogue, unread: Unread, settings: Settings, trusted: bool
    ) -> None:
        self._catalogue, self._unread = catalogue, unread
        self._settings, self._trusted = settings, trusted

    def get_page(self, url: str) -> Source:
        """A page that cannot be had now stays as it is stored, marked as failed."""
        stored = self._catalogue.at(url)  # which may be where the URL led before
        config = CrawlConfig(max_pages=1, max_depth=0, delay_ms=0)
        try:
            report = self._crawl(url, config, [stored] if stored else [], ignore_progress)
            visit = report.visits[report.home_url]
            if visit.outcome not in (Outcome.READ, Outcome.UNCHANGED):
                raise CrawlFailed(f"{url} could not be read: {visit.reason}")
        except CrawlFailed as error:
            if not stored:
                raise
            return self._failed(stored, str(error).rstrip("."))
        page = self._catalogue.at(report.home_url)
        assert page
        if page.address != url:
            if stored and stored.address == url:  # often to a login page, so the text is kept
                return self._failed(stored, f"it now redirects to {page.address}")
            self._catalogue.add_alias(url, page)
        return page

    def add_site(
        self, url: str, max_pages: int, delay_ms: int, on_progress: OnProgress
    ) -> AddCounts:
        config = CrawlConfig.parse({"max_pages": max_pages, "delay_ms": delay_ms, "max_depth": 20})
        pages = [source for source in self._catalogue.all() if not source.is_file]
        own = [page for page in pages if bare_host(page.address) == bare_host(url)]
        counts = AddCounts()
        for address, visit in self._crawl(url, config, own, on_progress).visits.items():
            if visit.outcome is Outcome.READ:
                counts.read += 1
            elif visit.outcome is Outcome.UNCHANGED:
                counts.unchanged += 1
            elif visit.outcome is not Outcome.MOVED and visit.reason != Skip.OUTSIDE:
                counts.skip(address, visit.reason)
        if not counts.read + counts.unchanged:
            reason = "".join(entry.reason for entry in counts.skipped[:1])
            raise CrawlFailed(f"No page of {url} could be read: {reason}.")
        return counts

    def _crawl(
        self, url: str, config: CrawlConfig, stored: list[Source], on_progress: OnProgress
    ) -> CrawlReport:
        guard = Guard(self._settings.allow_networks, origin_of(url) if self._trusted else "")
        known = {page.address: self._known(page) for page in stored}
        shelf = Shelf(self._catalogue)
        with Workers() as workers:
            browser = self._settings.browser_path
            plan = CrawlPlan(url, config, guard, known, parse_text, workers, browser)
            report = crawl(plan, shelf.keep, on_progress)
        shelf.flush()
        left_out = {
            address: shelf.link_texts.get(address, "")
            for address, visit in report.visits.items()
            if not plan.one_page and visit.reason in _LEFT_OUT and not self._catalogue.at(address)
        }
        # The host's other folders are reported too, but were never asked for.
        visits = {a: v for a, v in report.visits.items() if v.reason not in _OTHER_FOLDER}
        tried = (a for a, visit in visits.items() if visit.outcome is not Outcome.NOT_VISITED)
        self._unread.record(report.home_url.rpartition("/")[0], left_out, tried)
        for page in stored:
            visit = visits.get(page.address)
            if visit and visit.outcome is Outcome.UNCHANGED:
                self._catalogue.update(page.replace(checked_at=now(), failure="", failed_at=None))
            elif visit and visit.outcome in _REFUSALS:
                self._failed(page, visit.reason)
        return report

    def _known(self, page: Source) -> KnownPage:
        """A page from an older reader is asked for whole, whether or not it has changed."""
        is_current = page.reader == READER
        record = PageRecord(
            url=page.address,
            type=PageType.DOCS,
            body_digest=page.digest,
            reading_digest=page.digest,
            links_digest=page.digest,
            checked_at=page.checked_at,
            etag=page.version if is_current else "",
            last_modified=page.last_modified if is_current else "",
        )
        return KnownPage(record, lambda: [Link(u) for u in self._catalogue.links(page)])

    def _failed(self, page: Source, reason: str) -> Source:
        return self._catalogue.update(page.replace(failure=reason, failed_at=now()))
