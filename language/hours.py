"""Reading opening hours: which days go with which times."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from .clock import find_times, minutes_of, time_range
from .lexicon import Lexicon
from .locale_names import WEEK
from .text import fold
from .weekdays import find_days

_LONGEST_GAP = 40
_LONGEST_MEAL_BREAK = 60
"""In minutes. A longer "lunch" is when a restaurant serves it."""
_FILLERS = ("hours.filler", "hours.and", "hours.part_of_day")
_CELL = re.compile(r"[^\n|]+")
_COLUMNS = re.compile(r"(?<![DT])(D{2,})(T{2,})(?![DT])")
"""Cells that hold only days, and then cells that hold only times."""


class Opening(NamedTuple):
    """Also a part of one, which has either days or times."""

    days: tuple[str, ...]
    times: tuple[str, ...]
    """Such as ("08:00-12:00",). Empty if the days are closed."""
    start: int
    end: int


def find_openings(text: str, lexicon: Lexicon, language: str) -> list[Opening]:
    """Days may stand before their times or after them: on one line, the next, or in columns."""
    return _Reader(fold(text), lexicon, language).openings()


def overlap(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    ends = ((minutes_of(first), minutes_of(second)) for first in one for second in other)
    return any(first[0] < second[1] and second[0] < first[1] for first, second in ends)


class _Reader:
    def __init__(self, text: str, lexicon: Lexicon, language: str) -> None:
        self.text, self.lexicon, self.language = text, lexicon, language

    def openings(self) -> list[Opening]:
        parts, breaks = self.without_breaks(self.parts())
        found = self.in_columns(parts)
        if found is None:
            found = list(self.paired(self.grouped(parts)))
        for pause in breaks:
            found = self.interrupted(found, pause)
        return found

    def parts(self) -> list[Opening]:
        text, lexicon, language = self.text, self.lexicon, self.language
        times = [
            Opening((), (t.range,), t.start, t.end) for t in find_times(text, lexicon, language)
        ]
        closed = [
            Opening((), (), *m.span()) for m in lexicon.pattern("hours.closed").finditer(text)
        ]
        days = [Opening(d.days, (), d.start, d.end) for d in find_days(text, lexicon, language)]
        parts: list[Opening] = []
        for part in sorted([*times, *closed, *days], key=lambda part: part.start):
            if not parts or parts[-1].end <= part.start:
                parts.append(part)
            if part.times and lexicon.consists_of("hours.every_hour", text[part.start : part.end]):
                parts.append(Opening(WEEK, (), part.end, part.end))
        return parts

    def without_breaks(self, parts: list[Opening]) -> tuple[list[Opening], list[Opening]]:
        """Such as "closed 1-2pm for lunch", which are returned apart."""
        kept: list[Opening] = []
        breaks: list[Opening] = []
        for part in parts:
            says_closed = bool(kept) and not kept[-1].days and not kept[-1].times
            earlier = kept[-2:-1] if says_closed else kept[-1:]
            gap = self.text[earlier[0].end if earlier else 0 : part.start]
            lead = re.split(r"[\n|]", gap[-_LONGEST_GAP:])[-1]
            follows_times = bool(earlier) and (bool(earlier[0].times) or "\n" in gap)
            if part.times and follows_times and self.is_break(lead, part.times[0]):
                breaks.append(part)
                if says_closed and self.lexicon.mentions("hours.closed", lead):
                    kept.pop()
            else:
                kept.append(part)
        return kept, breaks

    def is_break(self, lead: str, times: str) -> bool:
        opens, closes = minutes_of(times)
        topics = ["hours.break", "hours.closed"]
        topics += ["hours.part_of_day"] if closes - opens <= _LONGEST_MEAL_BREAK else []
        return any(self.lexicon.mentions(topic, lead) for topic in topics)

    def interrupted(self, openings: list[Opening], pause: Opening) -> list[Opening]:
        """A break is that of the days on its line or, on a line of its own, of all above it."""
        above = [opening for opening in openings if opening.end <= pause.start]
        affected = [o for o in above if self.share_line(o, pause)][-1:] or above
        return [
            o._replace(times=tuple(_around(o.times, pause.times[0]))) if o in affected else o
            for o in openings
        ]

    def in_columns(self, parts: list[Opening]) -> list[Opening] | None:
        """None unless all the days come first and all the times after them."""
        cells: list[tuple[str, list[Opening]]] = []
        starts = [part.start for part in parts]
        for cell in _CELL.finditer(self.text):
            inside = parts[bisect_left(starts, cell.start()) : bisect_left(starts, cell.end())]
            kinds = {"D" if part.days else "T" for part in inside}
            if kinds or not self.joins(cell[0]):
                cells.append((kinds.pop() if len(kinds) == 1 else "?", self.grouped(inside)))
            elif re.fullmatch(r" ?[-–—/]+ ?", cell[0]):
                cells.append(("T", []))
        if not (layout := _COLUMNS.search("".join(kind for kind, _ in cells))):
            return None
        heads, body = ([held for _, held in cells[slice(*layout.span(n))]] for n in (1, 2))
        if len(body) % len(heads):
            return []  # a cell is missing, and nothing tells which
        columns = ([p for cell in body[n :: len(heads)] for p in cell] for n in range(len(heads)))
        return [
            Opening(
                head[0].days,
                tuple(t for p in column for t in p.times),
                head[0].start,
                column[-1].end,
            )
            for head, column in zip(heads, columns, strict=True)
            if column
        ]

    def grouped(self, parts: list[Opening]) -> list[Opening]:
        """Each list of days, and each list of times, as one part."""
        groups: list[Opening] = []
        for part in parts:
            last = groups[-1] if groups else None
            if last and self.continues(last, part):
                groups[-1] = Opening(
                    last.days + part.days, last.times + part.times, last.start, part.end
                )
            else:
                groups.append(part)
        return groups

    def continues(self, last: Opening, part: Opening) -> bool:
        gap = self.gap(last, part)
        if last.days or part.days:
            is_stop = re.search(r"[\n.;]", gap) or self.lexicon.mentions("hours.heading", gap)
            return bool(last.days and part.days) and not is_stop and self.joins(gap)
        if last.times and part.times:
            is_later = minutes_of(part.times[0])[0] >= minutes_of(last.times[-1])[1]
            return is_later and self.joins(gap)
        return gap == " | "  # a row's morning or afternoon is closed

    def paired(self, groups: list[Opening]) -> Iterator[Opening]:
        at = 0
        while at + 1 < len(groups):
            one, other, *rest = groups[at : at + 4]
            if rest and self.excepts(one, other) and one.days and self.go_together(other, rest[0]):
                # "Daily except Monday, 9-5"
                yield from _but_for(_joined(one, rest[0]), other, is_closed=bool(rest[0].times))
                at += 3
            elif rest and self.closes_a_part(one, other, rest[0]):
                at += 3
            elif self.go_together(one, other) and self.is_pair(groups, at):
                opening = _joined(one, other)
                at += 2
                if rest and self.excepts(other, rest[0]):  # "Daily 9-5 except Monday"
                    is_all = not re.match(r"[^.\n]*\w", self.text[rest[0].end :])
                    yield from _but_for(opening, rest[0], is_closed=is_all and bool(opening.times))
                else:
                    yield opening
            else:
                at += 1

    def closes_a_part(self, closed: Opening, days: Opening, times: Opening) -> bool:
        """As in "closed Wednesday 1-2pm", which is no opening."""
        gaps = (self.gap(closed, days), self.gap(days, times))
        is_in_order = not (closed.days or closed.times) and bool(days.days and times.times)
        return is_in_order and all(self.joins(g) and not re.search(r"[\n,;.]", g) for g in gaps)

    def is_pair(self, groups: list[Opening], at: int) -> bool:
        """False if either of two neighbours belongs with the part on its other side."""
        one, other = groups[at : at + 2]
        before, after = groups[max(0, at - 2) : at], groups[at + 2 : at + 3]
        if one.days:  # a line that begins with times takes none from the next
            opens_line = bool(before) and not before[-1].days and self.share_line(before[-1], one)
            are_taken = len(before) == 2 and bool(before[0].days) and self.go_together(*before)
            # "Closed Sunday" on the next line closes Sunday, not these days.
            has_own_days = bool(after) and not other.times and self.share_line(other, after[0])
            is_free = (not opens_line or are_taken) and not has_own_days
            return self.share_line(one, other) or is_free
        if before and before[-1].days and self.share_line(before[-1], one):
            # Those days lost their times to words in between, unless the line puts times first.
            return not before[0].days and self.share_line(before[0], other)
        has_own_times = bool(after) and not after[0].days and self.share_line(other, after[0])
        return self.share_line(one, other) or not has_own_times

    def share_line(self, one: Opening, other: Opening) -> bool:
        return "\n" not in self.gap(one, other)

    def go_together(self, one: Opening, other: Opening) -> bool:
        gap = self.gap(one, other)
        if one.days and self.lexicon.mentions("hours.holiday", gap):
            # "Sundays and holidays" are Sundays still, but a "Monday holiday" is no Monday.
            links = "|".join(map(self.lexicon.expression, ("hours.and", "hours.except")))
            holiday = self.lexicon.expression("hours.holiday")
            gap = re.sub(rf"(?:[,&/+]|{links})[^\d\n]*{holiday}", "", gap)
        return bool(one.days) != bool(other.days) and self.joins(gap)

    def excepts(self, one: Opening, days: Opening) -> bool:
        word = self.lexicon.pattern("hours.except")
        rest, count = word.subn("", self.gap(one, days))
        return bool(days.days and count) and self.joins(rest)

    def gap(self, one: Opening, other: Opening) -> str:
        return self.text[one.end : other.start]

    def joins(self, gap: str) -> bool:
        if len(gap) > _LONGEST_GAP:
            return False
        for topic in _FILLERS:
            gap = self.lexicon.pattern(topic).sub("", gap)
        return not re.search(r"\w", gap)


def _joined(one: Opening, other: Opening) -> Opening:
    return Opening(one.days or other.days, one.times or other.times, one.start, other.end)


def _but_for(opening: Opening, excepted: Opening, *, is_closed: bool) -> Iterator[Opening]:
    days = tuple(day for day in opening.days if day not in excepted.days)
    whole = opening._replace(days=days, end=max(opening.end, excepted.end))
    yield whole
    if is_closed:
        yield whole._replace(days=excepted.days, times=())


def _around(ranges: tuple[str, ...], pause: str) -> Iterator[str]:
    stops, resumes = minutes_of(pause)
    for times in ranges:
        opens, closes = minutes_of(times)
        if opens < stops and resumes < closes:
            yield time_range(opens, stops)
            yield time_range(resumes, closes % (24 * 60))
        else:
            yield times
