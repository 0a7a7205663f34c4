"""The best passage as an answer in the site's own words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from ...core.answers import Citation
from ...core.claims import EntityType, Method
from ...core.page import PageType
from ...language.lexicon import lexicon_for
from ...language.text import squash
from ..index.chunks import STATEMENTS, card_lines
from ..index.terms import padded
from ..query.question import CONTACTS, AnswerType, Question
from ..query.words import Word, share
from ..ranking.corpus import OFFERS, Corpus
from ..ranking.ranking import Ranking
from ..ranking.values import states
from .draft import MAX_ANSWER_LENGTH, DraftAnswer, cite, from_facts, from_quotes, said
from .offer_names import is_only_modified
from .offers import price_of
from .passages import Passage, passage_to_quote

_NUMBERING = re.compile(r"^[\d.]+[.)] ")
_TRIED = 5
_CLEARLY = 1.3
_SPARE_TERMS = 2
_LEAST_MET = 0.4
_ELSEWHERE = 0.35
"""What a name is worth that stands in the passage's chunk, but not in the passage."""
_STRICT = (*CONTACTS, AnswerType.PRICE, AnswerType.HOURS, AnswerType.STOCK)
_DETAILS = ("specs", "facts", "features", "brand")
_SHOP_PAGES = (PageType.PRODUCT, PageType.LISTING)
_MANUALS = (PageType.DOCS, PageType.POLICY, PageType.FAQ)
_QUOTATION_MARKS = tuple('"“„«')


def best_passage(ranking: Ranking) -> Passage:
    """The passage around the best sentence, unless another passage is clearly likelier."""

    def chance(passage: Passage) -> float:
        return ranking.shares[passage.span.start : passage.span.stop].sum()

    first, *others = (passage_to_quote(at, ranking) for at in ranking.best_sentences(_TRIED))
    return max([first, *(p for p in others if chance(p) > _CLEARLY * chance(first))], key=chance)


def quoted(passage: Passage, question: Question, corpus: Corpus) -> DraftAnswer | None:
    """A line of an entity's card is cited by the fact behind it."""
    chunk, text = passage.chunk, passage.text
    if not chunk.entity:
        lines = [*_needed_heading(passage, question), *passage.lines]
        worded = [line for line in lines if any(map(str.isalnum, line))]  # not a lone icon
        return from_quotes(Citation(url=chunk.url, quote=line) for line in worded or lines)
    entity, line = corpus.knowledge.by_key[chunk.entity], passage.sentences[0].line
    stated, fact = next(islice(card_lines(entity).items(), max(0, line - 1), None), ("", None))
    if not fact or not line or text not in stated:
        return None
    if fact.field in ("price", "otherPrices", "listPrice"):
        return price_of(entity, chunk.title, question)
    if fact.field not in (*STATEMENTS, *_DETAILS, "limits"):
        return None
    if fact.field in _DETAILS or fact.evidence[0].method is Method.OWNER:
        named = text if fact.field in STATEMENTS else f"{chunk.title}, {text}"
        return from_facts(named, entity, [fact])
    citation = cite(fact.evidence[0])
    if text in squash(citation.quote):
        citation = citation.replace(quote=text)
    told = "\n".join([*_needed_heading(passage, question), text])
    return replace(from_quotes([citation], told), entities=(entity.key,), facts=(said(text),))


def _needed_heading(passage: Passage, question: Question) -> list[str]:
    """The nearest heading, to quote first. A page's title needs a keyword or a figure for that."""
    first = passage.sentences[0]
    heading = first.headings[-1] if first.headings else ""
    is_line = heading in passage.chunk.text and heading not in passage.text
    if not is_line or len(heading) + len(passage.text) >= MAX_ANSWER_LENGTH:
        return []
    if passage.chunk.kind == EntityType.POLICY:  # its name may be our own
        return []
    terms = padded(heading, passage.found.language)
    has_word = any(word.credit(terms) for word in question.subject)
    has_figure = any(map(str.isdigit, _NUMBERING.sub("", heading)))
    return [heading] if len(first.headings) > 1 or has_word or has_figure else []


def objection_to(passage: Passage, questions: Sequence[Question], corpus: Corpus) -> str:
    """Why the passage may not be the answer however well it scores, if there is a reason."""
    question, *phrasings = questions
    # A phrasing that only leaves out some of the question's words asks for less.
    asked = {word.term for word in question.words}
    rewordings = [p for p in phrasings if not {word.term for word in p.main} <= asked]
    if not any(_has_keywords(passage, each) for each in (question, *rewordings)):
        return "it lacks most keywords, of the question and of its phrasings"
    return next((why for why, test in _OBJECTIONS.items() if test(passage, question, corpus)), "")


def _has_keywords(passage: Passage, question: Question) -> bool:
    met = [_is_met(word, passage.terms, question) for word in question.main]
    return share(question.main, met) >= _LEAST_MET


def _is_met(word: Word, terms: str, question: Question) -> bool:
    """Whether the terms have the word, or a word related to it."""
    return word.credit(terms) > 0 or any(
        f" {form} " in terms for form in question.related_terms(word)
    )


def _is_unquotable(passage: Passage, *_: object) -> bool:
    """Whether it is too long, or only headings. A heading that states a figure may answer."""
    is_bare = all(s.is_heading and (s.is_question or not s.has_digit) for s in passage.sentences)
    return is_bare or len(passage.text) > MAX_ANSWER_LENGTH


