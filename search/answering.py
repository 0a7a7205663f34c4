"""Answering a question from typed facts, else in the site's own words, else not at all."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..core.entities import Knowledge
from ..language.text import essence, shorten
from .extractive import candidates, confidence, quoted
from .facts.company import answer_about_company
from .facts.notices import notices_for
from .facts.offers import answer_about_offers
from .facts.policies import answer_about_policies
from .finding import MAX_ANSWER_LENGTH, Finding, joined
from .hybrid import Hit
from .index import Index
from .question import Question

if TYPE_CHECKING:
    from .meaning import Meaning

MIN_CONFIDENCE = 0.6


@dataclass(frozen=True)
class Corpus:
    """All that one revision of a site offers to search and answer from."""

    index: Index
    knowledge: Knowledge
    meaning: "Meaning | None" = None


def from_typed_facts(question: Question, corpus: Corpus) -> Finding | None:
    for answerer in (answer_about_company, answer_about_offers, answer_about_policies):
        if found := answerer(question, corpus.index, corpus.knowledge):
            return found
    return None


def find_answer(question: Question, hits: list[Hit], corpus: Corpus) -> Finding | None:
    found = (
        from_typed_facts(question, corpus)
        or _from_passages(question, hits, corpus)
        or answer_about_company(question, corpus.index, corpus.knowledge, loosely=True)
    )
    if not found:
        return None
    told = essence(found.text)
    notices = [
        notice
        for notice in notices_for(question, corpus.index.language, corpus.knowledge)
        if not any(c.quote and essence(c.quote) in told for c in notice.citations)
    ]
    found = joined([found, *notices])
    return replace(found, text=shorten(found.text, MAX_ANSWER_LENGTH))


def _from_passages(question: Question, hits: list[Hit], corpus: Corpus) -> Finding | None:
    for passage in candidates(question, hits, corpus.knowledge)[:1]:
        if confidence(passage, question) >= MIN_CONFIDENCE:
            return quoted(passage, question, corpus.knowledge)
    return None
