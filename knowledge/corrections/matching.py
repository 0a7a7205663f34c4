"""Finding the places in a text that give a value, however they spell it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...core.edits import Edit, Edits, Match
from ...core.page import PageList, Reading
from ...core.values import Limit
from ...extract.offers import words
from ...extract.policies.figures import figures_in
from ...language.hours import find_openings
from ...language.lexicon import lexicon_for
from ...language.money import FoundMoney, find_money, read_bare_amount
from ...language.text import fold, match_key, sentences
from ...language.weekdays import find_days
from ..agreement import meaning
from .substrings import Needles

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_LINE = re.compile(r"[^\n]+")
_FIGURE = re.compile(r"\d(?:[\d.,]*\d)?")
_NUMBER = re.compile(r"(?<![\w.,])\d(?:[\d.,]*\d)?(?!\w)")
_PHONE_PREFIX = re.compile(r"(?:\(?(?:\+|\b00) ?\d{1,3}\)?[ .-]*|\b1[ .-]*)?(?:\(0\) ?|\(?0?)$")
_LOCAL_DIGITS = (8, 7)
"""How long a phone number is without its area code."""
_UNSPACED_SCRIPTS = "\u0e00"
"""From Thai on, scripts may have no spaces between words."""
_LINES_TO_A_PRICE = 6


class Span(NamedTuple):
    start: int
    end: int
    instead: str = ""
    """What stands in this one place, if not the edit's own value."""


