"""A finding becomes a claim only if its quote is on the page and holds its value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from ...core.claims import Claim, Method, ModelFinding, Subject
from ...core.document import SiteContext
from ...core.page import Reading
from ...core.values import Limit, Money, Value
from ...language.durations import Quantity, find_durations, find_percentages
from ...language.money import FoundMoney, find_money
from ...language.text import fold, sentences, squash
from ..company.emails import normal_email
from ..company.phone_numbers import Phone, find_phones, phone_key
from ..offers.terms import with_terms
from ..page.claim_writer import MAX_QUOTE_LENGTH
from ..page.view import page_lexicon

_STRUCK = re.compile(r"~~(.+?)~~")
_SHAPES = {
    "facts.Founded": re.compile(r"\d{4}"),
    "facts.Employees": re.compile(r"\D{0,15}\d[\d,. +–-]*"),
    "hoursNotes": re.compile(r".*\d.*"),
    "sku": re.compile(r"\S{2,40}(?: \S{1,20})?"),
    "brand": re.compile(r".{2,40}"),
}
_IN_MONEY = ("fee", "free_threshold")


@dataclass(frozen=True)
class Checker:
    url: str
    reading: Reading
    lines: list[str]
    context: SiteContext

    def claim(self, finding: ModelFinding, subject: Subject) -> Claim | None:
        quote = self._as_on_page(finding)
        place = place_of(finding.value, quote)
        checked = self._value(finding.field, quote, place, subject) if place else None
        if not checked:
            return None
        value, part = checked
        field = finding.field.partition(".")[0]
        return Claim(
            subject=subject,
            field=field,
            part=part,
            value=value,
            method=Method.MODEL,
            url=self.url,
            quote=quote,
        )

    def standing(self, finding: ModelFinding, subject: Subject) -> Claim | None:
        """An earlier finding holds only while its sentence is unchanged."""
        claim = self.claim(finding, subject)
        return claim if claim and claim.quote == finding.quote else None

    def _as_on_page(self, finding: ModelFinding) -> str:
        """The quote's whole sentences, so that "not" or "from" cannot have been cut off."""
        for line in self.lines:
            if place := place_of(finding.quote, line):
                starts = _sentence_starts(line)
                start = max(at for at in starts if at <= place[0])
                end = min(at for at in starts if at >= place[1])
                quote = line[start:end].strip()
                return quote if len(quote) <= MAX_QUOTE_LENGTH else ""
        return ""

    def _value(
        self, field: str, quote: str, place: tuple[int, int], subject: Subject
    ) -> tuple[Value, str] | None:
        """With its part. It is read from the page's own characters, as an extractor would."""
        written, (name, _, part) = quote[slice(*place)], field.partition(".")
        if field in _SHAPES and not _SHAPES[field].fullmatch(written):
            return None
        match name:
            case "price":
                price = self._price(quote, place, subject)
                return (price, "") if price else None
            case "limits":
                limit = self._limit(part, quote, place)
                return (limit, part) if limit else None
            case "phones":
                phones = [p for p in find_phones(quote, self.context.country) if _is_at(p, place)]
                return (phones[0].number, phone_key(phones[0].number)) if phones else None
            case "emails":
                return (address, address) if (address := normal_email(written)) else None
            case "description" | "hoursNotes":
                return quote, "" if name == "description" else "hours"
            case _:
                return written, part

    def _money(self, quote: str, place: tuple[int, int]) -> FoundMoney | None:
        found = [m for m in find_money(quote, self.context.place) if _is_at(m, place)]
        return found[0] if len(found) == 1 else None

    def _price(self, quote: str, place: tuple[int, int], subject: Subject) -> Money | None:
        found = self._money(quote, place)
        taken = set(struck_amounts(self.reading, self.context))
        taken |= {
            claim.value.amount
            for claim in self.reading.claims
            if isinstance(claim.value, Money) and claim.subject != subject
        }
        if not found or not found.money.amount or found.money.amount in taken:
            return None
        return with_terms(found.money, quote[: found.start], quote[found.end :])

    def _limit(self, kind: str, quote: str, place: tuple[int, int]) -> Limit | None:
        language = self.reading.language
        lexicon = page_lexicon(language, self.context)
        figures: list[Quantity] = []
        if kind not in _IN_MONEY:
            figures += find_durations(quote, lexicon, language)
        elif found := self._money(quote, place):
            amount = found.money.amount
            number = int(amount) if amount == int(amount) else float(amount)
            return Limit(kind=kind, value=number, unit=found.money.denomination)
        elif kind == "fee":
            figures += find_percentages(quote, lexicon)
        meant = [figure for figure in figures if _is_at(figure, place)]
        if len(meant) != 1:
            return None
        return Limit(kind=kind, value=meant[0].value, unit=meant[0].unit, min=meant[0].min)


def struck_amounts(reading: Reading, context: SiteContext) -> Iterator[Decimal]:
    struck = (text for section in reading.sections for text in _STRUCK.findall(section.markdown))
    return (found.money.amount for text in struck for found in find_money(text, context.place))


def place_of(words: str, text: str) -> tuple[int, int] | None:
    """Where the words stand in the text, but not as a piece of a longer word or number."""
    wanted = fold(squash(words))
    if not wanted or len(wanted) > MAX_QUOTE_LENGTH or wanted not in (folded := fold(text)):
        return None
    found = re.search(rf"(?<![a-z\d])(?<!\d[.,]){re.escape(wanted)}(?![a-z\d]|[.,]\d)", folded)
    return found.span() if found else None


def _sentence_starts(line: str) -> list[int]:
    starts, done = [0], 0
    for sentence in sentences(line):
        starts.append(line.index(sentence, done))
        done = starts[-1] + len(sentence)
    return [*starts, len(line)]


def _is_at(found: FoundMoney | Quantity | Phone, place: tuple[int, int]) -> bool:
    return found.start < place[1] and place[0] < found.end
