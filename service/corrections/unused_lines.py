"""The lines of a page with amounts that no published fact accounts for: offers may be missing."""

from collections import defaultdict
from decimal import Decimal

from ...core.entities import Fact, Knowledge
from ...core.page import Reading
from ...core.values import Limit, Money, Variant
from ...extract.offers import words
from ...knowledge.corrections.matching import without_amounts
from ...language.money import find_money
from ...language.text import match_key, sentences, shorten

_MAX_LINE = 400
_MAX_LABEL = 100
_LABEL_LINES = 2


class UnusedLines:
    """An equal amount is not enough: a fact must quote the line, or be named above a bare price."""

    def __init__(self, knowledge: Knowledge, place: str) -> None:
        self._place = place
        self._amounts: dict[tuple[str, str], set[Decimal]] = defaultdict(set)
        """By a page's URL and the letters of a quoted line or a name."""
        for entity in knowledge.entities:
            names = [
                entity.name,
                *(str(f.stated.value) for f in entity.facts_of("name") if f.stated),
            ]
            for fact in entity.facts:
                amounts = _amounts_of(fact)
                for cited in fact.evidence if amounts else ():
                    for line in (*names, *cited.quote.splitlines()):
                        self._amounts[cited.url, match_key(line)] |= amounts

    def of(self, url: str, reading: Reading) -> list[str]:
        unused: list[str] = []
        above: list[str] = []  # the lines since the last amount
        for line in (line for section in reading.sections for line in section.text.splitlines()):
            found = list(find_money(line, self._place))
            if not found:
                above += [line] if match_key(line) else []
                continue
            is_bare = words.is_terms(without_amounts(line, found))
            labels = above if is_bare and above else [line]
            used = {a for label in labels for a in self._amounts.get((url, match_key(label)), ())}
            if any(one.money.amount not in used for one in found):
                label = [shorten(one, _MAX_LABEL) for one in above[-_LABEL_LINES:] if is_bare]
                unused += (" / ".join([*label, piece]) for piece in self._pieces(line))
            above = []
        return list(dict.fromkeys(unused))

    def _pieces(self, line: str) -> list[str]:
        """The whole line or, of a long one, the sentences with amounts."""
        if len(line) <= _MAX_LINE:
            return [line]
        priced = (one for one in sentences(line) if any(find_money(one, self._place)))
        return [shorten(sentence, _MAX_LINE) for sentence in priced]


def _amounts_of(fact: Fact) -> set[Decimal]:
    value = fact.value.price if isinstance(fact.value, Variant) else fact.value
    if isinstance(value, Money):
        return {value.amount, value.max_amount or value.amount}
    return {Decimal(str(value.value))} if isinstance(value, Limit) else set()
