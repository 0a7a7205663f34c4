"""One crawl's books: what may be fetched, what is left of the budget, and each URL's fate."""

from dataclasses import replace

from .frontier import Candidate, Frontier
from .plan import Outcome, Visit
from .priority import bucket_of, priority_of
from .robots import Robots
from .scope import Scope

MAX_REDIRECTS = 10
_ATTEMPTS_PER_PAGE = 3
"""Errors and redirects cost none of the page budget, so they need a bound of their own."""


class Ledger:
    def __init__(self, scope: Scope, robots: Robots) -> None:
        self.scope, self._robots, self._config = scope, robots, scope.config
        self.frontier = Frontier()
        self.spent = 0
        self._attempts = 0
        self._in_flight = 0
        self._visits: dict[str, Visit] = {}
        self._groups: dict[str, str] = {}
        self._offered: dict[tuple[str, str], int] = {}

    def discover(self, url: str, depth: int, text: str = "", group: str = "") -> None:
        if self._offered.get((url, text), depth + 1) <= depth:
            return
        self._offered[url, text] = depth
        group = self._groups.setdefault(url, group)
        if self.scope.holds(url):
            priority = priority_of(url, text, group, depth)
            self._admit(Candidate(url, priority, bucket_of(url, group), depth, group))

    def redirect(self, source: Candidate, url: str) -> Visit:
        if source.redirects >= MAX_REDIRECTS:
            return Visit(Outcome.FAILED, "too many redirects")
        if not self.scope.holds(url):
            return Visit(Outcome.FAILED, "redirects off the site")
        self._admit(replace(source, url=url, redirects=source.redirects + 1))
        return Visit(Outcome.MOVED, "redirect")

    def _admit(self, candidate: Candidate) -> None:
        url = candidate.url
        if self.scope.excludes(url):
            self._visits.setdefault(url, Visit(Outcome.WITHHELD, "excluded"))
        elif not self._robots.allows(url):
            self._visits.setdefault(url, Visit(Outcome.WITHHELD, "disallowed by robots.txt"))
        elif candidate.depth > self._config.max_depth:
            self._visits.setdefault(url, Visit(Outcome.NOT_VISITED, "too deep"))
        else:
            self.frontier.add(candidate)

    @property
    def can_fetch(self) -> bool:
        """Pages in flight are reserved in the budget, which makes it exact."""
        budget = self._config.max_pages
        return (
            bool(self.frontier)
            and self._in_flight < self._config.concurrency
            and self.spent + self._in_flight < budget
            and self._attempts < budget * _ATTEMPTS_PER_PAGE + MAX_REDIRECTS
        )

    def take(self) -> Candidate | None:
        candidate = self.frontier.pop() if self.can_fetch else None
        if candidate:
            self.begin(candidate.url)
        return candidate

    def begin(self, url: str) -> None:
        self.frontier.mark_taken(url)
        self._in_flight += 1
        self._attempts += 1

    def settle(self, url: str, visit: Visit, *, downloaded: bool) -> None:
        self._in_flight -= 1
        self.spent += downloaded
        self._visits[url] = visit

    def visits(self) -> dict[str, Visit]:
        over_budget = Visit(Outcome.NOT_VISITED, "over the page budget")
        return self._visits | dict.fromkeys(self.frontier.waiting(), over_budget)
