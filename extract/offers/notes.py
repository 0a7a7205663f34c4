"""Terms that a heading or a note gives to every price of its section."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace

from . import words
from .card import Card
from .layout import Layout, Line
from .mentions import Mentions, PriceMention
from .terms import MAX_CONDITION_LENGTH, counted_by, with_condition

_MAX_NOTE_LENGTH = 160
_FOOTNOTE = re.compile(r"\* ?([^\W\d_](?:(?![.,;] ).)*)")
_CLAUSE = re.compile(r"[^,;()]*")


class Notes:
    def __init__(self, layout: Layout, mentions: Mentions) -> None:
        counted: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._open_ended: set[str] = set()
        self._footnotes = [line for line in layout.lines if _FOOTNOTE.match(line.text)]
        for line in layout.lines:
            if len(line.text) <= _MAX_NOTE_LENGTH and line.number not in mentions and not line.cell:
                section = line.text if line.is_heading else line.section
                if any(basis := _basis_in(line)):
                    counted[section].add(basis)
                if words.mentions(line.text, "starting_prices"):
                    self._open_ended.add(section)
        self._counted = {section: own.pop() for section, own in counted.items() if len(own) == 1}

    def applied(self, mention: PriceMention, card: Card) -> PriceMention:
        money, section = mention.money, card.title.section
        if not money.amount:
            return mention
        is_counted = money.per or money.unit or re.search(r"\d", mention.after)  # "for 3 adults"
        is_fee = words.mentions(card.name, "charge") or words.ends_with(card.name, "price")
        if section in self._counted and not (is_counted or is_fee):
            per, unit = self._counted[section]
            money = money.replace(per=per, unit=unit)
        if not money.max_amount and not self._open_ended.isdisjoint(card.title.block.trail):
            money = money.replace(is_from=True)
        if mention.after.rstrip().endswith("*") and (note := self._footnote_to(mention.line)):
            money = with_condition(money, note)
        if card.is_row and words.is_one_of(card.section, "add_on"):
            money = with_condition(money, "add-on")
        return replace(mention, money=money)

    def _footnote_to(self, line: Line) -> str:
        """The opening words of the next line in its section that starts with a star."""
        after = bisect_right(self._footnotes, line.number, key=lambda note: note.number)
        notes = (
            note for note in self._footnotes[after : after + 1] if note.section == line.section
        )
        found = (_FOOTNOTE.match(note.text) for note in notes)
        return next(
            (note[1] for note in found if note and len(note[1]) <= MAX_CONDITION_LENGTH), ""
        )


def _basis_in(line: Line) -> tuple[str, str]:
    """The period and unit of "Monthly fees", "Cheese (per 100g)" or "All rates are per night"."""
    if not words.mentions(line.text, "per_unit"):
        is_title = line.is_heading and not words.other_words(line.text, "every", "pricing")
        return words.label("every", line.text) if is_title else "", ""
    terms = words.from_first(line.text, "per_unit")
    subject = line.text.removesuffix(terms)
    is_bracketed = line.is_heading and subject.count("(") > subject.count(")")
    per, unit = counted_by(_CLAUSE.findall(terms)[0] if is_bracketed else terms)
    is_known = (per or words.mentions(unit, "unit")) and not re.search(r"\d", line.text)
    return (
        (per, unit)
        if is_bracketed or (is_known and words.mentions(subject, "pricing"))
        else ("", "")
    )
