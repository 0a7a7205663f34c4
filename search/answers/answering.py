"""Answering a question from typed facts, else in the site's own words, else not at all."""

from collections.abc import Iterator
from dataclasses import replace

from ...core.entities import Knowledge
from ...language.text import match_key, shorten
from ..index.terms import padded, plain
from ..query.question import AnswerType, Question
from ..ranking.corpus import Corpus
from ..ranking.excerpts import MAX_ANSWER_LENGTH
from ..ranking.hybrid import RankedChunk
from .candidates import best_passage, quoted
from .company import answer_about_company, answer_in_general
from .confidence import log_odds
from .draft import DraftAnswer, from_facts, joined
from .offers import answer_about_offers
from .policies import answer_about_policies

_TRADE = {"order", "shipping", "booking", "closed"}


def notices_for(question: Question, language: str, knowledge: Knowledge) -> Iterator[DraftAnswer]:
    owner, wording = knowledge.organisation, question.wording
    about_trade = (
        question.want in (AnswerType.HOURS, AnswerType.STOCK)
        or question.mentions("hints.hours")
        or question.asks_if_offered
        or bool(question.topics & _TRADE)
    )
    for fact in owner.facts_of("notices") if owner else ():
        text = str(fact.value)
        cut = padded(text, language)
        named = any(word.exact and word.credit(cut) for word in question.subject)
        if owner and (
            named or (about_trade and wording.pattern("interruptions").search(plain(text)))
        ):
            told = from_facts(wording.reply("notice", value=text), owner, [fact])
            yield replace(told, has_caveat=True)


def from_typed_facts(question: Question, corpus: Corpus) -> DraftAnswer | None:
    index, knowledge = corpus.index, corpus.knowledge
    return (
        answer_about_company(question, index, knowledge)
        or answer_about_offers(question, index, knowledge)
        or answer_about_policies(question, corpus)
        or answer_in_general(question, index, knowledge)
    )


def find_answer(question: Question, hits: list[RankedChunk], corpus: Corpus) -> DraftAnswer | None:
    found = (
        from_typed_facts(question, corpus)
        or _from_passages(question, hits, corpus)
        or answer_about_company(question, corpus.index, corpus.knowledge, loosely=True)
    )
    if not found:
        return None
    told = match_key(found.text)
    notices = [
        notice
        for notice in notices_for(question, corpus.index.language, corpus.knowledge)
        if not any(c.quote and match_key(c.quote) in told for c in notice.citations)
    ]
    found = joined([found, *notices], "\n")
    return replace(found, text=shorten(found.text, MAX_ANSWER_LENGTH))


def _from_passages(
    question: Question, hits: list[RankedChunk], corpus: Corpus
) -> DraftAnswer | None:
    best = best_passage(question, hits, corpus)
    if not best or log_odds(best, question, corpus.index.language) < 0:
        return None
    return quoted(best, question, corpus)
