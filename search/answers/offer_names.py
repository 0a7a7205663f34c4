"""Which products or services a question is about."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ...core.entities import Entity, Fact, Knowledge
from ...core.values import Money, Variant
from ...language.text import fold
from ..index.chunks import full_name
from ..index.fts import Index
from ..index.terms import padded, phrase
from ..query.question import MATTERS, Question
from ..query.vocabulary import wording_of
from ..query.words import DOUBTFUL, Word, share
from ..ranking.corpus import OFFERS

MIN_FIT = 0.62
_CANDIDATES = 60
_MIN_NAMED = 1 / 3
_LETTER_SIZE = re.compile(r"(?<![\w'’‘\u0301`.])(?<!\d |\w\()[sm](?![\w'’])")
"""Sizes that are otherwise dropped as stopwords, because of "what's", "U.S." and "hat(s)"."""
_TIE = 0.03
_MIN_OF_A_KIND = 3

# What a word is worth where it is not in the offer's name.
DETAIL = 0.9
_DESCRIBED = 0.6


class Fit(NamedTuple):
    entity: Entity
    name: str
    cover: float
    """The share of the question that the offer accounts for."""
    named: float
    """The share of the offer's name that the question gives."""


def fitting_offers(question: Question, index: Index, knowledge: Knowledge) -> list[Fit]:
    """The offer that the question names, or those that it fits equally well."""
    words = [_weighed(word, question) for word in question.subject]
    numbers = index.matches([form for word in words for form in word.forms], _CANDIDATES, OFFERS)
    entities = [knowledge.by_key[index.chunk(number).entity] for number in numbers]
    kinds = _kinds(entities, index.language)
    essential = [
        w for w in words if w.topic in MATTERS or (w.term in kinds and w in question.subject)
    ]
    surcharges = question.wording.pattern("limit.cue.surcharge").findall(fold(question.text))
    essential += [word for word in words if word.text in " ".join(surcharges).split()]
    categories = {entity.text("category") for entity in entities}
    sections = [
        word
        for word in words
        if not (word.aside or question.is_vague(word))
        and any(word.credit(padded(name, index.language)) == 1 for name in categories)
    ]
    fits = [
        fit
        for entity in entities
        if (fit := _fit(entity, question, words, essential, sections, index, knowledge))
    ]
    best = max((fit.cover for fit in fits), default=0)
    tied = sorted((f for f in fits if f.cover >= best - _TIE), key=lambda f: (-f.named, f.name))
    return [fit for fit in tied if fit.named == 1] or tied


def variants_asked(fit: Fit, question: Question, language: str) -> list[Fact] | None:
    """The variants that the question picks out, or None if it asks for one that is not listed."""
    title = padded(fit.name, language)
    sizes = [Word(s, {s: 1}, 1, exact=True) for s in _LETTER_SIZE.findall(fold(question.text))]
    words = [word for word in (*question.subject, *sizes) if not word.credit(title)]
    variants = fit.entity.facts_of("variants")
    labels = [padded(_label(fact), language) for fact in variants]
    scores = [sum(word.credit(label) for word in words) for label in labels]
    best = max(scores, default=0)
    chosen = [at for at, score in enumerate(scores) if best and score == best]
    # "Red" and "XL" may each be on offer, but not together.
    options = [
        word
        for word in words
        if word in sizes or (not question.is_vague(word) and 1 in map(word.credit, labels))
    ]
    is_listed = any(all(word.credit(labels[at]) for word in options) for at in chosen)
    if options and not is_listed and not question.mentions("conjunctions"):
        return None
    return [variants[at] for at in chosen]


def is_only_modified(name: str, question: Question, language: str) -> bool:
    """Whether a question's one keyword is in the name, but is not what the name is of.

    Neither "Burger sauce" nor "Fries with any burger" is a burger.
    """
    keywords = [word for word in question.subject if not question.is_vague(word)]
    if len(keywords) != 1 or keywords[0].exact or not keywords[0].credit(padded(name, language)):
        return False
    head = wording_of(language or "en").head_nouns(name)
    terms = padded(" ".join(head), language)
    return bool(head) and not any(word.credit(terms) for word in question.words)


