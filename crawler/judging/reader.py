"""From one reply to a page that is worth keeping, or to the reason why it is not."""

from contextlib import suppress
from dataclasses import dataclass, field

from scrapy.http import Response

from ...core.document import Document
from ...core.errors import Unreadable
from ...core.page import Page
from ...core.skips import Skip
from ...extract.reading.pdf import is_pdf
from ..discovery.robots import AI_INPUT
from ..plan import CrawlPlan, Outcome, PageSink, Visit
from ..rechecks import was_rendered
from ..transport.browser import Browser, NoBrowser
from ..transport.browser_traffic import Resources
from ..transport.fetching import page_of
from .disguises import (
    disguised_failure,
    is_bare_shell,
    is_challenge,
    looks_client_built,
    own_text_length,
)
from .likeness import Likeness
from .markers import Markers, read_markers
from .pdf_trial import is_harmless

HAS_CONTENT = (200, 203)


@dataclass
class Verdict:
    visit: Visit
    page: Page
    document: Document | None = None
    """Present if the page's links may be followed."""
    markers: Markers = field(default_factory=Markers)
    needs_javascript: bool = False
    not_rendered: bool = False


class Reader:
    def __init__(
        self, plan: CrawlPlan, sink: PageSink, browser: Browser, resources: Resources
    ) -> None:
        self._plan, self._sink, self._browser, self._resources = plan, sink, browser, resources
        self._missing_page = ""

    async def learn_missing_page(self, page: Page) -> None:
        """From what the site shows, with status 200, at a URL that cannot exist."""
        with suppress(Unreadable):
            if read_markers(page).is_html:
                self._missing_page = Likeness.of(await self._sink.parse(page)).signature

    async def read(self, url: str, response: Response, group: str, *, is_home: bool) -> Verdict:
        page = page_of(url, response, group)
        if response.status == 304 and url in self._plan.known:
            return Verdict(Visit(Outcome.UNCHANGED), page)
        if response.status in (404, 410):
            return Verdict(Visit(Outcome.GONE, f"HTTP {response.status}"), page)
        if response.status not in HAS_CONTENT:
            return _failed(
                page, Skip.BOT_CHECK if is_challenge(page) else f"HTTP {response.status}"
            )
        try:
            verdict = await self._with_scripts(await self._as_it_is(page))
        except Unreadable as error:
            return _failed(page, str(error))
        if verdict.visit.succeeded and verdict.document:
            verdict.visit = self._last_word(verdict, verdict.document, is_home)
        return verdict

    async def _as_it_is(self, page: Page) -> Verdict:
        if is_pdf(page) and not await is_harmless(page.body):
            raise Unreadable("a PDF that takes too much time or memory")
        markers = read_markers(page)
        if markers.refresh:
            return Verdict(Visit(Outcome.MOVED, Skip.REDIRECT, markers.refresh), page)
        document = await self._sink.parse(page)
        # Before any rendering: the browser is not for getting past a bot check.
        if reason := disguised_failure(page, document):
            return _failed(page, reason)
        return Verdict(Visit(Outcome.READ), page, document, markers)

    async def _with_scripts(self, raw: Verdict) -> Verdict:
        mode, url = self._plan.config.render, raw.page.url
        if not raw.document or not raw.markers.is_html:
            return raw
        raw.needs_javascript = looks_client_built(raw.document, raw.markers)
        if mode != "always" and not raw.needs_javascript:
            return raw
        reason: str = Skip.NEEDS_JAVASCRIPT
        if mode != "never":
            try:
                with suppress(NoBrowser):
                    return await self._rendered(raw, raw.document)
            except Unreadable as error:
                reason = str(error)
        raw.not_rendered = True
        would_lose_text = mode != "never" and was_rendered(self._plan, url)
        if would_lose_text or (raw.needs_javascript and is_bare_shell(raw.document, raw.markers)):
            raw.visit = Visit(Outcome.FAILED, reason)
        return raw

    async def _rendered(self, raw: Verdict, shell: Document) -> Verdict:
        rendered = await self._browser.render(raw.page, self._resources)
        if rendered.moved_to:
            visit = Visit(Outcome.MOVED, Skip.TEMPORARY_REDIRECT, rendered.moved_to)
            return Verdict(visit, raw.page)
        if raw.needs_javascript and not rendered.whole and raw.page.url in self._plan.known:
            raise Unreadable("its scripts could not load their data")
        verdict = await self._as_it_is(rendered.page)
        if verdict.document:
            gained = own_text_length(verdict.document) > own_text_length(shell)
            verdict.needs_javascript = raw.needs_javascript and gained
            if raw.needs_javascript and not gained and is_bare_shell(shell, raw.markers):
                verdict.visit = Visit(Outcome.FAILED, "no text, even in a browser")
        return verdict

    def _last_word(self, verdict: Verdict, document: Document, is_home: bool) -> Visit:
        """Failures come first: a maintenance page says noindex, but not of the page it hides."""
        if not document.blocks:
            return Visit(Outcome.FAILED, Skip.BLANK)
        may_be_missing = self._missing_page and not is_home
        if may_be_missing and Likeness.of(document).signature == self._missing_page:
            is_shell = verdict.needs_javascript and verdict.not_rendered
            return Visit(Outcome.FAILED, Skip.NEEDS_JAVASCRIPT if is_shell else Skip.SOFT_404)
        if self._plan.config.respect_robots:
            signal = AI_INPUT.search(verdict.page.headers.get("content-signal", ""))
            if signal and signal[1].lower() == "no":
                return Visit(Outcome.WITHHELD, Skip.NO_AI_INPUT)
            if "noindex" in verdict.markers.robots:
                return Visit(Outcome.WITHHELD, Skip.NOINDEX)
        return verdict.visit


def _failed(page: Page, reason: str) -> Verdict:
    return Verdict(Visit(Outcome.FAILED, reason), page)
