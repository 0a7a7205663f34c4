"""What the owner has corrected or hidden. The pages still say it, but answers must not."""

from dataclasses import dataclass

from ...core.entities import Knowledge
from ...language.text import match_key
from ..query.question import AnswerType
from .passages import Passage

_WANTED_AS = {
    "price": AnswerType.PRICE,
    "availability": AnswerType.STOCK,
    "hours": AnswerType.HOURS,
}


@dataclass(frozen=True)
class CorrectedText:
    quotes: frozenset[str] = frozenset()
    pages: frozenset[tuple[str, AnswerType]] = frozenset()
    """A quote from markup does not show which visible words say the same, so the page is out."""

    def covers(self, passage: Passage, want: AnswerType | None) -> bool:
        return self.is_in(passage.sentence.text) or (passage.chunk.url, want) in self.pages

    def is_in(self, text: str) -> bool:
        said = match_key(text) if self.quotes else ""
        return bool(said) and any(said in quote or quote in said for quote in self.quotes)


def corrected_text_of(stated: Knowledge, published: Knowledge) -> CorrectedText:
    kept = {(e.key, f.field, f.part, f.value) for e in published.entities for f in e.facts}
    gone = [
        (fact.field, evidence)
        for entity in stated.entities
        for fact in entity.facts
        if fact.field != "name" and (entity.key, fact.field, fact.part, fact.value) not in kept
        for evidence in fact.evidence
    ]
    return CorrectedText(
        quotes=frozenset(filter(None, (match_key(evidence.quote) for _, evidence in gone))),
        pages=frozenset((e.url, _WANTED_AS[field]) for field, e in gone if field in _WANTED_AS),
    )
