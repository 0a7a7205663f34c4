"""The pages whose prices are not all among the published facts."""

from collections.abc import Iterable
from decimal import Decimal

from ..core.entities import Knowledge
from ..core.page import PageRecord
from ..core.values import amount_of


def pages_with_untyped_prices(
    knowledge: Knowledge, pages: Iterable[PageRecord]
) -> list[PageRecord]:
    """Those that show an amount which no fact has, or hold an offer that waits for the owner."""
    waiting = {
        evidence.url
        for suggestion in knowledge.suggestions
        for fact in suggestion.entity.facts_of("price")
        for evidence in fact.evidence
    }
    typed = _amounts(knowledge)
    return [p for p in pages if p.url in waiting or not typed.issuperset(p.shown_prices)]


def _amounts(knowledge: Knowledge) -> set[Decimal | None]:
    facts = (fact for entity in knowledge.entities for fact in entity.facts)
    stated = (held for fact in facts for held in (fact, fact.stated, *fact.rivals) if held)
    return {amount_of(held.value) for held in stated}
