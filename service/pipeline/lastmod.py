"""Learning whether a site's sitemap tells the truth about when its pages change."""

from collections.abc import Mapping

from ...core.page import PageList, SiteSurvey
from .draft import Draft

_ENOUGH_CREDIT = 5
_MOST_CREDIT = 20
_CREDIT = {(True, True): 1, (False, False): 1, (False, True): -1, (True, False): -4}
"""By whether `lastmod` changed, and whether the page did. A false alarm wastes a request."""


def is_truthful(survey: SiteSurvey) -> bool:
    return survey.lastmod_credit >= _ENOUGH_CREDIT


def note_lastmods(
    draft: Draft, before: PageList, lastmods: Mapping[str, str], unconfirmed: set[str]
) -> None:
    """Record the `lastmod` of each page that this run confirmed, and judge the sitemap by them."""
    earlier, credit = {page.url: page for page in before.read}, before.survey.lastmod_credit
    for url in draft.read.keys() - unconfirmed:
        page, old, lastmod = draft.read[url], earlier.get(url), lastmods.get(url, "")
        if old and old.lastmod and lastmod:
            credit += _CREDIT[lastmod != old.lastmod, page.reading_digest != old.reading_digest]
        if lastmod != page.lastmod:
            draft.read[url] = page.replace(lastmod=lastmod)
    draft.survey = draft.survey.replace(lastmod_credit=max(0, min(credit, _MOST_CREDIT)))
