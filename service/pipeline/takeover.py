"""Noticing that a stranger answers at a site's address: a parked domain, or a host's notice."""

from collections.abc import Iterable, Mapping

from ...core.claims import ORGANISATION, Claim, EntityType
from ...core.page import Reading
from ...crawler.plan import FetchResult, Outcome
from ..common.snapshot import Snapshot
from .draft import Draft

_PAGES_COMPARED = 30
_DISTINCTIVE_LENGTH = 30
"""A shorter line, such as "All rights reserved.", may stand on anybody's page."""
_IDENTIFYING = ("name", "phones", "emails", "street")


def is_taken_over(previous: Snapshot, draft: Draft, visits: Mapping[str, FetchResult]) -> bool:
    """Whether the pages just read share no title, line, contact or offer with the earlier ones.

    A redesign or a rebranding keeps some of these.
    """
    before, fresh = previous.pages.read, list(draft.read.values())
    has_moved = draft.context.url != previous.revision.url
    if not (has_moved or any(page.url in draft.read for page in before)):
        return False  # only other pages were read
    if not fresh or any(visit.outcome is Outcome.UNCHANGED for visit in visits.values()):
        return False
    if {page.title for page in before if page.title} & {page.title for page in fresh}:
        return False
    old = _features(map(draft.reading, before[:_PAGES_COMPARED]))
    return old.isdisjoint(_features(map(draft.reading, fresh[:_PAGES_COMPARED])))


def _features(readings: Iterable[Reading]) -> set[str]:
    found: set[str] = set()
    for reading in readings:
        for section in (*reading.sections, *reading.recurring):
            found |= {
                line for line in section.text.splitlines() if len(line) >= _DISTINCTIVE_LENGTH
            }
        found |= {str(claim.value) for claim in reading.claims if _identifies(claim)}
    return found


def _identifies(claim: Claim) -> bool:
    if claim.field == "name" and claim.subject != ORGANISATION:
        return claim.subject.type in (EntityType.PRODUCT, EntityType.SERVICE)
    return claim.field in _IDENTIFYING
