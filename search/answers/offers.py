"""What a product or service costs, whether it is in stock, and what its number is."""

from collections.abc import Iterator
from itertools import chain

from ...core.claims import Method
from ...core.entities import Fact, Knowledge
from ...core.values import Money, Variant
from ..index.fts import Index
from ..query.question import AnswerType, Question
from ..query.vocabulary import Wording
from .draft import DraftAnswer, from_facts, joined
from .offer_names import DETAIL, Fit, fitting_offers, variants_asked
from .templates import disagreement, spoken

_LISTED = 6


def answer_about_offers(
    question: Question, index: Index, knowledge: Knowledge
) -> DraftAnswer | None:
    tell = _TELLERS.get(question.want) if question.want else None
    if not tell and not question.mentions("hints.price" if question.want else "hints.selling"):
        return None
    told = []
    for fit in fitting_offers(question, index, knowledge):
        # Without a plain cue, nothing but the offer may be spoken of.
        if tell or fit.cover > DETAIL:
            variants = variants_asked(fit, question, index.language)
            told.append(list((tell or _price_or_stock)(fit, variants, question.wording)))
    told = list(filter(None, told))
    if len(told) < 2:
        return joined(told[0]) if told else None
    heading = DraftAnswer(
        question.wording.reply("several", value=len(told)), facts=(str(len(told)),)
    )
    return joined([heading, *(parts[0] for parts in told[:_LISTED])])


def _told(reply: str, fit: Fit, facts: list[Fact], wording: Wording) -> DraftAnswer:
    facts = facts[:_LISTED]
    value = "; ".join(spoken(fact.value, wording) for fact in facts)
    told = from_facts(wording.reply(reply, name=fit.name, value=value), fit.entity, facts)
    return joined([told, *chain(*(disagreement(fit.entity, fact, wording) for fact in facts))])


def _is_corrected(facts: list[Fact]) -> bool:
    """Then the variants, which the owner did not touch, must not contradict it."""
    return any(fact.evidence[0].method is Method.OWNER for fact in facts)


def _price_of(fact: Fact) -> Money | None:
    return fact.value.price if isinstance(fact.value, Variant) else None


def _price(fit: Fit, variants: list[Fact], wording: Wording) -> Iterator[DraftAnswer]:
    facts_of = fit.entity.facts_of
    price = facts_of("price")
    if _is_corrected(price):
        yield _told("price", fit, price, wording)
    elif asked := list(filter(_price_of, variants)):
        yield _told("variant", fit, asked, wording)
        return
    elif price:
        yield _told("price", fit, price, wording)
        if others := facts_of("otherPrices") + _one_of_each_price(facts_of("variants")):
            yield _told("also", fit, others, wording)
        if listed := facts_of("listPrice"):
            yield _told("was", fit, listed, wording)
    elif note := facts_of("priceNote"):
        yield _told("named", fit, note, wording)
    else:
        return
    if fit.entity.text("availability") not in ("", "InStock"):
        yield _told("state", fit, facts_of("availability"), wording)


def _one_of_each_price(variants: list[Fact]) -> list[Fact]:
    first: dict[Money | None, Fact] = {}
    for fact in filter(_price_of, variants):
        first.setdefault(_price_of(fact), fact)
    return list(first.values()) if len(first) > 1 else []


def _stock(fit: Fit, variants: list[Fact], wording: Wording) -> Iterator[DraftAnswer]:
    stock = fit.entity.facts_of("availability")
    stated = [f for f in variants if isinstance(f.value, Variant) and f.value.availability]
    if stated and not _is_corrected(stock):
        yield _told("variant", fit, stated, wording)
    elif stock:
        yield _told("named", fit, stock, wording)


def _price_or_stock(fit: Fit, variants: list[Fact], wording: Wording) -> Iterator[DraftAnswer]:
    yield from list(_price(fit, variants, wording)) or _stock(fit, variants, wording)


def _number(fit: Fit, _: list[Fact], wording: Wording) -> Iterator[DraftAnswer]:
    if facts := fit.entity.facts_of("sku") + fit.entity.facts_of("gtin"):
        value = ", ".join(f"{fact.field.upper()} {fact.value}" for fact in facts)
        yield from_facts(wording.reply("named", name=fit.name, value=value), fit.entity, facts)


_TELLERS = {AnswerType.PRICE: _price, AnswerType.STOCK: _stock, AnswerType.SKU: _number}
