"""The spider: it finds the site's start, then visits what the ledger hands it."""

from collections.abc import AsyncIterator, Iterable
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response
from twisted.python.failure import Failure

from ..core.document import Link
from ..core.errors import CrawlFailed, Unreadable
from ..core.page import Page, PageLink
from ..core.progress import OnProgress, Progress
from ..core.survey import SiteSurvey
from ..core.urls import origin_of
from .fetching import Fetcher, FetchFailed, failure_reason, header, redirect_target
from .frontier import Candidate
from .ledger import MAX_REDIRECTS, Ledger
from .plan import CrawlPlan, CrawlReport, Outcome, PageSink, Visit
from .robots import Robots
from .scope import Scope
from .sitemaps import listed_pages


class SiteSpider(Spider):
    name = "site"

    def __init__(self, plan: CrawlPlan, sink: PageSink, on_progress: OnProgress) -> None:
        super().__init__()
        self._plan, self._sink, self._on_progress = plan, sink, on_progress
        self._home_url = plan.url
        self._survey = SiteSurvey()
        self._ledger: Ledger | None = None
        self._failure: Exception | None = None

    async def start(self) -> AsyncIterator[Request]:
        assert self.crawler.engine
        try:
            self._ledger = await self._open_site(Fetcher(self.crawler.engine))
        except FetchFailed as error:
            self._failure = CrawlFailed(f"Cannot reach {self._home_url}: {error}.")
        except Exception as error:  # Scrapy would only log it
            self._failure = error
        if request := self.next_request():
            yield request

    def report(self) -> CrawlReport:
        if self._failure or not self._ledger:
            raise self._failure or CrawlFailed("The crawl stopped before it began.")
        return CrawlReport(self._home_url, self._ledger.visits(), self._survey)

    def abandon(self) -> None:
        self._failure = CrawlFailed("The crawl was stopped.")

    def has_work(self) -> bool:
        return bool(self._ledger and self._ledger.can_fetch and not self._failure)

    def next_request(self) -> Request | None:
        candidate = self._ledger.take() if self._ledger and self.has_work() else None
        if not candidate:
            return None
        return self._request(candidate.url).replace(
            callback=self._on_response, errback=self._on_error, cb_kwargs={"candidate": candidate}
        )

    async def _open_site(self, fetcher: Fetcher) -> Ledger:
        response, robots = await self._find_home(fetcher)
        # A redirect may move the site to another origin, but only a typed path narrows it.
        typed_path = self._plan.url.removeprefix(origin_of(self._plan.url))
        around = origin_of(self._home_url) if typed_path == "/" else self._home_url
        ledger = Ledger(Scope.around(around, self._plan.config), robots)
        ledger.begin(self._home_url)
        listed = [p async for p in listed_pages(fetcher, ledger.scope.origin, robots.sitemaps)]
        for page in listed:
            ledger.discover(page.url, depth=1, group=page.group)
        self._survey = SiteSurvey(robots_txt=robots.text, sitemap_pages=len(listed))
        await self._visit(ledger, Candidate(self._home_url, 0, "", depth=0), response)
        return ledger

    async def _find_home(self, fetcher: Fetcher) -> tuple[Response, Robots]:
        rules: dict[str, Robots] = {}
        for _ in range(MAX_REDIRECTS):
            origin = origin_of(self._home_url)
            if origin not in rules:
                reply = await fetcher.follow(f"{origin}/robots.txt")
                rules[origin] = Robots.from_reply(
                    reply.url, reply.status, reply.body, respected=self._plan.config.respect_robots
                )
            if not rules[origin].allows(self._home_url):
                raise CrawlFailed(f"robots.txt does not allow crawling {self._home_url}.")
            response = await fetcher.get(self._request(self._home_url))
            if not (target := redirect_target(response)):
                return response, rules[origin]
            self._home_url = target
        raise FetchFailed("too many redirects")

    def _request(self, url: str) -> Request:
        headers = {}
        if known := self._plan.known.get(url):
            record = known.record
            headers = {"If-None-Match": record.etag, "If-Modified-Since": record.last_modified}
        return Request(url, headers={name: value for name, value in headers.items() if value})

    async def _on_response(self, response: Response, candidate: Candidate) -> None:
        assert self._ledger
        try:
            await self._visit(self._ledger, candidate, response)
        except Exception as error:  # not the page's fault, so the run must not pass for whole
            self._failure = error

    def _on_error(self, failure: Failure) -> None:
        assert self._ledger and failure.value
        request: Any = getattr(failure, "request")  # noqa: B009 - Scrapy adds it
        visit = Visit(Outcome.FAILED, failure_reason(failure.value))
        self._ledger.settle(request.cb_kwargs["candidate"].url, visit, downloaded=False)

    async def _visit(self, ledger: Ledger, candidate: Candidate, response: Response) -> None:
        links: Iterable[Link | PageLink] = ()
        if target := redirect_target(response):
            visit = ledger.redirect(candidate, target)
        elif response.status == 304 and candidate.url in self._plan.known:
            visit, links = Visit(Outcome.UNCHANGED), self._plan.known[candidate.url].links()
        elif response.status == 200:
            visit, links = await self._read(candidate, response)
        else:
            outcome = Outcome.GONE if response.status in (404, 410) else Outcome.FAILED
            visit = Visit(outcome, f"HTTP {response.status}")
        for link in links:
            ledger.discover(link.url, candidate.depth + 1, link.text)
        ledger.settle(candidate.url, visit, downloaded=response.status in (200, 304))
        total = min(self._plan.config.max_pages, ledger.spent + len(ledger.frontier))
        self._on_progress(Progress(stage="crawling", done=ledger.spent, total=total))

    async def _read(self, candidate: Candidate, response: Response) -> tuple[Visit, list[Link]]:
        names = (name.decode(errors="replace").lower() for name in response.headers)
        page = Page(
            url=candidate.url,
            body=response.body,
            content_type=header(response, "Content-Type"),
            group=candidate.group,
            headers={name: header(response, name) for name in names},
        )
        try:
            document = await self._sink.parse(page)
        except Unreadable as error:
            return Visit(Outcome.FAILED, str(error)), []
        if not document.blocks:
            return Visit(Outcome.FAILED, "no text"), document.links
        self._sink.keep(page, document)
        return Visit(Outcome.READ), document.links
