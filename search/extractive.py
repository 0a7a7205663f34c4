"""Answering in the site's own sentences, where they cover the question."""

from dataclasses import replace
from itertools import islice

from ..core.answers import Citation
from ..core.claims import Method
from ..core.entities import Fact, Knowledge
from ..language.text import squash
from .chunks import STATEMENTS, card_lines
from .corpus import Corpus
from .excerpts import excerpt
from .finding import Finding, cite, from_facts, from_quotes, said
from .hybrid import Hit
from .passages import Passage
from .question import Question

CHUNKS_READ = 12
_SENTENCES = (*STATEMENTS, "limits")
_LABELLED = ("specs", "facts", "brand")


def candidates(question: Question, hits: list[Hit], corpus: Corpus) -> list[Passage]:
    """The sentences that could answer, best first. Each chunk offers a few."""
    found: list[tuple[float, Passage]] = []
    for rank, hit in enumerate(hits[:CHUNKS_READ]):
        usable = (passage for passage in hit.passages if _can_answer(passage, question, corpus))
        standing = 0.2 / (rank + 2) - 0.1 * hit.chunk.is_article
        found += [(passage.score + standing, passage) for passage in islice(usable, 3)]
    return [passage for _, passage in sorted(found, key=lambda pair: -pair[0])]


def _can_answer(passage: Passage, question: Question, corpus: Corpus) -> bool:
    if passage.sentence.is_heading or (question.want and not passage.has_want):
        return False
    for word, credit in zip(question.scored, passage.credits, strict=True):
        if word.is_missed(credit) and (not word.aside or (word.has_digits and word.forms)):
            return False
    if passage.chunk.entity:
        fact = _fact_behind(passage, corpus.knowledge)
        return bool(
            fact and (fact.field in _SENTENCES or (fact.field in _LABELLED and passage.own))
        )
    return not corpus.overruled.covers(passage, question.want)


def _fact_behind(passage: Passage, knowledge: Knowledge) -> Fact | None:
    facts = list(card_lines(knowledge.by_key[passage.chunk.entity]).values())
    return facts[passage.sentence.line - 1] if passage.sentence.line else None


def quoted(passage: Passage, question: Question, knowledge: Knowledge) -> Finding:
    quotes = excerpt(passage, question)
    fact = _fact_behind(passage, knowledge) if passage.chunk.entity else None
    if not fact:
        return from_quotes(Citation(url=passage.chunk.url, quote=quote) for quote in quotes)
    entity, (text,) = knowledge.by_key[passage.chunk.entity], quotes
    if fact.field not in _SENTENCES or fact.evidence[0].method is Method.OWNER:
        named = text if fact.field in STATEMENTS else f"{passage.chunk.title}, {text}"
        return from_facts(named, entity, [fact])
    citation = cite(fact.evidence[0])
    if text in squash(citation.quote):
        citation = citation.replace(quote=text)
    return replace(from_quotes([citation], text), entities=(entity.key,), facts=(said(text),))
