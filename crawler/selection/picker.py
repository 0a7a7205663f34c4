"""Which of the waiting URLs goes next, which goes further back, and which is cut off."""

from typing import NamedTuple

from ...core.skips import Skip
from ..account import Account
from ..plan import CrawlPlan, Outcome, Visit
from .lanes import Lane, Lanes, lane_of
from .priority import Lead
from .translations import Translations
from .traps import OTHER_SPELLINGS, Family, Traps, family_of
from .twins import Twins
from .url_forms import options

_MAYBE_A_COPY, _LIKELY_A_COPY, _ORIGINAL = -25, -100, 100
_CHARGE_FOR_A_COPY = 7


class Turn(NamedTuple):
    lead: Lead
    lane: Lane
    family: Family | None = None
    """The suspect family that this page's worth will count for or against."""


class Picker:
    def __init__(self, plan: CrawlPlan, account: Account, translations: Translations) -> None:
        self._plan, self._account, self._translations = plan, account, translations
        self.leads: dict[str, Lead] = {}
        self.traps, self.twins = Traps(), Twins()
        self._lanes = Lanes()
        self._taken: set[str] = set()
        self._put_back: set[str] = set()
        self._originals: set[str] = set()

    def __len__(self) -> int:
        return len(self._lanes)

    def is_taken(self, url: str) -> bool:
        return url in self._taken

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

    def queue_original(self, original: Lead, copy: Lead) -> None:
        """The copy has brought the text, so a page found only as its canonical link can wait."""
        url = original.url
        self._originals.add(url)
        if original.bucket != copy.bucket and url != self._account.home_url:
            self._lanes.charge_bucket(copy.bucket, _CHARGE_FOR_A_COPY)
        is_in_line = url in self._lanes and url not in self._put_back
        if not is_in_line and url not in self._taken and url not in self._plan.known:
            self._send_back(original, Lane.SPARE, _ORIGINAL)

    def take(self, *, spare: bool) -> Turn | None:
        while popped := self._lanes.pop(spare=spare):
            lead, lane = self.leads[popped[0]], popped[1]
            turn = Turn(lead, lane) if lead.url in self._plan.known else self._decide(lead, lane)
            if turn:
                self._lanes.charge(lane, lead.bucket)
                self.claim(turn.lead)
                return turn
        return None

    def claim(self, lead: Lead) -> None:
        self._taken.add(lead.url)
        self._lanes.discard(lead.url)
        self.twins.claim(lead.url)

    def gave_no_page(self, url: str) -> None:
        """Its twins were put back on its account, and now get their chance."""
        for twin in self.twins.release(url):
            if twin in self._lanes and twin in self._put_back and not options(twin):
                self._put_back.discard(twin)
                self.queue(self.leads[twin])

    def close(self, reason: str) -> None:
        """Gives a reason to every URL that still waits."""
        for url in self._lanes.waiting():
            family = None if url in self._plan.known else self._suspect_family(url)
            if family and (family.is_views or self.traps.is_cut(family)):
                self._cut(url, family)
            else:
                translated = reason == Skip.OVER_BUDGET and self._translations.includes(url)
                why = Skip.TRANSLATION if translated else reason
                self._account.settle(url, Visit(Outcome.NOT_VISITED, why))

    def _decide(self, lead: Lead, lane: Lane) -> Turn | None:
        """None if the page turns out to belong further back, or nowhere."""
        url = lead.url
        family = self._suspect_family(url)
        if family and self.traps.is_cut(family):
            return self._cut(url, family)
        if lane is Lane.SPARE:
            return Turn(lead, lane, family)
        if self._is_likely_a_copy(lead, family):
            return self._send_back(lead, Lane.SPARE, _LIKELY_A_COPY)
        if self._translations.includes(url):
            return self._send_back(lead, Lane.SPARE, 0)
        if self.twins.ahead_of(url) or (not lead.listed and self.twins.namesake_of(url)):
            is_back = url in self._put_back
            return Turn(lead, lane, family) if is_back else self._send_back(lead, lane)
        twins = [lead, *(self.leads[twin] for twin in self.twins.of(url) if twin in self._lanes)]
        plainest = min(twins, key=_ornament)
        if plainest is lead:
            return Turn(lead, lane, family)
        self.queue(lead)
        return Turn(plainest, lane)

    def _is_likely_a_copy(self, lead: Lead, family: Family | None) -> bool:
        url = lead.url
        return (
            bool(family and family.is_views)
            or bool(family and self.traps.has_idle_parameters(family) and self.twins.ahead_of(url))
            or (not lead.listed and self.twins.repeats_a_product(url))
            or self._plan.earlier_skips.get(url) == Skip.DUPLICATE
        )

    def _send_back(self, lead: Lead, lane: Lane, change: float = _MAYBE_A_COPY) -> None:
        self._put_back.add(lead.url)
        bucket = "" if lane is Lane.SPARE else lead.bucket
        self._lanes.put(lead.url, lane, lead.priority + change, bucket)

    def _suspect_family(self, url: str) -> Family | None:
        """The first view of a page is above suspicion: it may be the only way to that page."""
        if url in self._originals:
            return None
        family, ahead = family_of(url), self.twins.ahead_of(url)
        if family and (ahead or not family.is_likely_trap):
            return family
        return OTHER_SPELLINGS if ahead else None

    def _cut(self, url: str, family: Family) -> None:
        self._taken.add(url)
        if family is OTHER_SPELLINGS:
            self._account.settle(url, Visit(Outcome.MOVED, family.kind, self.twins.ahead_of(url)))
        else:
            self._account.cut(url, family)


def _ornament(lead: Lead) -> tuple[bool, bool, int]:
    return "?" in lead.url, not lead.listed, lead.url.rstrip("/").count("/")
