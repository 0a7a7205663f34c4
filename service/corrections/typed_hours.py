"""Opening hours as an owner types them."""

import re

from ...core.document import SiteContext
from ...core.errors import InvalidInput
from ...core.values import TimeRanges
from ...language.hours import Opening, find_openings
from ...language.lexicon import every_lexicon, lexicon_for
from ...language.locale_names import WEEK
from ...language.weekdays import named_days

_TIME = r"(?:(?:[01]\d|2[0-3]):[0-5]\d|24:00)"
_PUBLISHED = re.compile(rf"{_TIME}-{_TIME}(?:, ?{_TIME}-{_TIME})*")


def typed_days(text: str, site: SiteContext) -> tuple[str, ...]:
    """Such as "Sa", "Samstag" or "Mon-Fri"."""
    if text.title() in WEEK:
        return (text.title(),)
    if days := named_days(text, lexicon_for(site.language), site.language):
        return days
    raise InvalidInput("Name one day of the week or a range, such as hours.Sa or hours.Mon-Fri.")


def typed_day(text: str, site: SiteContext) -> TimeRanges:
    if _PUBLISHED.fullmatch(text):
        return tuple(re.split(", ?", text))
    # Hours are read only beside a day, and "24 hours" only after "open".
    found = _openings(f"Monday {text}", site) or _openings(f"Monday open {text}", site)
    if [opening.days for opening in found] != [("Mo",)]:
        raise InvalidInput('Give hours as "09:00-12:00, 13:00-17:00", "9am-1pm" or "closed".')
    return found[0].times


def typed_week(text: str, site: SiteContext) -> dict[str, TimeRanges]:
    """A day that is named twice has its later hours: "Daily 9-5, Sun closed"."""
    week = {day: opening.times for opening in _openings(text, site) for day in opening.days}
    if not week:
        raise InvalidInput('Give hours with their days, as in "Mon-Fri 9-5, Sat closed".')
    return week


def _openings(text: str, site: SiteContext) -> list[Opening]:
    """None unless every word is understood. The site's own language is tried first."""
    for lexicon in (lexicon_for(site.language), every_lexicon()):
        found = find_openings(text, lexicon, site.language)
        unread = list(text)
        for opening in found:
            unread[opening.start : opening.end] = " " * (opening.end - opening.start)
        rest = re.findall(r"\w+", "".join(unread))
        topics = ("hours.filler", "hours.and", "hours.heading")
        if found and all(any(lexicon.consists_of(t, word) for t in topics) for word in rest):
            return found
    return []
