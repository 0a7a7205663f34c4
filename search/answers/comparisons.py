"""The cheapest or the dearest of a site's offers."""

from collections import defaultdict
from decimal import Decimal

from ...core.entities import Entity
from ...core.values import IN_STOCK, Money
from ...language.text import fold
from ..index.chunks import full_name
from ..index.terms import padded
from ..query.question import AnswerType, Question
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
    for offer in _compared(question, end, corpus):
        if (fact := offer.fact("price")) and isinstance(price := fact.value, Money):
            amount = price.amount if end == "cheapest" else -(price.max_amount or price.amount)
            groups[price.denomination, price.per, price.unit][offer.key] = amount
    count = sum(map(len, groups.values()))
    if count < 2 or len(groups) > _LISTED:
        return None
    told = []
    for amounts in sorted(groups.values(), key=len, reverse=True):
        best = min(amounts.values())
        tied = [corpus.knowledge.by_key[key] for key in amounts if amounts[key] == best]
        told += [price_of(e, full_name(e, corpus.knowledge), question) for e in tied[:_LISTED]]
    heading = DraftAnswer(question.wording.reply(end, value=count))
    return joined([heading, *filter(None, told)])


def _compared(question: Question, end: str, corpus: Corpus) -> list[Entity]:
    """The offers whose name or category has every other keyword of the question."""
    wording, knowledge = question.wording, corpus.knowledge
    superlative = " ".join(wording.pattern(f"hints.{end}").findall(fold(question.text))).split()
    kinds = [kind for kind in OFFERS if question.mentions(f"hints.{kind}")]
    words = [
        word
        for word in question.subject
        if word.text not in superlative
        and not question.is_vague(word)
        and not any(wording.lists(f"hints.{kind}", word.text) for kind in OFFERS)
    ]

    def fits(offer: Entity) -> bool:
        name = f"{full_name(offer, knowledge)} {offer.text('category')}"
        if question.want is AnswerType.STOCK and offer.text("availability") not in IN_STOCK:
            return False
        return all(word.credit(padded(name, corpus.index.language)) for word in words)

    return list(filter(fits, knowledge.of_type(*kinds) or knowledge.of_type(*OFFERS)))
