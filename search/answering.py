"""Answering a question in the site's own words, or saying that the site is silent."""

from collections.abc import Iterator
from typing import NamedTuple

from ..core.answers import Answer, Citation, MissReason, SearchResult
from ..core.claims import EntityType
from ..core.entities import Entity, Knowledge
from ..core.site import Revision
from ..core.values import value_text
from ..language.text import sentences, shorten
from .hybrid import search
from .index import Index
from .tokens import query_terms, terms

MAX_ANSWER_LENGTH = 599
MIN_COVERAGE = 0.7
"""The share of the question, weighted by rarity, that an answer must speak of."""


class _Candidate(NamedTuple):
    about: str
    text: str
    citation: Citation
    entity: str = ""


def answer(question: str, index: Index, knowledge: Knowledge, revision: Revision) -> Answer:
    found = search(index, question, limit=5)
    weights = {term: index.weight(term) for term in query_terms(question, index.language)}

    def coverage(text: str) -> float:
        present = set(terms(text, index.language))
        return sum(w for term, w in weights.items() if term in present) / sum(weights.values())

    best = max(
        (c for result in found.results for c in _candidates(result, knowledge)),
        key=lambda c: (coverage(f"{c.about} {c.text}"), coverage(c.text)),
        default=None,
    )
    reply = Answer(answered=False, revision=revision.number, as_of=revision.as_of)
    if not best or coverage(f"{best.about} {best.text}") < MIN_COVERAGE:
        reason = found.reason or MissReason.NOT_STATED
        return reply.replace(reason=reason, closest=found.results[:3], coverage=revision.coverage)
    return reply.replace(
        answered=True,
        answer=shorten(best.text, MAX_ANSWER_LENGTH),
        extractive=best.text == best.citation.quote,
        citations=(best.citation,),
        entities=(best.entity,) if best.entity else (),
    )


def _candidates(result: SearchResult, knowledge: Knowledge) -> Iterator[_Candidate]:
    if result.entity:
        yield from _facts(knowledge.by_key[result.entity])
        return
    for sentence in sentences(result.text):
        if sentence not in result.title and not sentence.endswith("?"):
            yield _Candidate(result.title, sentence, Citation(url=result.url, quote=sentence))


def _facts(entity: Entity) -> Iterator[_Candidate]:
    for fact in entity.facts:
        citation = Citation(url=fact.evidence[0].url, quote=fact.evidence[0].quote)
        text = value_text(fact.value)
        if entity.type is EntityType.FAQ and fact.field == "answer":
            yield _Candidate(entity.name, text, citation, entity.key)
        elif fact.field in ("price", "availability", "phones", "emails"):
            yield _Candidate("", f"{entity.name}, {fact.field}: {text}.", citation, entity.key)
