"""The visit log: what became of each URL that a run saw."""

from collections import Counter
from collections.abc import Collection

from ...core.skips import Skip
from ..limits import MAX_URLS
from ..plan import FetchResult, Outcome, destination
from .traps import Family

_REDIRECTS = (Skip.REDIRECT, Skip.TEMPORARY_REDIRECT)
_CROWD = 3
"""So many known pages sent to one place, for the time being, have not moved: the site is down."""


class VisitLog:
    def __init__(self, home_url: str, known: Collection[str]) -> None:
        self.home_url, self._known = home_url, known
        self.traps: dict[str, None] = {}
        self._visits: dict[str, FetchResult] = {}

    def get(self, url: str) -> FetchResult | None:
        return self._visits.get(url)

    def note(self, url: str, visit: FetchResult) -> None:
        """Records why a URL was not read, unless a result is there already."""
        if len(self._visits) < MAX_URLS or url in self._known:
            self._visits.setdefault(url, visit)

    def settle(self, url: str, visit: FetchResult) -> None:
        self._visits[url] = visit

    def cut(self, url: str, family: Family) -> None:
        self.settle(url, FetchResult(Outcome.WITHHELD, family.kind))
        self.name_trap(family)

    def name_trap(self, family: Family) -> None:
        self.traps[f"{family.kind}: {family.place[:100]}"] = None

    def destination(self, url: str) -> str:
        return destination(url, self._visits)

    def visits(self) -> dict[str, FetchResult]:
        """Each URL's result. A redirect counts as a move only if it ends at a page."""
        diverted = Counter(
            self.destination(url)
            for url, visit in self._visits.items()
            if visit.reason == Skip.TEMPORARY_REDIRECT and url in self._known
        )
        crowded = {url for url, count in diverted.items() if count >= _CROWD} | {self.home_url}
        return {
            url: self._redirected(url, visit, crowded) if visit.reason in _REDIRECTS else visit
            for url, visit in self._visits.items()
        }

    def _redirected(self, url: str, visit: FetchResult, crowded: set[str]) -> FetchResult:
        if not (last := self.destination(url)):
            return FetchResult(Outcome.FAILED, Skip.REDIRECT_LOOP)
        end = self._visits.get(last)
        if end and end.outcome in (Outcome.GONE, Outcome.FAILED):
            return end
        if end and end.outcome is Outcome.NOT_VISITED and last not in self._known:
            return end
        doubtful = last in crowded or not (end and end.succeeded)
        if doubtful and visit.reason == Skip.TEMPORARY_REDIRECT and url in self._known:
            return FetchResult(Outcome.FAILED, visit.reason)
        return visit
