"""One crawl of a site whose start page has been found."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from scrapy import Request
from scrapy.http import Response

from ...core.catalogue import Listing
from ...core.page import Link
from ...core.progress import Progress
from ...core.site import CrawlConfig
from ...core.skips import Skip
from ..catalogues.platforms import read_catalogue
from ..catalogues.shop import Shop
from ..discovery.llms_txt import page_behind, read_llms_txt
from ..discovery.robots import Robots
from ..discovery.sitemaps import group_of, read_sitemaps
from ..judging.duplicate_pages import DuplicatePages
from ..judging.responses import HAS_CONTENT, ResponseJudge, Verdict
from ..limits import max_attempts
from ..plan import CrawlPlan, CrawlReport, FetchResult, Outcome, PageSink
from ..selection.frontier import Lane
from ..selection.picker import Picker, ScheduledFetch
from ..selection.priority import CandidateUrl
from ..selection.scope import CrawlScope, has_side_effect
from ..selection.translations import Translations
from ..selection.url_registry import UrlRegistry
from ..selection.visit_log import VisitLog
from ..transport.browser import Browser
from ..transport.browser_requests import Resources
from ..transport.fetching import Fetcher, FetchFailed, header, page_of, request_for
from ..transport.rechecks import validators
from ..transport.stylesheets import Stylesheets
from .redirects import Redirects
from .start_page import Landing
from .survey import Surveyor

_NO_SUCH_PAGE = "agentlayer-no-such-page"


class Budget:
    """Counts pages read and pages in flight, so that a crawl never passes its limit."""

    def __init__(self, config: CrawlConfig) -> None:
        self._config = config
        self.spent = self._attempts = 0
        self._in_flight: list[Lane] = []

    @property
    def has_room(self) -> bool:
        return (
            len(self._in_flight) < self._config.concurrency
            and self.spent + len(self._in_flight) < self._config.max_pages
            and self._attempts < max_attempts(self._config)
        )

    @property
    def has_spare(self) -> bool:
        """Whether low-priority pages may be fetched: no better one is in flight to bring links."""
        return all(lane is Lane.SPARE for lane in self._in_flight)

    @property
    def end_reason(self) -> Skip:
        return Skip.OVER_BUDGET if self.spent >= self._config.max_pages else Skip.TOO_MANY_ERRORS

    def reserve(self, scheduled: ScheduledFetch) -> None:
        self._in_flight.append(scheduled.lane)
        self._attempts += 1

    def release(self, scheduled: ScheduledFetch, *, downloaded: bool) -> None:
        self._in_flight.remove(scheduled.lane)
        self.spent += downloaded


class SiteCrawl:
    def __init__(
        self, plan: CrawlPlan, landing: Landing, sink: PageSink, fetcher: Fetcher, browser: Browser
    ) -> None:
        self._plan, self._landing, self._fetcher, self._browser = plan, landing, fetcher, browser
        self._scope = CrawlScope.of(plan.url, landing.url, plan.config, bool(plan.parse_text))
        self._visit_log = VisitLog(landing.url, plan.known)
        self._translations = Translations(self._scope, landing.url)
        self._picker = picker = Picker(plan, self._visit_log, self._translations)
        self._registry = UrlRegistry(
            plan, self._scope, landing.robots.objection, self._visit_log, picker
        )
        self._budget = Budget(plan.config)
        self._redirects = Redirects(
            plan, self._scope, self._registry, picker, self._visit_log, fetcher
        )
        permits = partial(_permits_resource, self._scope, landing.robots)
        sheets = Stylesheets(fetcher, landing.url, permits, paced=landing.robots.crawl_delay > 0)
        self._judge = ResponseJudge(plan, browser, Resources(fetcher, permits), sheets)
        self._duplicate_pages = DuplicatePages(plan, sink, self._judge, self._visit_log)
        self._surveyor = Surveyor(plan.earlier_survey, self._visit_log, landing.robots.text)
        self._listing: Listing | None = None

    async def open(self) -> None:
        """Reads what the site says of itself, and then its start page."""
        home = self._registry.claim(self._landing.url, depth=0)
        assert home
        for url in self._landing.passed:
            self._registry.claim(url, depth=0)
            self._visit_log.settle(
                url, FetchResult(Outcome.MOVED, Skip.REDIRECT, self._landing.url)
            )
        if self._plan.config.max_depth:
            await self._discover()
            self._registry.offer_known_pages()
        self._plan.workers.expect(self.progress.total - len(self._plan.known))
        scheduled = ScheduledFetch(home, Lane.KEY)
        self._budget.reserve(scheduled)
        await self.receive(scheduled, self._landing.response)
        await self._read_catalogue()

    @property
    def has_work(self) -> bool:
        return bool(self._picker) and self._budget.has_room

    @property
    def progress(self) -> Progress:
        spent, budget = self._budget.spent, self._plan.config.max_pages
        return Progress(stage="crawling", done=spent, total=min(budget, spent + len(self._picker)))

    def next_request(self) -> tuple[ScheduledFetch, Request] | None:
        scheduled = self._picker.take(spare=self._budget.has_spare) if self.has_work else None
        if not scheduled:
            return None
        self._budget.reserve(scheduled)
        return scheduled, request_for(
            scheduled.candidate.url, validators(self._plan, scheduled.candidate.url)
        )

    async def receive(self, scheduled: ScheduledFetch, reply: Response | FetchFailed) -> None:
        candidate, response = await self._redirects.follow(scheduled.candidate, reply)
        if response:
            is_home = candidate.url == self._landing.url
            # A sitemap that comes or goes must not change how a known page is read.
            known = self._plan.known.get(candidate.url)
            group = known.record.group if known else candidate.group
            verdict = await self._judge.read(candidate.url, response, group, is_home=is_home)
            self._surveyor.saw(candidate.url, verdict)
            await self._settle(scheduled, candidate, verdict)
        visit = self._visit_log.get(self._visit_log.destination(candidate.url))
        if visit and visit.outcome in (Outcome.GONE, Outcome.FAILED):
            self._picker.gave_no_page(scheduled.candidate.url)
            if scheduled.family:
                self._picker.traps.failed(scheduled.family)
        downloaded = response is not None and response.status in (*HAS_CONTENT, 304)
        self._budget.release(scheduled, downloaded=downloaded)

    async def report(self, stop_reason: str) -> CrawlReport:
        self._picker.close(stop_reason or self._budget.end_reason)
        await self._duplicate_pages.close()
        visits = self._visit_log.visits()
        survey = self._surveyor.survey(visits, self._picker.candidates, self._browser.problem)
        for media in survey.unread_media.values():
            visits[media.url] = FetchResult(Outcome.FAILED, media.reason)
        return CrawlReport(
            self._landing.url,
            survey,
            visits,
            self._listing,
            lastmods=self._surveyor.sitemaps.lastmods,
        )

    async def _read_catalogue(self) -> None:
        """Reads the shop's catalogue. Like the sitemaps, it costs none of the page budget."""
        landing, known = self._landing, self._plan.known.get(self._landing.url)
        if self._plan.reads_catalogue and self._plan.config.max_depth:
            home = page_of(landing.url, landing.response)
            if landing.response.status != 200 and known and known.stored:
                home = replace(home, body=known.stored().body)
            shop = Shop(self._fetcher, self._scope, landing.robots, home)
            self._listing = await read_catalogue(shop)

    async def _discover(self) -> None:
        fetcher, scope, robots = self._fetcher, self._scope, self._landing.robots
        self._surveyor.sitemaps = sitemaps = await read_sitemaps(fetcher, scope, robots)
        groups = {sitemap: group_of(sitemap) for sitemap in sitemaps.read}
        for url, sitemap in sitemaps.pages.items():
            if candidate := self._registry.offer(url, 1, sitemap, group=groups[sitemap]):
                known, lastmod = self._plan.known.get(candidate.url), sitemaps.lastmods.get(url)
                if known and known.record.lastmod and lastmod and self._plan.trusts_lastmod:
                    candidate.modified = lastmod != known.record.lastmod
                candidate.listed = True
                self._picker.queue(candidate)
        try:
            self._surveyor.llms_txt = await read_llms_txt(fetcher, scope, robots)
        except FetchFailed:
            self._surveyor.llms_txt_failed = True
        own = self._surveyor.llms_txt
        for link in own.links if own else ():
            url = link.url if scope.is_page(link.url) else page_behind(link.url)
            found_on = own.url if own and url == link.url else ""
            if candidate := self._registry.offer(url, 1, found_on, link.text):
                candidate.chosen = True
                self._picker.queue(candidate)
        with suppress(FetchFailed):
            await self._probe()

    async def _probe(self) -> None:
        """Asks for a page that cannot exist, and for Markdown if the site hints that it varies."""
        url = f"{self._scope.origin}{self._scope.folder}/{_NO_SUCH_PAGE}"
        if self._landing.robots.allows(url):
            reply = await self._fetcher.get(request_for(url, dont_retry=True))
            if reply.status == 200:
                self._surveyor.soft_404 = True
                await self._judge.learn_missing_page(page_of(url, reply))
        varies = page_of(url, self._landing.response).headers.get("vary", "")
        if "accept" in varies.lower().replace(",", " ").split():
            request = request_for(self._landing.url, {"Accept": "text/markdown"}, dont_retry=True)
            reply = await self._fetcher.get(request)
            self._surveyor.offers_markdown |= "markdown" in header(reply, "Content-Type")

    async def _settle(
        self, scheduled: ScheduledFetch, candidate: CandidateUrl, verdict: Verdict
    ) -> None:
        visit, summary = verdict.visit, verdict.summary
        if visit.target:
            self._redirects.queue(candidate, visit)
            return
        links = self._links_to_follow(candidate, verdict)
        new_links = self._follow(candidate, verdict, links) if summary or links else 0
        if visit.outcome is not Outcome.READ or not summary:
            self._visit_log.settle(candidate.url, visit)
            return
        adds_nothing_new = self._picker.traps.adds_nothing(
            scheduled.family, [summary.title, *summary.lines], new_links
        )
        if (
            adds_nothing_new
            and scheduled.family
            and scheduled.family.is_likely_trap
            and candidate is scheduled.candidate
        ):
            self._visit_log.cut(candidate.url, scheduled.family)
            return
        if summary.offers_a_product:
            self._picker.duplicates.mark_product(candidate.url)
        canonical = (
            ""
            if self._plan.one_page
            else self._registry.offer_canonical(summary.canonical, candidate)
        )
        await self._duplicate_pages.keep(verdict.page, summary, links, canonical)

    def _links_to_follow(self, candidate: CandidateUrl, verdict: Verdict) -> Sequence[Link]:
        if verdict.visit.outcome is Outcome.UNCHANGED:
            return self._plan.known[candidate.url].links()
        is_forbidden = self._plan.config.respect_robots and "nofollow" in verdict.markers.robots
        return verdict.summary.links if verdict.summary and not is_forbidden else ()

    def _follow(self, candidate: CandidateUrl, verdict: Verdict, links: Sequence[Link]) -> int:
        """Registers a page's links and translations. Returns how many links were new."""
        summary, markers = verdict.summary, verdict.markers
        language = summary.language if summary else ""
        if candidate.url == self._landing.url:
            self._translations.learn_main((link.url for link in links), language)
        self._translations.declare(candidate.url, language, markers.translations)
        return self._registry.follow(candidate, links)


def _permits_resource(scope: CrawlScope, robots: Robots, url: str) -> bool:
    url = scope.own_spelling(url)
    if not scope.hosts(url):
        return True
    is_file = not scope.is_page(url)  # such as /assets/cart.js
    path = url.removeprefix(scope.origin)
    return robots.allows(url) and (is_file or not has_side_effect(path))
