"""What a product or service costs, whether it is in stock, and what its number is."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...core.claims import EntityType
from ...core.entities import Entity, Fact, Knowledge
from ...core.values import Variant
from ..chunks import full_name
from ..finding import Finding, from_facts, joined
from ..index import Index
from ..passages import padded, share
from ..question import Question, Word
from ..wants import Want
from .phrasing import disagreement, spoken

OFFERS = (EntityType.PRODUCT, EntityType.SERVICE)
MIN_FIT = 0.62
_CANDIDATES = 60
_LISTED = 6
_TIE = 0.03
_DETAIL = 0.9
_DESCRIBED = 0.6
_OTHER_MATTERS = {
    "shipping",
    "returns",
    "cancellation",
    "warranty",
    "install",
    "repair",
    "discount",
    "tax",
}
"""With one of these, the price of something else is asked for, unless the offer is named so."""


class Fit(NamedTuple):
    entity: Entity
    name: str
    cover: float
    """The share of the question that the offer accounts for."""
    named: float
    """The share of the offer's name that the question gives."""


def answer_about_offers(question: Question, index: Index, knowledge: Knowledge) -> Finding | None:
    want, words = question.want, [_weighed(word, question) for word in question.subject]
    if not want:
        words = [word for word in words if not question.wording.lists("hints.stock", word.text)]
        if not question.mentions("hints.selling"):
            return None
    elif want not in (Want.PRICE, Want.STOCK, Want.SKU) and not question.mentions("hints.price"):
        return None
    fits = fitting_offers(words, index, knowledge)
    if want not in (Want.PRICE, Want.STOCK, Want.SKU):
        # Without a plain cue, nothing but the offer may be spoken of.
        fits = [fit for fit in fits if fit.cover > _DETAIL]
    tell = {Want.STOCK: _stock, Want.SKU: _number, None: _stock_or_price}.get(want, _price)
    told = [parts for fit in fits if (parts := list(tell(fit, question, index)))]
    if len(told) < 2:
        return joined(told[0]) if told else None
    heading = Finding(question.wording.reply("several", value=len(told)))
    return joined([heading, *(parts[0] for parts in told[:_LISTED])])


def _weighed(word: Word, question: Question) -> Word:
    """ "A bottle of" or "the version" may help to choose, but need not be in a name."""
    vague = question.wording.lists("hints.offer", word.text)
    return replace(word, weight=word.weight / 8, exact=False) if vague else word


def fitting_offers(words: list[Word], index: Index, knowledge: Knowledge) -> list[Fit]:
    """The offer that the words name, or those that they fit equally well."""
    numbers = index.matches([form for word in words for form in word.forms], _CANDIDATES, OFFERS)
    entities = (knowledge.by_key[index.chunk(number).entity] for number in numbers)
    fits = [fit for entity in entities if (fit := _fit(entity, words, index, knowledge))]
    best = max((fit.cover for fit in fits), default=0)
    tied = sorted((f for f in fits if f.cover >= best - _TIE), key=lambda f: (-f.named, f.name))
    return [fit for fit in tied if fit.named > 0.99] or tied


def _fit(entity: Entity, words: list[Word], index: Index, knowledge: Knowledge) -> Fit | None:
    def cut(*fields: str) -> str:
        texts = (
            f"{f.part} {f.value}" if f.field == "specs" else _label(f)
            for f in entity.facts
            if f.field in fields
        )
        return padded(" | ".join(texts), index.language)

    name = full_name(entity, knowledge)
    title = padded(name, index.language) + cut("sku", "gtin")
    owner = knowledge.organisation.name if knowledge.organisation else ""
    details = cut("variants", "brand", "category", "price", "otherPrices") + padded(
        owner, index.language
    )
    described = cut("description", "specs") + padded(
        entity.url.partition("//")[2].partition("/")[2], index.language
    )
    in_title = [word.credit(title) for word in words]
    credits = [
        max(credit, word.credit(details) * _DETAIL, word.credit(described) * _DESCRIBED)
        for word, credit in zip(words, in_title, strict=True)
    ]
    own = padded(entity.name, index.language).split()
    asked = {
        term
        for word in words
        for form in word.forms
        if f" {form} " in title
        for term in form.split()
    }
    other_number = any(term.isdigit() and term not in asked for term in own)
    for word, credit in zip(words, credits, strict=True):
        if word.topic in _OTHER_MATTERS and not word.aside and credit <= _DESCRIBED:
            return None
        if word.is_missed(credit) and (word.has_digits or not word.aside):
            return None
        if word.has_digits and other_number and not credit:
            return None
    weights = {term: index.rarity(index.count(term)) for term in own}
    named = sum(w for term, w in weights.items() if term in asked) / (sum(weights.values()) or 1)
    cover = share(words, credits)
    if not any(in_title) or cover + named / 8 < MIN_FIT:
        return None
    return Fit(entity, name, cover, named)


