"""Opening hours on the visible page, and the exceptions to them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.claims import ORGANISATION, Claim, Method, Subject
from ...core.document import BlockKind
from ...core.page import PageType
from ...language.hours import Opening, find_openings, named_days, names_times
from ...language.locale_names import month_names, weekday_names
from ...language.text import essence, fold, sentences, squash
from ..claims.source import Source
from .addresses import Address, location
from .page import CompanyPage, Line, is_borrowed

_NEED_A_TITLE = (PageType.FAQ, PageType.OTHER)
_LONGEST_LINE = 300
_LONGEST_NOTE = 160
_SHORT_LINE = 60
_LINES_FROM_ADDRESS = 14
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\b\d\d?[./]\d\d?[./]")


class _Schedule(NamedTuple):
    first: Line
    week: dict[str, tuple[tuple[str, ...], str]]
    """Each day's times, and their quote."""
    notes: list[str]
    is_titled: bool


def hours_claims(page: CompanyPage, addresses: list[Address]) -> Iterator[Claim]:
    schedules = [s for run in _runs(page) for s in _schedules(page, run) if s.week or s.notes]
    schedules.sort(key=lambda schedule: (not schedule.is_titled, -len(schedule.week)))
    differ = any(_differ(schedule, schedules[0]) for schedule in schedules)
    settled: dict[Subject, _Schedule] = {}
    for schedule in schedules:
        subject = _place(page, schedule, addresses) if differ else ORGANISATION
        main = settled.setdefault(subject, schedule)
        method = Method.LABELLED if page.is_own else Method.PROSE
        source = Source(page.document.url, subject, method)
        notes = schedule.notes
        if _differ(schedule, main):  # a department's, or another season's
            title = [above.text for above in page.before(schedule.first) if len(above.text) < 40]
            quotes = dict.fromkeys(quote for _, quote in schedule.week.values())
            text = squash(f"{' '.join(title)} {'; '.join(quotes)}")
            yield from source.says("hoursNotes", text, next(iter(quotes)), essence(text))
        else:
            for day, (times, quote) in schedule.week.items():
                if not any(day in _days_in(page, note) for s in schedules for note in s.notes):
                    yield from source.says("hours", times, quote, day)
        for note in notes:
            yield from source.says(
                "hoursNotes", squash(note.replace(" | ", " ")), note, _topic(page, note)
            )


def _runs(page: CompanyPage) -> Iterator[list[Line]]:
    """Lines that follow each other and all speak of days or times."""
    run: list[Line] = []
    for line in page.lines:
        if _is_about_hours(page, line, bool(run)):
            run.append(line)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _is_about_hours(page: CompanyPage, line: Line, continues: bool) -> bool:
    text, lexicon = line.text, page.lexicon
    if len(text) > _LONGEST_LINE:
        return False
    if not (page.is_own or page.document.type in _NEED_A_TITLE or page.in_frame(line.block)):
        return False
    if names_times(text, lexicon, page.language):
        return True
    if len(text) > _SHORT_LINE:
        return False
    is_remark = continues and any(
        lexicon.mentions(f"hours.{topic}", text) for topic in ("closed", "irregular", "holiday")
    )
    return is_remark or bool(named_days(text, lexicon, page.language)) or _is_short_day(page, text)


def _schedules(page: CompanyPage, run: list[Line]) -> Iterator[_Schedule]:
    lexicon, text = page.lexicon, "\n".join(line.text for line in run)
    above = [line.text for line in page.before(run[0]) if _is_title(page, line)]
    title = " ".join(above or run[0].block.trail[-1:])
    if lexicon.mentions("hours.not_opening", title) or is_borrowed(page.document, run[0].block):
        return
    is_titled = lexicon.mentions("hours.heading", " ".join([title, *run[0].block.trail[-1:], text]))
    if page.document.type in _NEED_A_TITLE and not is_titled and not page.in_frame(run[0].block):
        return
    schedule = _Schedule(run[0], {}, _remarks(page, run), is_titled)
    for opening in find_openings(text, lexicon, page.language):
        quote = _statement(text, opening)
        if lexicon.mentions("hours.not_opening", quote) or _DATE.search(quote):
            continue
        if _is_irregular(page, quote):
            schedule.notes[:] = [note for note in schedule.notes if note not in quote] + [quote]
            continue
        if all(day in schedule.week for day in opening.days) and opening.times:
            yield schedule
            schedule = _Schedule(run[text.count("\n", 0, opening.start)], {}, [], False)
        schedule.week.update(dict.fromkeys(opening.days, (opening.times, quote)))
    # One day alone, with no word about opening, is an event.
    if is_titled or sum(bool(times) for times, _ in schedule.week.values()) > 1:
        yield schedule


