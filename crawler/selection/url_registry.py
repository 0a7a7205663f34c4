"""Every URL that a run hears of: whether it may be fetched, how deep it lies, what links to it."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from ...core.page import Link
from ...core.skips import Skip
from ..limits import MAX_LINKS_PER_PAGE, MAX_URLS
from ..plan import CrawlPlan, FetchResult, Outcome
from .picker import Picker
from .priority import CandidateUrl, worth_of
from .scope import CrawlScope, says_it_acts
from .traps import Family, is_endless_path, is_view
from .url_forms import has_session, is_later_page, without_noise
from .visit_log import VisitLog

_NEW_SINCE_LAST_RUN, _FAILED_LAST_RUN = 25, -40
_MAX_OUTSIDE = 200
_NEVER_TRIED = {
    *(Skip.OVER_BUDGET, Skip.TOO_DEEP, Skip.EXCLUDED, Skip.ROBOTS, Skip.TRANSLATION),
    *(Skip.OUT_OF_TIME, Skip.ASKED_TO_WAIT, Skip.OVERLOADED, Skip.TOO_MANY_ERRORS),
}


class UrlRegistry:
    def __init__(
        self,
        plan: CrawlPlan,
        scope: CrawlScope,
        objection: Callable[[str], Skip | None],
        visit_log: VisitLog,
        picker: Picker,
    ) -> None:
        self._plan, self._scope, self._objection = plan, scope, objection
        self._visit_log, self._picker, self._candidates = visit_log, picker, picker.candidates
        self._links_from: dict[str, list[tuple[CandidateUrl, int]]] = defaultdict(list)
        """From each URL, where it leads and how many levels deeper that is."""
        self._new_pages = 0
        self._outside: set[str] = set()

    def refusal(self, url: str) -> Skip | None:
        """Why a URL of the site must not be requested."""
        if not self._scope.is_page(url):
            return Skip.NOT_A_PAGE
        if self._scope.excludes(url):
            return Skip.EXCLUDED
        if objection := self._objection(url):
            return objection
        if self._scope.may_act(url):
            return Skip.SIDE_EFFECT
        return Skip.PATH_TRAP if is_endless_path(url) else None

    def offer(
        self, url: str, depth: int, found_on: str = "", text: str = "", group: str = ""
    ) -> CandidateUrl | None:
        """Registers a URL. Returns a candidate for the caller to queue, if it may be fetched."""
        url = self._own_name(url)
        candidate = self._candidates.get(url) or self._new_candidate(url, depth, group, text)
        if candidate:
            candidate.found_on = candidate.found_on or found_on
            if not self._picker.is_taken(url):
                candidate.group = candidate.group or group
                candidate.worth = max(
                    candidate.worth, worth_of(candidate.path, text, candidate.group)
                )
            self._lower_depth(candidate, depth)
        return candidate

    def offer_known_pages(self) -> None:
        """Queues the pages of earlier runs, even those that nothing links to any more."""
        for url, page in self._plan.known.items():
            if candidate := self.offer(url, self._plan.config.max_depth, group=page.record.group):
                self._picker.queue(candidate)
                if candidate.url == url:
                    self._picker.duplicates.claim(url)
            if not self._scope.holds(url):
                # With or without `www` it has a new name, and moves only if that one is read.
                reason, target = (
                    (Skip.REDIRECT, candidate.url) if candidate else (Skip.SITE_MOVED, "")
                )
                self._visit_log.note(url, FetchResult(Outcome.MOVED, reason, target))

    def offer_canonical(self, url: str, page: CandidateUrl) -> str:
        """Returns the site's own name for the URL, or nothing if it is not to be fetched."""
        candidate = self.offer(url, page.depth, group=page.group)
        if candidate and candidate is not page:
            self.join(page, candidate.url)
            self._picker.queue_original(candidate, page)
        return candidate.url if candidate else ""

    def claim(self, url: str, depth: int, group: str = "") -> CandidateUrl | None:
        """Takes a URL for fetching now. None if that has happened before."""
        if self._picker.is_taken(url):
            return None
        candidate = self._candidates.setdefault(
            url, CandidateUrl(url, self._scope.inner_path(url), depth)
        )
        candidate.depth, candidate.group = min(candidate.depth, depth), candidate.group or group
        self._picker.claim(candidate)
        return candidate

    def join(self, alias: CandidateUrl, url: str) -> None:
        """Gives a URL the depth of one that redirects to it or duplicates it, if that is less."""
        if candidate := self._candidates.get(url):
            self._links_from[alias.url].append((candidate, 0))
            self._lower_depth(candidate, alias.depth)

    def follow(self, page: CandidateUrl, links: Sequence[Link]) -> int:
        """Offers a page's links. Returns how many lead to pages that were not known."""
        before = self._new_pages
        links = [link for link in links[:MAX_LINKS_PER_PAGE] if not self._is_out_of_reach(link.url)]
        offered = (self.offer(link.url, page.depth + 1, page.url, link.text) for link in links)
        found = {candidate.url: candidate for candidate in offered if candidate}
        # A list that goes on yielding pages is one level, however long it is.
        goes_on = page.depth and any(not x.links and _is_own_page(x.url) for x in found.values())
        for candidate in found.values():
            candidate.found_on = candidate.found_on if candidate.links else page.url
            candidate.links += 1
            candidate.from_home |= page.url == self._visit_log.home_url
            step = 0 if goes_on and is_later_page(candidate.url) else 1
            self._links_from[page.url].append((candidate, step))
            self._lower_depth(candidate, page.depth + step)
            if candidate.links.bit_count() == 1:  # its priority moves when its links double
                self._picker.queue(candidate)
        return self._new_pages - before

    def _is_out_of_reach(self, url: str) -> bool:
        """Whether it is a page of the site's host that a crawl cannot read. The log says why."""
        if "#" not in url and not self._scope.folder:
            return False
        url = self._scope.own_spelling(url)
        if not self._scope.hosts(url) or url in self._plan.known:
            return False
        if "#" in url:
            self._visit_log.note(url, FetchResult(Outcome.FAILED, Skip.HASH_ROUTE))
            return True
        if self._scope.holds(url):
            return False
        if len(self._outside) < _MAX_OUTSIDE and self._scope.is_page(url):
            self._outside.add(url := without_noise(url))
            self._visit_log.note(url, FetchResult(Outcome.WITHHELD, Skip.OUTSIDE))
        return True

    def _own_name(self, url: str) -> str:
        if url in self._candidates:
            return url
        url = self._scope.own_spelling(url)
        if not self._scope.holds(url) or (clean := without_noise(url)) == url:
            return url
        if has_session(url):
            self._visit_log.name_trap(Family(Skip.SESSION_TRAP, "session numbers in links"))
        reason = Skip.SESSION_TRAP if has_session(url) else Skip.TRACKING
        self._visit_log.note(url, FetchResult(Outcome.MOVED, reason, clean))
        return clean

    def _new_candidate(self, url: str, depth: int, group: str, text: str) -> CandidateUrl | None:
        if not self._scope.holds(url):
            return None
        if len(self._candidates) >= MAX_URLS and url not in self._plan.known:
            return None
        path = self._scope.inner_path(url)
        # "Add to cart" under a product's picture often just leads to the product.
        acts = text and says_it_acts(text) and ("?" in url or path.count("/") < 2)
        if reason := self.refusal(url) or (acts and Skip.SIDE_EFFECT):
            self._visit_log.note(url, FetchResult(Outcome.WITHHELD, reason))
            if reason is Skip.PATH_TRAP:
                self._visit_log.name_trap(Family(reason, "/".join(path.split("/")[:2])))
            return None
        candidate = self._candidates[url] = CandidateUrl(url, path, depth, group=group)
        earlier = self._plan.earlier_skips.get(url)
        if self._plan.known and earlier not in _NEVER_TRIED:
            candidate.adjustment = _FAILED_LAST_RUN if earlier else _NEW_SINCE_LAST_RUN
        if self._picker.duplicates.add(url) and _is_own_page(url):
            self._new_pages += 1
        return candidate

    def _lower_depth(self, candidate: CandidateUrl, depth: int) -> None:
        """Lowers the depth of a URL and of what it leads to, when a shorter way to it turns up."""
        waiting = [(candidate, depth)] if depth < candidate.depth else []
        while waiting:
            candidate, depth = waiting.pop()
            if depth < candidate.depth:
                candidate.depth = depth
                self._picker.queue(candidate)
                waiting += [
                    (to, depth + step) for to, step in self._links_from.get(candidate.url, ())
                ]


def _is_own_page(url: str) -> bool:
    return not is_later_page(url) and not is_view(url)
