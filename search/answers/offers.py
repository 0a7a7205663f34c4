"""What a product or service costs, whether it is in stock, and what its number is."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from ...core.claims import Method
from ...core.entities import Entity, Fact
from ...core.values import Money, Variant
from ..index.chunks import full_name
from ..index.terms import padded
from ..query.question import AnswerType, Question
from ..query.vocabulary import Wording
from ..ranking.corpus import Corpus
from .draft import DraftAnswer, from_facts, joined
from .offer_names import DETAIL, Fit, fitting_offers, variants_asked
from .templates import disagreement, spoken

_LISTED = 6
_PERIODS = {"yearly": "year", "monthly": "month", "weekly": "week", "hourly": "hour"}
_TERMS = ("per", "unit", "tax")


def answer_about_offers(question: Question, corpus: Corpus) -> DraftAnswer | None:
    answerer = _ANSWERERS.get(question.want) if question.want else None
    is_how_much = question.want is AnswerType.AMOUNT and question.mentions("hints.price")
    if not (answerer or is_how_much or question.asks_if_offered):
        return None
    if question.want is AnswerType.STOCK and question.mentions("wants.date"):
        return None  # that it is sold out does not say when it will be back
    told, index = [], corpus.index
    for fit in _joined_by_and(question, corpus) or fitting_offers(
        question, index, corpus.knowledge
    ):
        variants = variants_asked(fit, question, index.language)
        # A question with no word for price or stock must name the offer and nothing else.
        if (answerer or fit.cover > DETAIL) and variants is not None:
            named = fit._replace(name=corpus.distinct_name(fit.entity))
            told.append(list((answerer or _price_or_stock)(named, variants, question)))
    told = list(filter(None, told))
    if len(told) < 2:
        return joined(told[0]) if told else None
    heading = DraftAnswer(
        question.wording.reply("several", value=len(told)), facts=(str(len(told)),)
    )
    return joined([heading, *(parts[0] for parts in told[:_LISTED])])


def _joined_by_and(question: Question, corpus: Corpus) -> list[Fit]:
    """Each offer in "How much are the awl and the fid?", if the question names nothing else."""
    offers = corpus.named_offers(question) if question.mentions("conjunctions") else []
    names = padded(" ".join(offer.name for offer in offers), corpus.index.language)
    if len(offers) < 2 or not all(word.credit(names) for word in question.subject):
        return []
    return [Fit(offer, full_name(offer, corpus.knowledge), 1, 1) for offer in offers]


def price_of(offer: Entity, name: str, question: Question) -> DraftAnswer | None:
    """The offer's price with all its terms, or None if it has none."""
    parts = list(_price(Fit(offer, name, 1, 1), [], question))
    return joined(parts) if parts else None


def _stated(reply: str, fit: Fit, facts: list[Fact], wording: Wording) -> DraftAnswer:
    facts = facts[:_LISTED]
    value = "; ".join(spoken(fact.value, wording) for fact in facts)
    told = from_facts(wording.reply(reply, name=fit.name, value=value), fit.entity, facts)
    return joined([told, *chain(*(disagreement(fit.entity, fact, wording) for fact in facts))])


def _is_corrected(facts: list[Fact]) -> bool:
    """Whether the owner set one of the facts. The uncorrected variants are then not given."""
    return any(fact.evidence[0].method is Method.OWNER for fact in facts)


def _price_of(fact: Fact) -> Money | None:
    return fact.value.price if isinstance(fact.value, Variant) else None


def _price(fit: Fit, variants: list[Fact], question: Question) -> Iterator[DraftAnswer]:
    facts_of, wording = fit.entity.facts_of, question.wording
    price = facts_of("price")
    if _is_corrected(price):
        yield _stated("price", fit, price, wording)
    elif asked := list(filter(_price_of, variants)):
        yield _stated("variant", fit, [_with_terms(fact, price) for fact in asked], wording)
        return
    elif price:
        first, *others = sorted(
            price + facts_of("otherPrices"), key=partial(_asked_first, question)
        )
        told = _stated("price", fit, [first], wording)
        notes = [_stated("named", fit, [note], wording) for note in facts_of("priceNote")]
        yield joined([told, *notes])
        if others := others + _one_of_each_price(facts_of("variants")):
            yield _stated("also", fit, others, wording)
        if listed := facts_of("listPrice"):
            yield _stated("was", fit, listed, wording)
    elif note := facts_of("priceNote"):
        yield _stated("named", fit, note, wording)
    else:
        return
    if fit.entity.text("availability") not in ("", "InStock"):
        yield _stated("state", fit, facts_of("availability"), wording)


def _asked_first(question: Question, fact: Fact) -> int:
    """A sort key that puts first the price whose period or condition the question names."""
    terms = fact.value.condition if isinstance(fact.value, Money) else ""
    cut = padded(terms, question.wording.language)
    periods = {_PERIODS.get(topic) for topic in question.topics}
    is_of_period = isinstance(fact.value, Money) and fact.value.per in periods
    return -is_of_period - sum(word.credit(cut) > 0 for word in question.subject)


def _with_terms(fact: Fact, price: list[Fact]) -> Fact:
    """A variant's bare amount is on the terms of its product's price, such as "plus tax"."""
    variant, base = fact.value, price[0].value if price else None
    if not (isinstance(variant, Variant) and variant.price and isinstance(base, Money)):
        return fact
    terms = {name: getattr(variant.price, name) or getattr(base, name) for name in _TERMS}
    return fact.replace(value=variant.replace(price=variant.price.replace(**terms)))


def _one_of_each_price(variants: list[Fact]) -> list[Fact]:
    first: dict[Money | None, Fact] = {}
    for fact in filter(_price_of, variants):
        first.setdefault(_price_of(fact), fact)
    return list(first.values()) if len(first) > 1 else []


def _stock(fit: Fit, variants: list[Fact], question: Question) -> Iterator[DraftAnswer]:
    stock, wording = fit.entity.facts_of("availability"), question.wording
    stated = [f for f in variants if isinstance(f.value, Variant) and f.value.availability]
    if stated and not _is_corrected(stock):
        yield _stated("variant", fit, stated, wording)
    elif stock:
        yield _stated("named", fit, stock, wording)


def _price_or_stock(fit: Fit, variants: list[Fact], question: Question) -> Iterator[DraftAnswer]:
    yield from list(_price(fit, variants, question)) or _stock(fit, variants, question)


def _number(fit: Fit, variants: list[Fact], question: Question) -> Iterator[DraftAnswer]:
    if variants:
        for fact in variants[:_LISTED]:
            if isinstance(variant := fact.value, Variant) and variant.sku:
                value = f"{variant.name}: SKU {variant.sku}"
                text = question.wording.reply("variant", name=fit.name, value=value)
                yield from_facts(text, fit.entity, [fact])
    elif facts := fit.entity.facts_of("sku") + fit.entity.facts_of("gtin"):
        value = ", ".join(f"{fact.field.upper()} {fact.value}" for fact in facts)
        text = question.wording.reply("named", name=fit.name, value=value)
        yield from_facts(text, fit.entity, facts)


_ANSWERERS = {AnswerType.PRICE: _price, AnswerType.STOCK: _stock, AnswerType.SKU: _number}
