"""From one reply to a page that is worth keeping, or to the reason why it is not."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from scrapy.http import Response

from ...core.errors import Unreadable
from ...core.page import Page
from ...core.robots import AI_INPUT
from ...core.skips import Skip
from ...extract.reading.parse import is_html
from ...extract.reading.pdf import is_pdf
from ..plan import CrawlPlan, FetchResult, KnownPage, Outcome
from ..transport.browser import Browser, NoBrowser
from ..transport.browser_requests import Resources
from ..transport.fetching import is_challenge, page_of
from ..transport.rechecks import was_rendered
from ..transport.stylesheets import Stylesheets
from .markers import Markers, read_markers
from .page_summary import PageSignature, PageSummary, examine
from .script_only import ScriptOnlyPage

HAS_CONTENT = (200, 203)


@dataclass
class Verdict:
    visit: FetchResult
    page: Page
    summary: PageSummary | None = None
    """Present if the page's links may be followed."""
    markers: Markers = field(default_factory=Markers)
    needs_javascript: bool = False
    not_rendered: bool = False


class ResponseJudge:
    def __init__(
        self, plan: CrawlPlan, browser: Browser, resources: Resources, stylesheets: Stylesheets
    ) -> None:
        self._stylesheets = stylesheets
        self._plan, self._browser, self._resources = plan, browser, resources
        self._missing_page = ""

    async def learn_missing_page(self, page: Page) -> None:
        """Remembers what the site shows, with status 200, at a URL that cannot exist."""
        if is_html(page) and (signature := await self.signature_of(await self._styled(page))):
            self._missing_page = signature.checksum

    async def signature_of(self, page: Page) -> PageSignature | None:
        try:
            _, summary = await self._examine(page)
        except Unreadable:
            return None
        return summary and summary.signature

    async def read(self, url: str, response: Response, group: str, *, is_home: bool) -> Verdict:
        page = page_of(url, response, group)
        if response.status == 304 and url in self._plan.known:
            withheld = self._withheld(page, read_markers(page, None))  # a 304 has headers too
            restyled = None if withheld else await self._restyled(self._plan.known[url])
            if not restyled:
                return Verdict(withheld or FetchResult(Outcome.UNCHANGED), page)
            page = restyled
        elif response.status in (404, 410):
            return Verdict(FetchResult(Outcome.GONE, f"HTTP {response.status}"), page)
        elif response.status not in HAS_CONTENT:
            return _failed(
                page, Skip.BOT_CHECK if is_challenge(page) else f"HTTP {response.status}"
            )
        try:
            verdict = await self._with_scripts(await self._without_scripts(page))
        except Unreadable as error:
            return _failed(page, str(error))
        if verdict.visit.succeeded and verdict.summary:
            verdict.visit = self._outcome_of(verdict, verdict.summary, is_home)
        return verdict

    async def _styled(self, page: Page) -> Page:
        if not is_html(page):
            return page
        known = self._plan.known.get(page.url)
        sheets = await self._stylesheets.of_page(page, known.stylesheets() if known else ())
        return replace(page, stylesheets=sheets)

    async def _restyled(self, known: KnownPage) -> Page | None:
        """The stored copy of an unchanged page, if its style sheets have changed or are unknown."""
        earlier = known.stylesheets()
        current = await self._stylesheets.current([sheet.url for sheet in earlier], earlier)
        is_same = [sheet.text for sheet in current] == [sheet.text for sheet in earlier]
        is_known = known.record.stylesheets_digest or "html" not in known.record.content_type
        return None if (is_same and is_known) or not known.stored else known.stored()

    async def _without_scripts(self, page: Page) -> Verdict:
        page = await self._styled(page)
        markers, summary = await self._examine(page)
        if not summary:
            return Verdict(FetchResult(Outcome.MOVED, Skip.REDIRECT, markers.refresh), page)
        if summary.failure:  # before any rendering: the browser is not for getting past a bot check
            return _failed(page, summary.failure)
        return Verdict(FetchResult(Outcome.READ), page, summary, markers)

    async def _examine(self, page: Page) -> tuple[Markers, PageSummary | None]:
        task = partial(examine, page, self._plan.parse_text)
        # A PDF is read in a process of its own, which must not hold up the other downloads.
        return await (asyncio.to_thread(task) if is_pdf(page) else self._plan.workers.call(task))

    async def _with_scripts(self, raw: Verdict) -> Verdict:
        mode, url = self._plan.config.render, raw.page.url
        if not raw.summary or not is_html(raw.page):
            return raw
        raw.needs_javascript = raw.summary.script_only is not None
        if mode != "always" and not raw.needs_javascript:
            return raw
        reason: str = Skip.NEEDS_JAVASCRIPT
        if mode != "never":
            try:
                with suppress(NoBrowser):
                    return await self._rendered(raw, raw.summary)
            except Unreadable as error:
                reason = str(error)
        raw.not_rendered = True
        would_lose_text = mode != "never" and was_rendered(self._plan, url)
        if would_lose_text or raw.summary.script_only is ScriptOnlyPage.BARE:
            raw.visit = FetchResult(Outcome.FAILED, reason)
        return raw

    async def _rendered(self, raw: Verdict, before: PageSummary) -> Verdict:
        rendered = await self._browser.render(raw.page, self._resources)
        if rendered.moved_to:
            visit = FetchResult(Outcome.MOVED, Skip.TEMPORARY_REDIRECT, rendered.moved_to)
            return Verdict(visit, raw.page)
        if raw.needs_javascript and not rendered.whole and raw.page.url in self._plan.known:
            raise Unreadable("its scripts could not load their data")
        verdict = await self._without_scripts(rendered.page)
        if verdict.summary:
            gained = verdict.summary.own_text_length > before.own_text_length
            verdict.needs_javascript = raw.needs_javascript and gained
            if before.script_only is ScriptOnlyPage.BARE and not gained:
                verdict.visit = FetchResult(Outcome.FAILED, "no text, even in a browser")
        return verdict

    def _outcome_of(self, verdict: Verdict, summary: PageSummary, is_home: bool) -> FetchResult:
        """Whether the page is kept. Failures come first, as a maintenance page says noindex."""
        if not summary.lines:
            return FetchResult(Outcome.FAILED, Skip.BLANK)
        may_be_missing = self._missing_page and not is_home
        if may_be_missing and summary.signature.checksum == self._missing_page:
            is_shell = verdict.needs_javascript and verdict.not_rendered
            return FetchResult(Outcome.FAILED, Skip.NEEDS_JAVASCRIPT if is_shell else Skip.SOFT_404)
        return self._withheld(verdict.page, verdict.markers) or verdict.visit

    def _withheld(self, page: Page, markers: Markers) -> FetchResult | None:
        if not self._plan.config.respect_robots:
            return None
        signal = AI_INPUT.search(page.headers.get("content-signal", ""))
        if signal and signal[1].lower() == "no":
            return FetchResult(Outcome.WITHHELD, Skip.NO_AI_INPUT)
        return FetchResult(Outcome.WITHHELD, Skip.NOINDEX) if "noindex" in markers.robots else None


def _failed(page: Page, reason: str) -> Verdict:
    return Verdict(FetchResult(Outcome.FAILED, reason), page)