def _kinds(offers: list[Entity], language: str) -> set[str]:
    """A word that begins several offers' names says what kind of thing they are."""
    first = Counter(phrase(offer.name, language).partition(" ")[0] for offer in offers)
    return {term for term, count in first.items() if count >= _MIN_OF_A_KIND and term.isalpha()}


def _weighed(word: Word, question: Question) -> Word:
    vague = question.is_vague(word)
    return replace(word, weight=word.weight / 8, exact=False) if vague else word


def _fit(
    entity: Entity,
    question: Question,
    words: list[Word],
    essential: list[Word],
    sections: list[Word],
    index: Index,
    knowledge: Knowledge,
) -> Fit | None:
    """None if the question may be about something else.

    An `essential` word, such as "install", must be in more than the offer's description. A word of
    `sections` is in the category of some candidate, so an offer that lacks it is in another one.
    """

    def cut(text: str, *fields: str) -> str:
        labels = (_label(fact) for fact in entity.facts if fact.field in fields)
        return padded(" ".join([text, *labels]), index.language)

    name, owner = full_name(entity, knowledge), knowledge.organisation
    title = cut(name, "sku", "gtin")
    details = cut(
        owner.name if owner else "", "variants", "brand", "category", "price", "otherPrices"
    )
    described = cut(unquote(urlsplit(entity.url).path), "description", "specs")
    credits = [
        max(word.credit(title), word.credit(details) * DETAIL, word.credit(described) * _DESCRIBED)
        for word in words
    ]
    given = " ".join(form for word in words for form in word.forms if f" {form} " in title).split()
    own = {term: index.rarity(index.count(term)) for term in cut(entity.name).split()}
    has_other_number = any(term.isdigit() and term not in given for term in own)
    if not given or any(
        _rules_out(word, credit, word in essential, has_other_number)
        for word, credit in zip(words, credits, strict=True)
    ):
        return None
    everything = title + details + described
    if (
        question.is_narrower_than(title, details + described)
        or question.has_qualifier_beyond(everything, index.language)
        or _asks_for_another_option(question, title, padded(_options(entity), index.language))
        or not all(word.credit(everything) for word in sections)
    ):
        return None
    named = sum(weight for term, weight in own.items() if term in given) / (sum(own.values()) or 1)
    # A word that is left over may name another thing, as in "bell engraving".
    left = [
        word
        for word, credit in zip(words, credits, strict=True)
        if credit <= DOUBTFUL and word in question.main and not question.is_vague(word)
    ]
    in_compound = any(
        word in pair for word in left if not word.forms for pair in question.compounds
    )
    if in_compound or (left and named < 1):
        return None
    by_proper_name = any(word.exact and word.credit(title) for word in words)
    cover = share(words, credits)
    if cover + max(named, by_proper_name) / 8 < MIN_FIT:
        return None
    if not by_proper_name and named < 1:
        is_faint = named < _MIN_NAMED and not all(word.credit(title) for word in words)
        if is_faint or is_only_modified(entity.name, question, index.language):
            return None
    return Fit(entity, name, cover, named)


def _options(offer: Entity) -> str:
    """The names of its variants and the conditions of its prices."""
    values = [fact.value for fact in offer.facts if fact.field != "listPrice"]
    names = [value.name for value in values if isinstance(value, Variant)]
    return " ".join(names + [value.condition for value in values if isinstance(value, Money)])


def _asks_for_another_option(question: Question, title: str, options: str) -> bool:
    """As "2 litre" does where there is only "1 litre", or "high season" with only "low season"."""
    return any(
        noun.credit(options) and not noun.credit(title) and not word.credit(title + options)
        for word, noun in question.compounds
        if not question.is_vague(word)
    )


def _rules_out(word: Word, credit: float, is_essential: bool, has_other_number: bool) -> bool:
    if word.has_digits:
        return word.is_missed(credit) or (has_other_number and not credit)
    return not word.aside and (word.is_missed(credit) or (is_essential and credit <= _DESCRIBED))


def _label(fact: Fact) -> str:
    if isinstance(fact.value, Variant):
        return f"{fact.value.name} {fact.value.sku}"
    return f"{fact.part} {fact.value}" if fact.field == "specs" else str(fact.value)
