"""Gathering what a run learns about the site as a whole."""

from collections.abc import Mapping

from ...core.page import BrokenLink, OwnLlmsTxt, SiteSurvey
from ...core.skips import Skip
from ..discovery.llms_txt import LlmsTxt, page_behind
from ..discovery.sitemaps import Sitemaps
from ..judging.responses import Verdict
from ..plan import FetchResult, Outcome
from ..selection.priority import CandidateUrl
from ..selection.visit_log import VisitLog

_MAX_LISTED = 200
_LLMS_TXT_CHARACTERS = 20_000
_BROKEN = {"HTTP 404": 404, "HTTP 410": 410, Skip.SOFT_404.value: 200}


class Surveyor:
    def __init__(self, earlier: SiteSurvey, visit_log: VisitLog, robots_txt: str) -> None:
        self._earlier, self._visit_log, self._robots_txt = earlier, visit_log, robots_txt
        self.sitemaps = Sitemaps()
        self.llms_txt: LlmsTxt | None = None
        self.offers_markdown = self.soft_404 = self.llms_txt_failed = False
        # What was found of a page holds until the page is read again.
        self._needs_javascript = set(earlier.needs_javascript)
        self._not_rendered = set(earlier.not_rendered)
        self._unread_media = dict(earlier.unread_media)

    def saw(self, url: str, verdict: Verdict) -> None:
        self.offers_markdown |= verdict.markers.offers_markdown
        if verdict.visit.outcome is Outcome.UNCHANGED:
            self.offers_markdown |= (
                url == self._visit_log.home_url and self._earlier.offers_markdown
            )
            return
        self._unread_media.pop(url, None)
        if verdict.visit.succeeded and verdict.summary and verdict.summary.unread_media:
            self._unread_media[url] = verdict.summary.unread_media
        for urls, holds in (
            (self._needs_javascript, verdict.needs_javascript),
            (self._not_rendered, verdict.not_rendered),
        ):
            if holds:
                urls.add(url)
            else:
                urls.discard(url)

    def survey(
        self,
        visits: Mapping[str, FetchResult],
        candidates: Mapping[str, CandidateUrl],
        render_problem: str,
    ) -> SiteSurvey:
        broken = [
            BrokenLink(url=url, status=_BROKEN[visits[url].reason], found_on=candidate.found_on)
            for url, candidate in sorted(candidates.items())
            if candidate.found_on and url in visits and visits[url].reason in _BROKEN
        ]
        broken += [link for link in self._earlier.broken_links if _is_untried(link, visits)]
        links = self.llms_txt.links if self.llms_txt else []
        return SiteSurvey(
            robots_txt=self._robots_txt,
            sitemaps=tuple(self.sitemaps.read),
            broken_sitemaps=tuple(self.sitemaps.broken),
            sitemap_pages=len(self.sitemaps.pages),
            sitemap_failed=self.sitemaps.failed,
            llms_txt_failed=self.llms_txt_failed,
            llms_txt=self._own_llms_txt(visits),
            offers_markdown=self.offers_markdown or any(page_behind(x.url) != x.url for x in links),
            needs_javascript=tuple(sorted(self._needs_javascript & visits.keys())),
            not_rendered=tuple(sorted(self._not_rendered & visits.keys())),
            render_problem=render_problem,
            unread_media={
                u: media for u, media in sorted(self._unread_media.items()) if u in visits
            },
            broken_links=tuple(broken[:_MAX_LISTED]),
            soft_404=self.soft_404,
            bot_checks=sum(visit.reason == Skip.BOT_CHECK for visit in visits.values()),
            traps=tuple(sorted(self._visit_log.traps)[:_MAX_LISTED]),
        )

    def _own_llms_txt(self, visits: Mapping[str, FetchResult]) -> OwnLlmsTxt | None:
        if not (own := self.llms_txt):
            return None
        ends = {link.url: visits.get(self._visit_log.destination(link.url)) for link in own.links}
        broken = [url for url, end in ends.items() if end and end.reason in _BROKEN]
        return OwnLlmsTxt(
            url=own.url,
            text=own.text[:_LLMS_TXT_CHARACTERS],
            links=len(ends),
            working_links=sum(end.succeeded for end in ends.values() if end),
            broken_links=tuple(broken[:_MAX_LISTED]),
        )


def _is_untried(link: BrokenLink, visits: Mapping[str, FetchResult]) -> bool:
    """Whether this run stopped short of the link, or of its page, so it still counts as broken."""
    nearest = visits.get(link.url) or visits.get(link.found_on)
    return bool(nearest and nearest.outcome is Outcome.NOT_VISITED)
