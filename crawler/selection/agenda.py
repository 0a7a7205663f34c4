"""Every URL that a run has heard of, and which of them goes next."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...core.document import Link
from ...core.page import PageLink
from ...core.skips import Skip
from ..account import Account
from ..limits import MAX_LINKS_PER_PAGE, MAX_URLS
from ..plan import CrawlPlan, Outcome, Visit
from .lanes import Lane, Lanes, lane_of
from .priority import Lead, worth_of
from .scope import Scope
from .side_effects import has_side_effect, says_it_acts
from .translations import Translations
from .traps import OTHER_SPELLINGS, Family, Traps, family_of, is_endless_path
from .twins import Twins
from .url_forms import has_session, is_later_page, options, without_noise

_NEW_SINCE_LAST_RUN, _FAILED_LAST_RUN, _MAYBE_A_COPY = 25, -40, -25
_NEVER_TRIED = (Skip.OVER_BUDGET, Skip.TOO_DEEP, Skip.OUT_OF_TIME, Skip.EXCLUDED, Skip.ROBOTS)


class Turn(NamedTuple):
    lead: Lead
    lane: Lane
    family: Family | None = None
    """The suspect family that this page's worth will count for or against."""


class Agenda:
    def __init__(
        self,
        plan: CrawlPlan,
        scope: Scope,
        objection: Callable[[str], Skip | None],
        account: Account,
    ) -> None:
        self._plan, self._scope, self._objection, self._account = plan, scope, objection, account
        self.leads: dict[str, Lead] = {}
        self.traps, self.translations = Traps(), Translations(scope, account.home_url)
        self._lanes, self._twins = Lanes(), Twins()
        self._taken: set[str] = set()
        self._put_back: set[str] = set()
        self._canonical: set[str] = set()
        self._links_from: dict[str, list[tuple[Lead, int]]] = {}
        self.claim(account.home_url, depth=0)

    def __len__(self) -> int:
        return len(self._lanes)

    def refusal(self, url: str) -> Skip | None:
        """Why a URL of the site must not be requested."""
        if not self._scope.is_page(url):
            return Skip.NOT_A_PAGE
        if self._scope.excludes(url):
            return Skip.EXCLUDED
        if objection := self._objection(url):
            return objection
        if has_side_effect(self._scope.inner_path(url)):
            return Skip.SIDE_EFFECT
        return Skip.PATH_TRAP if is_endless_path(url) else None

    def offer(
        self, url: str, depth: int, found_on: str = "", text: str = "", group: str = ""
    ) -> Lead | None:
        """Takes note of a URL. Returns its lead if it may be fetched; `queue` that once changed."""
        url = self._own_name(url)
        lead = self.leads.get(url) or self._new_lead(url, depth, group, text)
        if lead:
            lead.found_on = lead.found_on or found_on
            if url not in self._taken:
                lead.group = lead.group or group
                lead.worth = max(lead.worth, worth_of(lead.path, text, lead.group))
            self._come_closer(lead, depth)
        return lead

    def offer_known_pages(self) -> None:
        """They are checked again even if nothing links to them any more."""
        for url, page in self._plan.known.items():
            if lead := self.offer(url, self._plan.config.max_depth, group=page.record.group):
                self._twins.claim(lead.url)
                self.queue(lead)
            elif not self._scope.holds(url):
                self._account.note(url, Visit(Outcome.MOVED, Skip.SITE_MOVED))

    def offer_canonical(self, url: str, page: Lead) -> str:
        """Returns the site's own name for the URL, or nothing if it is not to be fetched."""
        lead = self.offer(url, page.depth, group=page.group)
        if not lead:
            return ""
        self._canonical.add(lead.url)
        if lead.url not in self._taken and lead.url not in self._plan.known:
            self._put_back.add(lead.url)
            self._lanes.put(lead.url, Lane.SPARE, lead.priority + 100)
        return lead.url

    def follow(self, page: Lead, links: Iterable[Link | PageLink]) -> int:
        """Offers a page's links. Returns how many are new, and not of a suspect form."""
        found: dict[str, Lead] = {}
        new = 0
        for link in list(links)[:MAX_LINKS_PER_PAGE]:
            count = len(self.leads)
            if lead := self.offer(link.url, page.depth + 1, page.url, link.text):
                found[lead.url] = lead
                family = family_of(lead.url) if len(self.leads) > count else OTHER_SPELLINGS
                is_view = family and (family.is_likely_trap or family is OTHER_SPELLINGS)
                new += not is_view and not is_later_page(lead.url)
        steps = self._links_from[page.url] = []
        for lead in found.values():
            lead.found_on = page.url if not lead.links else lead.found_on
            lead.links += 1
            lead.from_home |= page.url == self._account.home_url
            # A list that goes on yielding pages is one level, however long it is.
            steps.append((lead, 0 if new and page.depth and is_later_page(lead.url) else 1))
            self._come_closer(lead, page.depth + steps[-1][1])
            if lead.links.bit_count() == 1:
                self.queue(lead)
        return new

    def queue(self, lead: Lead) -> None:
        url = lead.url
        if url in self._taken or (url in self._put_back and url in self._lanes):
            return
        if lead.depth > self._plan.config.max_depth:
            self._account.note(url, Visit(Outcome.NOT_VISITED, Skip.TOO_DEEP))
        elif known := self._plan.known.get(url):
            self._lanes.put(url, lane_of(known), -known.record.checked_at.timestamp())
        else:
            self._lanes.put(url, Lane.UNREAD, lead.priority, lead.bucket)

    def take(self, *, spare: bool) -> Turn | None:
        while popped := self._lanes.pop(spare=spare):
            lead, lane = self.leads[popped[0]], popped[1]
            turn = Turn(lead, lane) if lead.url in self._plan.known else self._decide(lead, lane)
            if turn:
                self._lanes.charge(lane, lead.bucket)
                self.claim(turn.lead.url, turn.lead.depth)
                return turn
        return None

    def claim(self, url: str, depth: int, group: str = "") -> Lead | None:
        """Takes a URL for fetching now. None if that has happened before."""
        if url in self._taken:
            return None
        lead = self.leads.setdefault(url, Lead(url, self._scope.inner_path(url), depth))
        lead.depth, lead.group = min(lead.depth, depth), lead.group or group
        self._taken.add(url)
        self._lanes.discard(url)
        self._twins.claim(url)
        return lead

    def gave_no_page(self, url: str) -> None:
        """Its twins were put back on its account, and now get their chance."""
        if self._twins.release(url):
            for twin in self._twins.of(url):
                if twin in self._lanes and twin in self._put_back and not options(twin):
                    self._put_back.discard(twin)
                    self.queue(self.leads[twin])

    def close(self, reason: str) -> None:
        """Gives a reason to every URL that still waits."""
        for url in self._lanes.waiting():
            family = None if url in self._plan.known else self._suspect_family(url)
            if family and (family.is_likely_trap or family is OTHER_SPELLINGS):
                self._cut(url, family)
            else:
                translated = reason == Skip.OVER_BUDGET and self.translations.includes(url)
                why = Skip.TRANSLATION if translated else reason
                self._account.settle(url, Visit(Outcome.NOT_VISITED, why))

    def _own_name(self, url: str) -> str:
        if url in self.leads:
            return url
        url = self._scope.own_spelling(url)
        if not self._scope.holds(url) or (clean := without_noise(url)) == url:
            return url
        if has_session(url):
            self._account.name_trap(Family(Skip.SESSION_TRAP, "session numbers in links"))
        reason = Skip.SESSION_TRAP if has_session(url) else Skip.TRACKING
        self._account.note(url, Visit(Outcome.MOVED, reason, clean))
        return clean

    def _new_lead(self, url: str, depth: int, group: str, text: str) -> Lead | None:
        if not self._scope.holds(url) or len(self.leads) >= MAX_URLS:
            return None
        path = self._scope.inner_path(url)
        # "Add to cart" under a product's picture often just leads to the product.
        acts = says_it_acts(text) and ("?" in url or path.count("/") < 2)
        if reason := self.refusal(url) or (acts and Skip.SIDE_EFFECT):
            self._account.note(url, Visit(Outcome.WITHHELD, reason))
            if reason is Skip.PATH_TRAP:
                self._account.name_trap(Family(reason, "/".join(path.split("/")[:2])))
            return None
        lead = self.leads[url] = Lead(url, path, depth, group=group)
        earlier = self._plan.earlier_skips.get(url)
        if self._plan.known and earlier not in _NEVER_TRIED:
            lead.adjustment = _FAILED_LAST_RUN if earlier else _NEW_SINCE_LAST_RUN
        self._twins.add(url)
        return lead

    def _come_closer(self, lead: Lead, depth: int) -> None:
        """The best page goes first, not the nearest, so a shorter way to one can turn up late."""
        waiting = [(lead, depth)]
        while waiting:
            lead, depth = waiting.pop()
            if depth < lead.depth:
                lead.depth = depth
                self.queue(lead)
                waiting += [(to, depth + step) for to, step in self._links_from.get(lead.url, ())]

    def _decide(self, lead: Lead, lane: Lane) -> Turn | None:
        """None if the page turns out to belong further back, or nowhere."""
        url = lead.url
        family = self._suspect_family(url)
        if family and self.traps.is_cut(family):
            self._cut(url, family)
            return None
        if lane is Lane.SPARE:
            return Turn(lead, lane, family)
        is_view = family and (family.is_likely_trap or family is OTHER_SPELLINGS)
        was_copy = self._plan.earlier_skips.get(url) == Skip.DUPLICATE
        if is_view or was_copy or self.translations.includes(url):
            self._put_back.add(url)
            self._lanes.put(url, Lane.SPARE, lead.priority - 100 * bool(is_view))
            return None
        has_namesake = not lead.listed and self._twins.has_namesake(url)
        if url not in self._put_back and (has_namesake or self._twins.ahead_of(url)):
            self._put_back.add(url)
            self._lanes.put(url, lane, lead.priority + _MAYBE_A_COPY, lead.bucket)
            return None
        plainest = self._plainest_twin(lead)
        if plainest is not lead:
            self.queue(lead)
        return Turn(plainest, lane, family if plainest is lead else None)

    def _plainest_twin(self, lead: Lead) -> Lead:
        if self._twins.ahead_of(lead.url):
            return lead
        twins = [lead, *(self.leads[u] for u in self._twins.of(lead.url) if u in self._lanes)]
        return min(twins, key=lambda t: ("?" in t.url, not t.listed, t.url.rstrip("/").count("/")))

    def _suspect_family(self, url: str) -> Family | None:
        """The first view of a page is above suspicion: it may be the only way to that page."""
        if url in self._canonical:
            return None
        family, ahead = family_of(url), self._twins.ahead_of(url)
        if family and (ahead or not family.is_likely_trap):
            return family
        return OTHER_SPELLINGS if ahead else None

    def _cut(self, url: str, family: Family) -> None:
        self._taken.add(url)
        if family is OTHER_SPELLINGS:
            self._account.settle(url, Visit(Outcome.MOVED, family.kind, self._twins.ahead_of(url)))
        else:
            self._account.cut(url, family)
