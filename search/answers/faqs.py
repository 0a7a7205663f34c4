"""The answer of an FAQ that asks the very same question."""

from dataclasses import replace

from ...core.claims import EntityType
from ...core.entities import Entity
from ...language.text import sentences, squash
from ..index.terms import padded
from ..query.question import Question, read_question
from ..query.words import TYPO
from ..ranking.corpus import Corpus
from .draft import MAX_ANSWER_LENGTH, DraftAnswer, from_facts

_TRIED = 8


def answer_from_faqs(question: Question, corpus: Corpus) -> DraftAnswer | None:
    """The owner's, or else the site's if it has only one. Each product may answer its own way."""
    index = corpus.index
    forms = [form for word in question.main for form in word.forms]
    keys = (index.chunk(n).entity for n in index.matches(forms, _TRIED, [EntityType.FAQ]))
    faqs = [faq for key in keys if _asks(faq := corpus.knowledge.by_key[key], question, corpus)]
    answers = [answer for faq in faqs if (answer := _answer_of(faq))]
    owners = [answer for answer in answers if answer.citations[0].source]
    return (owners or answers)[0] if owners or len({a.text for a in answers}) == 1 else None


def _asks(faq: Entity, question: Question, corpus: Corpus) -> bool:
    """Whether each has every keyword of the other, and both want the same kind of thing."""

    def is_within(asked: Question, text: str) -> bool:
        terms = padded(text, corpus.index.language)
        return all(word.credit(terms) >= TYPO for word in asked.subject or asked.scored)

    text = faq.text("question") or faq.name
    if not is_within(question, text):
        return False
    own = read_question(text, corpus.index)
    return own.want is question.want and is_within(own, question.text)


def _answer_of(faq: Entity) -> DraftAnswer | None:
    """As many of its first sentences as fit."""
    if not (fact := faq.fact("answer")):
        return None
    text = squash(str(fact.value))
    if len(text) > MAX_ANSWER_LENGTH:
        starts = (" ".join(sentences(text)[:count]) for count in range(12, 0, -1))
        text = next((start for start in starts if len(start) <= MAX_ANSWER_LENGTH), text)
    answer = from_facts(text, faq, [fact])
    return replace(answer, extractive=not answer.citations[0].source)