class Text:
    """A text to search. Offsets are those of the text as given."""

    def __init__(self, text: str, site: Edits) -> None:
        self.text, self.site = text, site
        self.letters = match_key(text)
        self.lexicon = lexicon_for(site.language)

    def find(self, edit: Edit) -> list[Span]:
        scopes = self._scopes(edit)
        if not scopes:
            return []
        found = [span for scope in scopes for span in self._values(edit, scope)]
        if edit.after:
            found = self._next_after(self.words(edit.after), found)
        if edit.alone:
            found = [span for span in found if self._is_alone(span)]
        if found and edit.unless:
            named = (edit.unless[at] for at in _needles(edit.unless).within(self.letters))
            longer = [span for name in named for span in self.words(name)]
            found = [span for span in found if not any(_holds(name, span) for name in longer)]
        return found

    def words(self, wanted: str) -> list[Span]:
        """The same words, whatever their case, accents and punctuation."""
        return [span for span in self._runs(match_key(wanted)) if self._stands_alone(span)]

    def line_at(self, span: Span) -> Span:
        end = self.text.find("\n", span.end)
        return Span(self.text.rfind("\n", 0, span.start) + 1, len(self.text) if end < 0 else end)

    def sentence_at(self, span: Span) -> Span:
        """The whole sentences that a span touches. A table's row is one."""
        start, end, _ = line = self.line_at(span)
        if " | " in self.of(line):
            return line
        done = start
        for sentence in sentences(self.of(line)):
            begins = self.text.index(sentence, done)
            done = begins + len(sentence)
            if line.start < begins <= span.start and re.search(r"\w", self.text[start:begins]):
                start = begins
            if done >= span.end:
                return Span(start, done)
        return Span(start, end)

    def of(self, span: Span) -> str:
        return self.text[span.start : span.end]

    @cached_property
    def _offsets(self) -> list[int]:
        """Where each of `letters` stands in the text."""
        return [letter.start() for letter in _LETTER_OR_DIGIT.finditer(fold(self.text))]

    def _runs(self, letters: str) -> Iterator[Span]:
        at = self.letters.find(letters) if letters else -1
        while at >= 0:
            yield Span(self._offsets[at], self._offsets[at + len(letters) - 1] + 1)
            at = self.letters.find(letters, at + 1)

    def _stands_alone(self, span: Span) -> bool:
        beside = self.text[max(0, span.start - 1) : span.start] + self.text[span.end : span.end + 1]
        return not any(mark.isalnum() and mark < _UNSPACED_SCRIPTS for mark in beside)

    def _scopes(self, edit: Edit) -> list[Span]:
        if edit.after and not self.words(edit.after):
            return []
        whole = [Span(0, len(self.text))]
        if not edit.within:
            return whole
        is_part_of_it = len(self.text.split()) > 3 and self.letters in match_key(edit.within)
        # With the signs that the quote begins and ends with.
        widened = (Span(max(0, s.start - 2), s.end + 2) for s in self.words(edit.within))
        return whole if is_part_of_it else list(widened)

    def _values(self, edit: Edit, scope: Span) -> Iterator[Span]:
        if edit.match in (Match.WORDS, Match.PHONE):
            found = self._words(edit) if edit.match is Match.WORDS else self._phones(edit.text)
            yield from (span for span in found if _holds(scope, span))
            return
        reader = {
            Match.AMOUNT: self._amounts,
            Match.LIMIT: self._limits,
            Match.HOURS: self._hours,
            Match.STOCK: self._stock,
        }[edit.match]
        for start, end, instead in reader(edit, self.of(scope)):
            span = Span(scope.start + start, scope.start + end, instead)
            if not self._may_be_a_limit(edit, span):
                yield span

    def _words(self, edit: Edit) -> list[Span]:
        found = self.words(edit.text)
        if edit.text.istitle() and edit.text.isalpha():  # "Bell" is a name, but "bell" is a word
            return [s for s in found if not self.of(s).islower() or self._is_in_a_path(s)]
        return found

    def _is_in_a_path(self, span: Span) -> bool:
        return self.text[max(0, span.start - 1) : span.start] == "/"

    def _phones(self, digits: str) -> Iterator[Span]:
        for written in dict.fromkeys([digits, *(digits[-length:] for length in _LOCAL_DIGITS)]):
            for start, end, _ in self._runs(written):
                before = self.text[max(0, start - 12) : start]
                if written == digits and (prefix := _PHONE_PREFIX.search(before)):
                    start -= len(prefix[0])
                elif re.search(r"\d[ ).-]{0,2}$", before):  # under another area's code
                    continue
                if not self.text[end : end + 1].isdecimal() and "\n" not in self.text[start:end]:
                    yield Span(start, end)

    def _amounts(self, edit: Edit, text: str) -> Iterator[Span]:
        amount = Decimal(edit.text)
        if str(int(amount)) not in self.letters:
            return
        found = _money_in(text, edit.currency or self.site.place)
        yield from (Span(start, end) for money, start, end in found if money.amount == amount)
        # A number with no sign may count anything, unless it is quoted or has cents.
        if edit.within or amount % 1:
            for number in _NUMBER.finditer(text):
                is_signed = any(start <= number.start() < end for _, start, end in found)
                if not is_signed and read_bare_amount(number[0]) == amount:
                    yield Span(*number.span())

    def _may_be_a_limit(self, edit: Edit, span: Span) -> bool:
        """Whether an amount to be replaced may be a threshold or a fee that equals the price."""
        if edit.match is not Match.AMOUNT or not edit.instead or edit.within:
            return False
        lead = self.text[self.sentence_at(span).start : span.start]
        lead = fold(lead).replace(fold(edit.after), "") if edit.after else lead
        return any(self.lexicon.mentions(topic, lead) for topic in ("limit.cue", "limit.bound"))

    def _limits(self, edit: Edit, text: str) -> Iterator[Span]:
        wanted = [meaning("limits", limit.value) for limit in edit.values]
        for line in _LINE.finditer(text):
            for figure in figures_in(line[0], self.lexicon, self.site.language, self.site.place):
                said = Limit(kind="", value=figure.value, unit=figure.unit, min=figure.min)
                if meaning("limits", said) in wanted:
                    yield Span(line.start() + figure.start, line.start() + figure.end)

    def _hours(self, edit: Edit, text: str) -> Iterator[Span]:
        if not any(find_days(text, self.lexicon, self.site.language)):
            return
        wrong = {(day.part, day.value) for day in edit.values}
        for days, times, start, end in find_openings(text, self.lexicon, self.site.language):
            if any((day, times) in wrong for day in days):
                told = (f"{day} {edit.week[day]}" for day in days if day in edit.week)
                yield Span(start, end, "; ".join(told))

    def _stock(self, edit: Edit, text: str) -> Iterator[Span]:
        wanted = meaning("availability", edit.text)
        for line in _LINE.finditer(text):
            if meaning("availability", words.stock_word(line[0].strip(" *-#"))) == wanted:
                yield Span(*line.span())

    def _next_after(self, names: list[Span], found: list[Span]) -> list[Span]:
        """For each name, the value in its sentence, or else in the price lines just below it."""
        found, chosen = sorted(found), []
        for name in names if found else ():
            sentence, at = self.sentence_at(name), bisect_left(found, Span(name.end, 0))
            beside = [
                s for s in found[at : at + 1] + found[max(0, at - 1) : at] if _holds(sentence, s)
            ]
            below = self._price_lines(name)
            chosen += beside[:1] or [
                s for s in found[at : at + _LINES_TO_A_PRICE] if _holds(below, s)
            ]
        return chosen

    def _price_lines(self, name: Span) -> Span:
        """The first lines below a name that give only a price or its stock, with their terms."""
        start = end = 0
        lines = (
            line for line in _LINE.finditer(self.text, self.line_at(name).end) if match_key(line[0])
        )
        for number, line in enumerate(lines):
            priced = _money_in(line[0], self.site.place)
            rest = without_amounts(line[0], priced)
            is_stock = words.stock_word(rest.strip(" *-#"))
            if is_stock or (words.is_terms(rest) and (priced or start)):
                start, end = start or line.start(), line.end()
            elif start or priced or number >= _LINES_TO_A_PRICE:
                break
        return Span(start, end)

    def _is_alone(self, span: Span) -> bool:
        line = self.line_at(span)
        before = self.text[line.start : span.start].rpartition("|")[2]
        around = f"{before} {self.text[span.end : line.end].partition('|')[0]}"
        return words.is_terms(without_amounts(around, _money_in(around, self.site.place)).strip())


