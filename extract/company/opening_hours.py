"""Which of a page's schedules are whose opening hours, and which are only notes."""

from collections.abc import Iterator

from ...core.claims import ORGANISATION, Claim, Method, Subject
from ...language.text import match_key, squash
from ...language.weekdays import named_days
from ..page.claim_writer import ClaimWriter
from .addresses import Address, location
from .page import CompanyPage
from .schedules import Schedule, is_about_one_date, is_irregular, schedules_of

_LINES_FROM_ADDRESS = 14
_LONGEST_TITLE = 40


def hours_claims(page: CompanyPage, addresses: list[Address]) -> Iterator[Claim]:
    schedules = sorted(schedules_of(page), key=lambda s: (not s.is_titled, -len(s.week)))
    regular = [schedule for schedule in schedules if not _is_temporary(page, schedule)]
    differ = any(_differ(schedule, regular[0]) for schedule in regular)
    unsure = {day for s in regular for note in s.notes for day in _days_in(page, note)}
    method = Method.LABELLED if page.is_own else Method.PROSE
    settled: dict[Subject, Schedule] = {}
    for schedule in schedules:
        subject = _place(page, schedule, addresses) if differ else ORGANISATION
        source = ClaimWriter(page.document.url, subject, method)
        if schedule in regular and not _differ(schedule, settled.setdefault(subject, schedule)):
            for name, day in schedule.week.items():
                if name not in unsure:
                    yield from source.says("hours", day.times, day.quote, name)
        elif schedule.week:  # a department's, or a season's
            title = [a.text for a in page.before(schedule.first) if len(a.text) < _LONGEST_TITLE]
            quotes = list(dict.fromkeys(day.quote for day in schedule.week.values()))
            text = squash(f"{' '.join(title)} {'; '.join(quotes)}")
            yield from source.says("hoursNotes", text, quotes[0], match_key(text))
        for note in schedule.notes:
            # Pages word one day's exception in many ways.
            topic = " ".join(_days_in(page, note)) or match_key(note)
            yield from source.says("hoursNotes", squash(note.replace(" | ", " ")), note, topic)


def _is_temporary(page: CompanyPage, schedule: Schedule) -> bool:
    title = schedule.title
    return is_irregular(page, title) or page.lexicon.mentions("hours.holiday", title)


def _days_in(page: CompanyPage, note: str) -> tuple[str, ...]:
    """The day or two that a note makes irregular. A note on one date leaves its weekday alone."""
    days = named_days(note, page.lexicon, page.language)
    return () if len(days) > 2 or is_about_one_date(page, note) else days


def _differ(one: Schedule, other: Schedule) -> bool:
    shared = one.week.keys() & other.week
    return any(one.week[day].times != other.week[day].times for day in shared)


def _place(page: CompanyPage, schedule: Schedule, addresses: list[Address]) -> Subject:
    """Where several places have different hours, each has those that follow its address."""
    near = [
        a for a in addresses if 0 <= schedule.first.number - a.line.number < _LINES_FROM_ADDRESS
    ]
    places = {location(address.street, page).name for address in addresses}
    return location(near[-1].street, page) if near and len(places) > 1 else ORGANISATION