def _label(fact: Fact) -> str:
    value = fact.value
    return f"{value.name} {value.sku}" if isinstance(value, Variant) else str(value)


def _variants_asked(fit: Fit, question: Question, index: Index) -> list[Fact]:
    """The variants that words beyond the offer's name pick out."""
    title = padded(fit.name, index.language)
    words = [word for word in question.subject if not word.credit(title)]
    variants = fit.entity.facts_of("variants")
    scores = [
        sum(word.credit(padded(_label(f), index.language)) for word in words) for f in variants
    ]
    best = max(scores, default=0)
    return [fact for fact, score in zip(variants, scores, strict=True) if best and score == best]


def _price(fit: Fit, question: Question, index: Index) -> Iterator[Finding]:
    entity, wording = fit.entity, question.wording

    def line(reply: str, *facts: Fact) -> Finding:
        value = "; ".join(spoken(fact.value, wording) for fact in facts)
        return from_facts(wording.reply(reply, name=fit.name, value=value), entity, facts)

    priced = [
        f for f in entity.facts_of("variants") if isinstance(f.value, Variant) and f.value.price
    ]
    price = entity.fact("price")
    corrected = price and price.evidence[0].method == "owner"
    if not corrected and (
        asked := [f for f in _variants_asked(fit, question, index) if f in priced]
    ):
        yield line("variant", *asked[:_LISTED])
    elif price:
        yield joined([line("price", price), *disagreement(entity, price, wording)])
        by_price = {f.value.price: f for f in reversed(priced) if isinstance(f.value, Variant)}
        others = entity.facts_of("otherPrices") + (
            list(by_price.values())[::-1] if len(by_price) > 1 else []
        )
        if others and not corrected:
            yield line("also", *others[:_LISTED])
        if listed := entity.fact("listPrice"):
            yield line("was", listed)
    elif note := entity.fact("priceNote"):
        yield line("named", note)
    else:
        return
    if (stock := entity.fact("availability")) and stock.value != "InStock":
        yield line("state", stock)


def _stock(fit: Fit, question: Question, index: Index) -> Iterator[Finding]:
    entity, wording = fit.entity, question.wording
    variants = _variants_asked(fit, question, index)
    stated = [f for f in variants if isinstance(f.value, Variant) and f.value.availability]
    if facts := stated[:_LISTED] or entity.facts_of("availability"):
        value = "; ".join(spoken(fact.value, wording) for fact in facts)
        text = wording.reply("variant" if stated else "named", name=fit.name, value=value)
        yield joined([from_facts(text, entity, facts), *disagreement(entity, facts[0], wording)])


def _stock_or_price(fit: Fit, question: Question, index: Index) -> Iterator[Finding]:
    yield from list(_price(fit, question, index)) or _stock(fit, question, index)


def _number(fit: Fit, question: Question, _: Index) -> Iterator[Finding]:
    if facts := fit.entity.facts_of("sku") + fit.entity.facts_of("gtin"):
        value = ", ".join(f"{fact.field.upper()} {fact.value}" for fact in facts)
        yield from_facts(
            question.wording.reply("named", name=fit.name, value=value), fit.entity, facts
        )
