"""The cheapest or the dearest of a site's offers."""

from collections import defaultdict
from decimal import Decimal

from ...core.entities import Entity
from ...core.values import IN_STOCK, Money, Variant
from ...language.text import fold
from ..index.chunks import full_name
from ..index.terms import padded
from ..query.question import AnswerType, Question
from ..query.vocabulary import wording_of
from ..ranking.corpus import OFFERS, Corpus
from .draft import DraftAnswer, joined
from .offers import price_of

_LISTED = 3


def answer_by_price(question: Question, corpus: Corpus) -> DraftAnswer | None:
    """Only like is compared with like, so a price per month and a single price are both given."""
    end = next((end for end in ("cheapest", "dearest") if question.mentions(f"hints.{end}")), "")
    if not end or question.want not in (
        None,
        AnswerType.PRICE,
        AnswerType.STOCK,
        AnswerType.AMOUNT,
    ):
        return None
    groups: dict[tuple[str, ...], dict[str, Decimal]] = defaultdict(dict)
    offers = _compared(question, end, corpus)
    for offer in offers:
        if (fact := offer.fact("price")) and isinstance(price := fact.value, Money):
            amounts = _amounts(offer, price)
            amount = min(amounts) if end == "cheapest" else -max(amounts)
            groups[price.denomination, price.per, price.unit][offer.key] = amount
    count = sum(map(len, groups.values()))
    if count < 2 or len(groups) > _LISTED:
        return None
    told = []
    for group in sorted(groups.values(), key=len, reverse=True):
        best = min(group.values())
        tied = [corpus.knowledge.by_key[key] for key in group if group[key] == best]
        if any(_is_accessory(e, offers, question, corpus.index.language) for e in tied):
            return None
        told += [price_of(e, corpus.distinct_name(e), question) for e in tied[:_LISTED]]
    heading = DraftAnswer(question.wording.reply(end, value=count))
    return joined([heading, *filter(None, told)])


def _amounts(offer: Entity, price: Money) -> list[Decimal]:
    """Both ends of its price, and the prices of its variants in the same currency."""
    variants = [f.value for f in offer.facts_of("variants") if isinstance(f.value, Variant)]
    prices = [v.price for v in variants if v.price and v.price.denomination == price.denomination]
    return [price.amount, price.max_amount or price.amount, *(each.amount for each in prices)]


def _is_accessory(offer: Entity, offers: list[Entity], question: Question, language: str) -> bool:
    """As a "Flask lid" is when flasks are asked about, and another of the offers is one."""

    def is_asked(other: Entity) -> bool:
        nouns = padded(" ".join(wording_of(language or "en").head_nouns(other.name)), language)
        return any(word.credit(nouns) for word in question.subject)

    name = padded(offer.name, language)
    is_named = any(word.credit(name) for word in question.subject)
    return is_named and not is_asked(offer) and any(map(is_asked, offers))


def _compared(question: Question, end: str, corpus: Corpus) -> list[Entity]:
    """The offers whose name or category has every other keyword of the question."""
    wording, knowledge = question.wording, corpus.knowledge
    superlative = " ".join(wording.pattern(f"hints.{end}").findall(fold(question.text))).split()
    kinds = [kind for kind in OFFERS if question.mentions(f"hints.{kind}")]
    names = {
        offer.key: padded(
            f"{full_name(offer, knowledge)} {offer.text('category')}", corpus.index.language
        )
        for offer in knowledge.of_type(*kinds) or knowledge.of_type(*OFFERS)
        if question.want is not AnswerType.STOCK or offer.text("availability") in IN_STOCK
    }
    for word in question.words:
        if word.text in superlative or any(wording.lists(f"hints.{k}", word.text) for k in OFFERS):
            continue
        having = {key: name for key, name in names.items() if word.credit(name)}
        # A word such as "package" narrows them only if the site calls some of them so.
        if len(having) > 1 or not (word.light or question.is_vague(word)):
            names = having
    return [knowledge.by_key[key] for key in names]
