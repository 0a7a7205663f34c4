"""Answering a question from typed facts, else by a quote that is sure enough, else not at all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...core.answers import MissReason
from ...core.entities import Knowledge
from ...language.text import match_key, shorten
from ..index.terms import padded, plain
from ..query.question import AnswerType, Question, parts_of, read_question
from ..ranking.corpus import Corpus
from ..ranking.fitted import fitted
from ..ranking.ranking import Ranking, rank
from .company import answer_about_company, answer_in_general
from .comparisons import answer_by_price
from .confidence import passage_features, way_of_asking
from .details import answer_about_details, answer_by_label
from .draft import MAX_ANSWER_LENGTH, DraftAnswer, from_facts, joined
from .faqs import answer_from_faqs
from .offers import answer_about_offers
from .passages import Passage
from .policies import answer_about_policies, answer_about_surcharges
from .quoting import best_passage, objection_to, quoted

_MAX_PARTS = 3
_TRADE = {"order", "shipping", "booking", "closed"}


@dataclass(frozen=True)
class Proposal:
    """The best passage, and the answer that it would make."""

    passage: Passage
    answer: DraftAnswer | None
    features: dict[str, float]
    objection: str

    @property
    def confidence(self) -> float:
        return fitted().confidence.probability(self.features)

    @property
    def answerable(self) -> float:
        return fitted().answerable.probability(self.features)


class Inquiry:
    """What a site says to one question, with no language model. Each step is done when needed."""

    def __init__(
        self, corpus: Corpus, text: str, phrasings: Sequence[str] = (), parts: int = _MAX_PARTS
    ) -> None:
        self.corpus, self.text, self.phrasings, self._parts = corpus, text, tuple(phrasings), parts
        self.questions = [read_question(each, corpus.index) for each in (text, *phrasings)]
        self.question = self.questions[0]
        self.way = way_of_asking(self.questions)

    @cached_property
    def ranking(self) -> Ranking | None:
        """By words alone, so that what is answered does not depend on an embedding model."""
        return rank(self.questions, replace(self.corpus, embeddings=None))

    @cached_property
    def best_ranking(self) -> Ranking | None:
        return rank(self.questions, self.corpus) if self.corpus.embeddings else self.ranking

    @cached_property
    def typed(self) -> DraftAnswer | None:
        """The answer from typed facts. A question with several parts needs all of them answered."""
        if not (parts := parts_of(self.question)):
            return from_typed_facts(self.question, self.corpus)
        return answer_from_faqs(self.question, self.corpus) or self._answer_each(parts)

    def _answer_each(self, parts: tuple[str, str]) -> DraftAnswer | None:
        first = Inquiry(self.corpus, parts[0], parts=1)
        if self._parts == 1 or not first.found:
            return None
        # The second part may refer to the first: "How much is the awl, and is it in stock?"
        subject = " ".join(word.text for word in first.question.subject)
        alone, in_context = (
            Inquiry(self.corpus, text, parts=self._parts - 1)
            for text in (parts[1], f"{subject}. {parts[1]}")
        )
        if not (second := alone.typed or in_context.found):
            return None
        if first.found.text in second.text:
            return second
        both = joined([first.found, second], "\n")
        return both if second.text in both.text else None

    @cached_property
    def proposal(self) -> Proposal | None:
        if not self.ranking:
            return None
        passage = best_passage(self.ranking)
        return Proposal(
            passage,
            quoted(passage, self.question, self.corpus),
            passage_features(passage, self.ranking),
            objection_to(passage, self.questions, self.corpus),
        )

    @cached_property
    def found(self) -> DraftAnswer | None:
        if self.typed or parts_of(self.question):
            return self.typed
        best, needed = self.proposal, fitted().answer_above[self.way]
        if best and best.answer and not best.objection and best.confidence >= needed:
            return best.answer
        corpus = self.corpus
        return answer_about_company(self.question, corpus.index, corpus.knowledge, loosely=True)

    @cached_property
    def answer(self) -> DraftAnswer | None:
        """The answer that was found, followed by the site's notices that apply to it."""
        if not self.found:
            return None
        told = match_key(self.found.text)
        notices = [
            notice
            for notice in _notices(self.question, self.corpus.index.language, self.corpus.knowledge)
            if not any(c.quote and match_key(c.quote) in told for c in notice.citations)
        ]
        whole = joined([self.found, *notices], "\n")
        return replace(whole, text=shorten(whole.text, MAX_ANSWER_LENGTH))

    @property
    def is_in_another_language(self) -> bool:
        """Whether no phrasing is in the site's language, so that missing words prove nothing."""
        language = self.corpus.index.language or "en"
        return all(question.wording.language != language for question in self.questions)

    @property
    def reason(self) -> MissReason:
        """What to tell the caller if no answer is given."""
        if self.found or self.is_in_another_language:
            return MissReason.UNSURE
        if self.ranking and parts_of(self.question):  # one part may have its answer
            return MissReason.UNSURE
        if self.proposal and self.proposal.answerable >= fitted().silent_below[self.way]:
            return MissReason.UNSURE
        if not self.proposal and self.best_ranking:
            return MissReason.UNSURE
        return why_nothing(self.questions)


def from_typed_facts(question: Question, corpus: Corpus) -> DraftAnswer | None:
    index, knowledge = corpus.index, corpus.knowledge
    faq = answer_from_faqs(question, corpus)
    if faq and any(citation.source for citation in faq.citations):
        return faq
    return (
        answer_about_company(question, index, knowledge)
        or answer_by_price(question, corpus)
        or answer_about_surcharges(question, corpus)
        or answer_about_offers(question, corpus)
        or answer_about_details(question, corpus)
        or answer_by_label(question, corpus)
        or answer_about_policies(question, corpus)
        or faq
        or answer_in_general(question, index, knowledge)
    )


def why_nothing(questions: Sequence[Question]) -> MissReason:
    known = any(word.forms for q in questions for word in (*(q.subject or q.words), *q.cues))
    return MissReason.NOT_STATED if known else MissReason.NO_VOCABULARY_OVERLAP


def _notices(question: Question, language: str, knowledge: Knowledge) -> Iterator[DraftAnswer]:
    owner, wording = knowledge.organisation, question.wording
    about_trade = (
        question.want in (AnswerType.HOURS, AnswerType.STOCK)
        or question.mentions("hints.hours")
        or question.asks_if_offered
        or bool(question.topics & _TRADE)
    )
    for fact in owner.facts_of("notices") if owner else ():
        text = str(fact.value)
        terms = padded(text, language)
        named = any(word.exact and word.credit(terms) for word in question.subject)
        if owner and (
            named or (about_trade and wording.pattern("interruptions").search(plain(text)))
        ):
            told = from_facts(wording.reply("notice", value=text), owner, [fact])
            yield replace(told, has_caveat=True)
