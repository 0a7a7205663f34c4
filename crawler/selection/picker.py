"""Which of the waiting URLs goes next, which goes further back, and which is cut off."""

from typing import NamedTuple

from ...core.skips import Skip
from ..plan import CrawlPlan, FetchResult, Outcome
from .duplicate_urls import DuplicateUrls
from .frontier import Lane, Lanes, lane_of
from .priority import CandidateUrl
from .translations import Translations
from .traps import OTHER_SPELLINGS, Family, Traps, family_of
from .url_forms import options
from .visit_log import VisitLog

_MAYBE_A_COPY, _LIKELY_A_COPY, _ORIGINAL = -25, -100, 100
_CHARGE_FOR_A_COPY = 7


class ScheduledFetch(NamedTuple):
    candidate: CandidateUrl
    lane: Lane
    family: Family | None = None
    """The suspect family that this page's worth will count for or against."""


class Picker:
    def __init__(self, plan: CrawlPlan, visit_log: VisitLog, translations: Translations) -> None:
        self._plan, self._visit_log, self._translations = plan, visit_log, translations
        self.candidates: dict[str, CandidateUrl] = {}
        self.traps, self.duplicates = Traps(), DuplicateUrls()
        self._lanes = Lanes()
        self._taken: set[str] = set()
        self._put_back: set[str] = set()
        self._originals: set[str] = set()

    def __len__(self) -> int:
        return len(self._lanes)

    def is_taken(self, url: str) -> bool:
        return url in self._taken

    def queue(self, candidate: CandidateUrl) -> None:
        url = candidate.url
        if url in self._taken or (url in self._put_back and url in self._lanes):
            return
        if candidate.depth > self._plan.config.max_depth:
            self._visit_log.note(url, FetchResult(Outcome.NOT_VISITED, Skip.TOO_DEEP))
        elif known := self._plan.known.get(url):
            lane = Lane.MODIFIED if candidate.modified else lane_of(known)
            self._lanes.put(url, lane, -known.record.checked_at.timestamp())
        else:
            self._lanes.put(url, Lane.UNREAD, candidate.priority, candidate.bucket)

    def queue_original(self, original: CandidateUrl, copy: CandidateUrl) -> None:
        """Queues a canonical URL. It can wait, since its duplicate has brought the text."""
        url = original.url
        self._originals.add(url)
        if original.bucket != copy.bucket and url != self._visit_log.home_url:
            self._lanes.charge_bucket(copy.bucket, _CHARGE_FOR_A_COPY)
        is_in_line = url in self._lanes and url not in self._put_back
        if not is_in_line and url not in self._taken and url not in self._plan.known:
            self._send_back(original, Lane.SPARE, _ORIGINAL)

    def take(self, *, spare: bool) -> ScheduledFetch | None:
        while popped := self._lanes.pop(spare=spare):
            candidate, lane = self.candidates[popped[0]], popped[1]
            is_known = candidate.url in self._plan.known
            scheduled = (
                ScheduledFetch(candidate, lane) if is_known else self._decide(candidate, lane)
            )
            if scheduled:
                self._lanes.charge(lane, "" if is_known else candidate.bucket)
                self.claim(scheduled.candidate)
                return scheduled
        return None

    def claim(self, candidate: CandidateUrl) -> None:
        self._taken.add(candidate.url)
        self._lanes.discard(candidate.url)
        self.duplicates.claim(candidate.url)

    def gave_no_page(self, url: str) -> None:
        """Releases the duplicate URLs that were held back for this one."""
        for duplicate in self.duplicates.release(url):
            if duplicate in self._lanes and duplicate in self._put_back and not options(duplicate):
                self._put_back.discard(duplicate)
                self.queue(self.candidates[duplicate])

    def close(self, reason: str) -> None:
        """Gives a reason to every URL that still waits."""
        for url in self._lanes.waiting():
            family = None if url in self._plan.known else self._suspect_family(url)
            if family and (family.is_views or self.traps.is_cut(family)):
                self._cut(url, family)
            else:
                translated = reason == Skip.OVER_BUDGET and self._translations.includes(url)
                why = Skip.TRANSLATION if translated else reason
                self._visit_log.settle(url, FetchResult(Outcome.NOT_VISITED, why))

    def _decide(self, candidate: CandidateUrl, lane: Lane) -> ScheduledFetch | None:
        """The fetch to make for a URL. None if it is put back with a lower priority, or dropped."""
        url = candidate.url
        family = self._suspect_family(url)
        if family and self.traps.is_cut(family):
            return self._cut(url, family)
        if lane is Lane.SPARE:
            return ScheduledFetch(candidate, lane, family)
        if self._is_likely_a_copy(candidate, family):
            return self._send_back(candidate, Lane.SPARE, _LIKELY_A_COPY)
        if self._translations.includes(url):
            return self._send_back(candidate, Lane.SPARE, 0)
        if self.duplicates.ahead_of(url) or (
            not candidate.listed and self.duplicates.namesake_of(url)
        ):
            is_back = url in self._put_back
            return (
                ScheduledFetch(candidate, lane, family)
                if is_back
                else self._send_back(candidate, lane)
            )
        duplicates = [
            candidate,
            *(
                self.candidates[duplicate]
                for duplicate in self.duplicates.of(url)
                if duplicate in self._lanes
            ),
        ]
        plainest = min(duplicates, key=_plainness_rank)
        if plainest is candidate:
            return ScheduledFetch(candidate, lane, family)
        self.queue(candidate)
        return ScheduledFetch(plainest, lane)

    def _is_likely_a_copy(self, candidate: CandidateUrl, family: Family | None) -> bool:
        url = candidate.url
        return (
            bool(family and family.is_views)
            or bool(
                family and self.traps.has_idle_parameters(family) and self.duplicates.ahead_of(url)
            )
            or (not candidate.listed and self.duplicates.repeats_a_product(url))
            or self._plan.earlier_skips.get(url) == Skip.DUPLICATE
        )

    def _send_back(
        self, candidate: CandidateUrl, lane: Lane, change: float = _MAYBE_A_COPY
    ) -> None:
        self._put_back.add(candidate.url)
        bucket = "" if lane is Lane.SPARE else candidate.bucket
        self._lanes.put(candidate.url, lane, candidate.priority + change, bucket)

    def _suspect_family(self, url: str) -> Family | None:
        """The possible trap that a URL is in. The first view of a page is in none."""
        if url in self._originals:
            return None
        family, ahead = family_of(url), self.duplicates.ahead_of(url)
        if family and (ahead or not family.is_likely_trap):
            return family
        return OTHER_SPELLINGS if ahead else None

    def _cut(self, url: str, family: Family) -> None:
        self._taken.add(url)
        if family is OTHER_SPELLINGS:
            self._visit_log.settle(
                url, FetchResult(Outcome.MOVED, family.kind, self.duplicates.ahead_of(url))
            )
        else:
            self._visit_log.cut(url, family)


def _plainness_rank(candidate: CandidateUrl) -> tuple[bool, bool, int]:
    return "?" in candidate.url, not candidate.listed, candidate.url.rstrip("/").count("/")
