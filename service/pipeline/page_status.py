"""The status of pages that were read before. A page that was not fetched is not removed."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from ...core.page import PageList, PageRecord, SkippedPage
from ...core.skips import Skip
from ...crawler.plan import FetchResult, Outcome, destination

PATIENCE = timedelta(days=7)
"""After this long, what may have been an outage is taken to be a removal."""
BEHIND_A_LOGIN = (Skip.LOGIN, "HTTP 401")
_UNSEEN = FetchResult(Outcome.NOT_VISITED)
_MAY_EXIST = (Outcome.FAILED, Outcome.NOT_VISITED)
_GONE_OR_DOWN = (Skip.SOFT_404, Skip.TEMPORARY_REDIRECT, Skip.OFF_SITE, "HTTP 403")
"""Some sites answer so for a deleted or closed page, and others during an outage."""


@dataclass
class PageStatuses:
    standing: dict[str, PageRecord] = field(default_factory=dict)
    """Earlier pages that were not read anew, and still count."""
    unchecked: set[str] = field(default_factory=set)
    """Those of them that this run could not confirm."""
    gone: set[str] = field(default_factory=set)
    """Found gone by this run and an earlier one."""
    moved: dict[str, str] = field(default_factory=dict)
    """The URL at which each lives on."""


def page_statuses(
    before: PageList,
    visits: Mapping[str, FetchResult],
    fresh: Mapping[str, PageRecord],
    at: datetime,
) -> PageStatuses:
    absent = {page.url for page in before.read if _is_absent(page, visits, at)}
    statuses = PageStatuses(moved=_moves(before, absent, visits, fresh))
    for page in before.read:
        url, outcome = page.url, visits.get(page.url, _UNSEEN).outcome
        if url in fresh or url in statuses.moved or outcome is Outcome.WITHHELD:
            continue
        if outcome is Outcome.UNCHANGED:
            statuses.standing[url] = page.replace(checked_at=at, missing=False)
        elif url in absent and page.missing:
            statuses.gone.add(url)
        else:
            checked_at = min(page.checked_at, at)  # an earlier run's clock may have been ahead
            missing = page.missing or url in absent
            statuses.standing[url] = page.replace(missing=missing, checked_at=checked_at)
            statuses.unchecked.add(url)
    return statuses


def skipped_pages(before: PageList, visits: Mapping[str, FetchResult]) -> dict[str, SkippedPage]:
    """A crawl that was cut short does not forget the pages that earlier ones knew of."""
    cut_short = any(visit.outcome is Outcome.NOT_VISITED for visit in visits.values())
    earlier = (p for p in before.skipped if cut_short and p.may_exist and p.url not in visits)
    return {page.url: page for page in earlier} | {
        url: SkippedPage(url=url, reason=visit.reason, may_exist=visit.outcome in _MAY_EXIST)
        for url, visit in visits.items()
        if visit.reason
    }


def _is_absent(page: PageRecord, visits: Mapping[str, FetchResult], at: datetime) -> bool:
    """Whether the page is not found, is behind a login, or leads to another page."""
    visit = visits.get(page.url, _UNSEEN)
    if visit.outcome is Outcome.FAILED:
        is_lasting = visit.reason in _GONE_OR_DOWN and at - page.checked_at >= PATIENCE
        return is_lasting or visit.reason in BEHIND_A_LOGIN
    if visit.outcome not in (Outcome.GONE, Outcome.MOVED):
        return False
    end = visits.get(destination(page.url, visits), _UNSEEN)
    return visit.reason == Skip.OFF_SITE or end.outcome not in _MAY_EXIST


def _moves(
    before: PageList,
    absent: set[str],
    visits: Mapping[str, FetchResult],
    fresh: Mapping[str, PageRecord],
) -> dict[str, str]:
    earlier = {page.url: page for page in before.read}
    known = earlier.keys() | {page.url for page in before.skipped}
    unheard_of = {(p.type, p.title): url for url, p in fresh.items() if url not in known}
    ends = {url: destination(url, visits) for url in earlier if url in absent}
    arrivals = Counter(ends.values())
    moves = {}
    for url, end in ends.items():
        page, there = earlier[url], (fresh.get(end) or earlier.get(end)) if end != url else None
        is_its_own = end not in earlier and arrivals[end] == 1
        if there and there.type is page.type and (there.title == page.title or is_its_own):
            moves[url] = end
        elif twin := unheard_of.get((page.type, page.title)):
            moves[url] = twin
    return moves