def _statement(text: str, opening: Opening) -> str:
    """An opening with the words that qualify it: up to the next stop on either side."""
    before = re.split(r"[\n;,|(]|[.!?] |\d[ap]m|[AP]M", text[: opening.start])[-1]
    after = re.match(r"[^\n;,.|\d]*", text[opening.end :])
    tail = after[0] if after and not text[opening.end + after.end() :][:1].isdigit() else ""
    head = before if not re.search(r"\d[:.-]\d|\d ?[–-]", before) else ""
    return (head + text[opening.start : opening.end] + tail).strip()


def _is_irregular(page: CompanyPage, text: str) -> bool:
    words = set(re.findall(r"\w+", fold(text))) - {"may"}
    is_seasonal = not words.isdisjoint(month_names(page.language))
    return is_seasonal or page.lexicon.mentions("hours.irregular", text)


def _remarks(page: CompanyPage, run: list[Line]) -> list[str]:
    """What the lines say of holidays, seasons and days that have no fixed times."""
    lexicon, language, notes = page.lexicon, page.language, []
    for line in run:
        for sentence in sentences(line.text):
            if len(sentence) > _LONGEST_NOTE or sentence.endswith("?"):
                continue
            has_day = named_days(sentence, lexicon, language)
            has_times = names_times(sentence, lexicon, language)
            if lexicon.mentions("hours.holiday", sentence):
                notes += (
                    [sentence] if has_times or lexicon.mentions("hours.closed", sentence) else []
                )
            elif _is_irregular(page, sentence) and len(line.text) <= _LONGEST_NOTE:
                days = [a.text for a in page.before(line) if a in run and len(a.text.split()) == 1]
                if len(list(find_openings(sentence, lexicon, language))) < 2 and (
                    has_day or has_times or days
                ):
                    notes.append(sentence if has_day else "\n".join([*days, sentence]))
    return notes


def _days_in(page: CompanyPage, note: str) -> tuple[str, ...]:
    """The day or two that a note makes irregular."""
    days = named_days(note, page.lexicon, page.language)
    return () if len(days) > 2 or page.lexicon.mentions("hours.holiday", note) else days


def _topic(page: CompanyPage, note: str) -> str:
    """Pages word one day's exception in many ways."""
    return " ".join(_days_in(page, note)) or essence(note)


def _differ(one: _Schedule, other: _Schedule) -> bool:
    return any(one.week[day][0] != other.week[day][0] for day in one.week.keys() & other.week)


def _place(page: CompanyPage, schedule: _Schedule, addresses: list[Address]) -> Subject:
    """Where several places have different hours, each has those that follow its address."""
    near = [
        a for a in addresses if 0 <= schedule.first.number - a.line.number < _LINES_FROM_ADDRESS
    ]
    places = {location(address.street, page).name for address in addresses}
    return location(near[-1].street, page) if near and len(places) > 1 else ORGANISATION


def _is_short_day(page: CompanyPage, text: str) -> bool:
    return fold(text).strip(".:") in weekday_names(page.language, "abbreviated", "short")


def _is_title(page: CompanyPage, line: Line) -> bool:
    """Not the last link of a menu."""
    is_marked = line.block.kind is BlockKind.HEADING or line.text.endswith(":")
    is_short = len(line.text) <= _SHORT_LINE
    return is_short and (is_marked or page.lexicon.mentions("hours.heading", line.text))
