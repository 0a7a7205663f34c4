"""Which of a page's schedules are whose opening hours, and which are only notes."""

import re
from collections.abc import Iterator

from ...core.claims import ORGANISATION, Claim, Method, Subject
from ...core.doubts import Doubt
from ...core.page import PageType
from ...language.text import fold, match_key, squash
from ...language.weekdays import find_days, named_days
from ..page.claim_writer import ClaimWriter
from .addresses import Address, count_places
from .branches import Branch
from .page import CompanyPage
from .phone_numbers import has_digit_run
from .schedules import Schedule, is_about_one_date, is_irregular, schedules_of

_LONGEST_TITLE = 40
_LINES_FROM_ADDRESS = 10
_MOST_DAYS = 5
_MIN_TIMETABLE = 3
_TERSE = 40
"""Characters for each day, in a schedule that says nothing but days and times."""


def hours_claims(
    page: CompanyPage, addresses: list[Address], branches: list[Branch]
) -> Iterator[Claim]:
    """The first regular schedule of each place is its hours, and any other is a note."""
    schedules = sorted(
        schedules_of(page),
        key=lambda s: (not _is_plainly_titled(page, s), not s.is_titled, -len(s.week)),
    )
    towns = {address.locality.city for address in addresses if address.locality}
    regular = [schedule for schedule in schedules if not _is_temporary(page, schedule, towns)]
    places = _places(page, schedules, addresses, branches)
    unsure = {(places[s], day) for s in regular for note in s.notes for day in _days_in(page, note)}
    method = Method.LABELLED if page.is_own else Method.PROSE
    settled: dict[Subject, Schedule] = {}
    for schedule in schedules:
        place, doubt = places[schedule], _doubt(page, schedule, addresses)
        source = ClaimWriter(page.document.url, place, method, doubt)
        if schedule in regular and not _differ(schedule, settled.setdefault(place, schedule)):
            for name, day in schedule.week.items():
                if (place, name) not in unsure:
                    yield from source.says("hours", day.times, day.quote, name, schedule.title)
        elif schedule.week and not doubt:  # a department's, or a season's
            title = [a.text for a in page.before(schedule.first) if _is_short_title(a.text)]
            quotes = list(dict.fromkeys(day.quote for day in schedule.week.values()))
            text = squash(f"{' '.join(title)} {'; '.join(quotes)}")
            yield from source.says("hoursNotes", text, quotes[0], match_key(text))
        for note in () if doubt else schedule.notes:
            # Pages word one day's exception in many ways.
            topic = " ".join(_days_in(page, note)) or match_key(note)
            yield from source.says("hoursNotes", squash(note.replace(" | ", " ")), note, topic)


def _is_short_title(text: str) -> bool:
    return len(text) < _LONGEST_TITLE and not has_digit_run(text)


def _doubt(page: CompanyPage, schedule: Schedule, addresses: list[Address]) -> str:
    """A doubt, unless a title or nearby contacts show these to be the business's hours."""
    first, page_type = schedule.first, page.document.type
    if page.lexicon.mentions("hours.replies", first.text) and not schedule.is_titled:
        return Doubt.WHOSE_HOURS
    if not schedule.is_titled and _is_timetable(page, schedule):
        return Doubt.WHOSE_HOURS
    if page.in_frame(first.block) or page_type is PageType.CONTACT:
        return ""
    if not page.is_own:
        return "" if _is_plainly_titled(page, schedule) else Doubt.WHOSE_HOURS
    is_among_contacts = any(
        abs(address.line.number - first.number) <= _LINES_FROM_ADDRESS for address in addresses
    ) or any(has_digit_run(line.text) for line in (*page.before(first, 3), *page.after(first, 3)))
    is_whole_week = len(schedule.week) >= _MOST_DAYS and len(schedule.text) < _TERSE * len(
        schedule.week
    )
    return "" if schedule.is_titled or is_among_contacts or is_whole_week else Doubt.WHOSE_HOURS


def _is_timetable(page: CompanyPage, schedule: Schedule) -> bool:
    """Whether each line first names something else, such as a market or a class."""
    leads = set()
    for line in schedule.text.splitlines():
        if day := next(find_days(line, page.lexicon, page.language), None):
            leads.add(match_key(line[: day.start]))
    return len(leads - {""}) >= _MIN_TIMETABLE and "" not in leads


def _is_plainly_titled(page: CompanyPage, schedule: Schedule) -> bool:
    """True under "Our opening hours", and not under "The pool bar is open"."""
    opening = re.split(r"[:\n]", schedule.text)[0]
    for title in (schedule.title, *schedule.first.block.trail[-1:], opening):
        rest, count = page.lexicon.pattern("hours.heading").subn(" ", fold(title))
        for topic in ("hours.plain", "hours.filler"):
            rest = page.lexicon.pattern(topic).sub(" ", rest)
        if count and all(map(page.is_brand_word, re.findall(r"[^\W\d]{2,}", rest))):
            return True
    return False


def _is_temporary(page: CompanyPage, schedule: Schedule, towns: set[str]) -> bool:
    title = schedule.title
    for town in towns:  # such as Winter Park
        title = title.replace(town, "")
    return is_irregular(page, title) or page.lexicon.mentions("hours.holiday", title)


def _days_in(page: CompanyPage, note: str) -> tuple[str, ...]:
    """The day or two that a note makes irregular. A note on one date leaves its weekday alone."""
    days = named_days(note, page.lexicon, page.language)
    return () if len(days) > 2 or is_about_one_date(page, note) else days


def _differ(one: Schedule, other: Schedule) -> bool:
    shared = one.week.keys() & other.week
    return any(one.week[day].times != other.week[day].times for day in shared)


def _places(
    page: CompanyPage, schedules: list[Schedule], addresses: list[Address], branches: list[Branch]
) -> dict[Schedule, Subject]:
    """Whose each schedule is: the branch's that it stands in, or that of the page's one address.

    Merging gives the organisation the hours that no other place's differ from.
    """
    shown = [a for a in addresses if not a.doubt and not page.in_frame(a.line.block)]
    is_one_place = count_places(shown) == 1 and page.document.type is not PageType.HOME
    # Hours below the last branch are those of all, unless the others have their own.
    have_hours = any(s.first.number in b.lines for s in schedules for b in branches[:-1])
    places: dict[Schedule, Subject] = {}
    for schedule in schedules:
        around = (b.place for b in branches if have_hours and schedule.first.number in b.lines)
        is_local = is_one_place and not page.in_frame(schedule.first.block)
        place = next(around, shown[0].place if is_local else ORGANISATION)
        named = _place_in_title(schedule, addresses) if branches else None
        places[schedule] = named or place
    return places


def _place_in_title(schedule: Schedule, addresses: list[Address]) -> Subject | None:
    """The one place whose town the schedule's title names."""
    title = f" {squash(fold(schedule.title)).strip(':')} "
    named = [a for a in addresses if a.place.city and f" {fold(a.place.city)} " in title]
    return named[0].place if count_places(named) == 1 else None