def sign_of(edit: Edit) -> str:
    """Letters that a text must hold for the edit to apply. It is a quick test."""
    if edit.after:
        return match_key(edit.after)
    if edit.match is Match.AMOUNT:
        return edit.text.partition(".")[0]
    if edit.match is Match.PHONE:
        return edit.text[-min(_LOCAL_DIGITS) :]
    return match_key(edit.text) if edit.match is Match.WORDS else ""


@lru_cache(maxsize=256)
def _needles(names: tuple[str, ...]) -> Needles:
    return Needles(map(match_key, names))


@lru_cache(maxsize=256)
def _money_in(text: str, place: str) -> tuple[FoundMoney, ...]:
    """Kept, because each hidden or corrected price on a page looks through the same text."""
    return tuple(find_money(text, place))


def without_amounts(text: str, amounts: Iterable[FoundMoney]) -> str:
    for _, start, end in sorted(amounts, key=lambda found: -found.start):
        text = text[:start] + text[end:]
    return text


def as_on_page(quote: str, reading: Reading, pages: PageList) -> str:
    """A quote in the page's own case and punctuation. It is empty if the page does not hold it."""
    signs = [re.match(r"\W*", side.strip()) for side in (quote, quote[::-1])]
    lead, tail = (sign.end() if sign else 0 for sign in signs)
    for sections in (reading.sections, pages.recurring):
        text = Text("\n".join(section.text for section in sections), Edits())
        for span in text.words(quote):
            line = text.line_at(span)
            signed = Span(max(line.start, span.start - lead), min(line.end, span.end + tail))
            found = text.of(signed if match_key(text.of(signed)) == match_key(quote) else span)
            if _FIGURE.findall(found) == _FIGURE.findall(quote):  # 1.50 is not 150
                return found.strip()
    return ""


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