def _lacks_the_value(passage: Passage, question: Question, _: Corpus) -> bool:
    want = question.want
    return bool(want and want in _STRICT and not states(want, passage.text, passage.found.language))


def _is_review(passage: Passage, _: Question, corpus: Corpus) -> bool:
    """Whether it is marked as a visitor's, or says "I" on a shop page or in quotation marks."""
    page_type, text = passage.chunk.page_type, passage.text
    # Manuals set their notes as quotations.
    if passage.found.is_user_generated(passage.span.start) and page_type not in _MANUALS:
        return True
    if page_type not in _SHOP_PAGES and not text.startswith(_QUOTATION_MARKS):
        return False
    lexicon = lexicon_for(corpus.index.language)
    return lexicon.mentions("reviewer", text) and not lexicon.mentions("we", text)


def _lacks_a_name(passage: Passage, question: Question, corpus: Corpus) -> bool:
    own = passage.terms
    around = padded(passage.chunk.text, corpus.index.language)
    return any(
        word.is_missed(max(word.credit(own), word.credit(around) * _ELSEWHERE))
        for word in question.words
        if not word.aside or (word.has_digits and word.forms)
    )


def _is_of_another_offer(passage: Passage, question: Question, corpus: Corpus) -> bool:
    """Such as what stands under the name of the next plan, or on another product's page."""
    language, first = corpus.index.language, passage.sentences[0]
    asked = [padded(offer.name, language) for offer in corpus.named_offers(question)]
    own = passage.terms
    unmet = [word for word in question.main if not _is_met(word, own, question)]
    if "warranty" in question.topics and corpus.names_other_offers(own, unmet):
        return True
    if not asked or any(name in own for name in asked):
        return False
    headings = {padded(heading, language) for heading in first.headings}
    here = (e for e in corpus.knowledge.of_type(*OFFERS) if e.url == passage.chunk.url)
    return any(padded(offer.name, language) in headings for offer in here)


def _is_in_another_section(passage: Passage, question: Question, corpus: Corpus) -> bool:
    """As a price under "Climbing" is, when the question names the category "Yoga"."""
    if question.want is not AnswerType.PRICE:
        return False
    language = corpus.index.language
    categories = {padded(e.name, language) for e in corpus.knowledge.of_type(EntityType.CATEGORY)}
    asked = [name for name in categories if name in padded(question.text, language)]
    headings = {padded(heading, language) for heading in passage.sentences[0].headings[-1:]}
    return bool(asked and headings & categories) and not any(n in passage.terms for n in asked)


def _is_another_price(passage: Passage, question: Question, corpus: Corpus) -> bool:
    """A price is of what the passage names: "shipping" is not "express shipping"."""
    if question.want is not AnswerType.PRICE:
        return False
    own = passage.terms
    names = [word for word in question.main if word.exact]
    rows = [s for s in passage.sentences if s.is_row]
    is_unnamed = any(not w.credit(row.terms + row.trail_terms) for row in rows for w in names)
    unmet = [w for w in question.main if not question.is_vague(w) and not _is_met(w, own, question)]
    # In a longer question, a word that is left over is for the confidence to judge.
    is_one_name = 0 < len(question.compounds) == len(question.main) - 1
    if is_unnamed or _has_another_figure(own, question):
        return True
    if any(is_one_name or word in question.matters for word in unmet):
        return True
    language, url = corpus.index.language, passage.chunk.url
    if question.has_qualifier_beyond(own, language):
        return True
    here = [e.name for e in corpus.knowledge.of_type(*OFFERS) if e.url == url]
    return any(is_only_modified(n, question, language) for n in here if padded(n, language) in own)


def _has_another_figure(terms: str, question: Question) -> bool:
    """A "50 minute class" is not a "45 minute class". A range may hold the figure."""
    for first, second in question.compounds:
        figure, unit = (first, second) if first.has_digits else (second, first)
        if figure.has_digits and not figure.credit(terms):
            forms = "|".join(map(re.escape, unit.forms)) or "(?!)"
            other = rf"(?<!\d) \d+ (?:{forms}) " if figure is first else rf" (?:{forms}) \d+ "
            if re.search(other, terms):
                return True
    return False


def _is_aside(passage: Passage, question: Question, corpus: Corpus) -> bool:
    """A recipe that calls for syrup does not say that syrup is sold."""
    first = passage.sentences[0]
    is_headed = any(word.credit(first.trail_terms) for word in question.main)
    if passage.chunk.is_article:
        return question.asks_if_offered or not is_headed
    is_on_offer = passage.chunk.kind in (*OFFERS, EntityType.FAQ)
    if not question.asks_if_offered or is_headed or is_on_offer or question.matters:
        return False
    lexicon = lexicon_for(corpus.index.language)
    is_listed = any(
        len(s.terms.split()) <= len(question.main) + _SPARE_TERMS and word.credit(s.terms)
        for s in passage.sentences
        for word in question.main
    )
    return not (is_listed or lexicon.mentions("selling", passage.text))


_OBJECTIONS: dict[str, Callable[[Passage, Question, Corpus], bool]] = {
    "it is only a heading, or too long": _is_unquotable,
    "it lacks the kind of value that was asked for": _lacks_the_value,
    "it is in a customer's words": _is_review,
    "it lacks a name, number or version that was asked about": _lacks_a_name,
    "it is about another product or plan": _is_of_another_offer,
    "it is in another section of the price list": _is_in_another_section,
    "it gives the price of something else": _is_another_price,
    "it mentions the subject only in passing": _is_aside,
}
