"""Sentences that have a question's words, but are not the business's answer to it."""

from ...core.page import PageType
from ...language.lexicon import lexicon_for
from ..query.dates import days_in
from ..query.question import Question
from ..query.words import share, synonyms
from ..ranking.corpus import Corpus
from ..ranking.passages import Passage

_SHOP_PAGES = (PageType.PRODUCT, PageType.LISTING)
_MANUALS = (PageType.DOCS, PageType.POLICY, PageType.FAQ)
_QUOTATION_MARKS = tuple('"“„«')
_ON_TOPIC = 0.4
"""The share of a question that a page's title and headings speak of, if they are about it."""
_SPARE_TERMS = 2


def is_incidental(passage: Passage, question: Question, corpus: Corpus) -> bool:
    if _is_review(passage, corpus.index.language) or _mistakes_a_day(passage, question):
        return True
    if passage.chunk.is_article and passage.titled < _ON_TOPIC:
        return True
    if corpus.policy_kind(passage.chunk) in ("privacy", "cookies"):
        return not question.mentions("hints.privacy")
    return question.asks_if_offered and not _speaks_of_offering(
        passage, question, corpus.index.language
    )


def _is_review(passage: Passage, language: str) -> bool:
    """As the page marks it, or else by its "I", where that is not likelier to be the owner."""
    # Manuals set their notes as quotations.
    if passage.sentence.line in passage.chunk.borrowed and passage.chunk.page_type not in _MANUALS:
        return True
    lexicon, text = lexicon_for(language), passage.sentence.text
    if passage.chunk.page_type in _SHOP_PAGES or text.startswith(_QUOTATION_MARKS):
        return lexicon.mentions("reviewer", text) and not lexicon.mentions("we", text)
    return False


def _speaks_of_offering(passage: Passage, question: Question, language: str) -> bool:
    """Neither a recipe that calls for syrup nor a rule on returning flowers says they are sold."""
    chunk, sentence, lexicon = passage.chunk, passage.sentence, lexicon_for(language)
    if chunk.is_article:
        return False
    wants_goods = question.mentions("hints.goods")
    if wants_goods and not all(word.credit(sentence.with_headings) for word in question.main):
        return False
    if question.matters or _is_name_of(sentence.heading, question):
        return True
    if passage.titled >= _ON_TOPIC and not wants_goods:
        # "Subscribe to our emails" heads nothing about subscriptions.
        return bool(chunk.entity) or any(word.credit(sentence.cut) for word in question.main)
    returns = (f" {form} " in sentence.cut for form in synonyms("returns", language))
    if PageType.POLICY in (chunk.page_type, chunk.kind) or any(returns):
        return False
    is_listed = _is_name_of(sentence.cut, question)
    return not wants_goods or is_listed or lexicon.mentions("selling", sentence.text)


def _is_name_of(cut: str, question: Question) -> bool:
    """Whether a heading or a line has what is asked about, and little else."""
    is_brief = len(cut.split()) <= len(question.main) + _SPARE_TERMS
    return is_brief and share(question.main, [w.credit(cut) for w in question.main]) >= _ON_TOPIC


def _mistakes_a_day(passage: Passage, question: Question) -> bool:
    """German "Montage" (assembly) has the stem of "Montag"."""
    language = question.wording.language
    alike = set(days_in(question.text, language)).difference(question.days)
    return bool(alike) and not alike.isdisjoint(
        days_in(passage.sentence.text, language, whole=True)
    )
