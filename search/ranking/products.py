"""Finding products by words, price, stock and category."""

from dataclasses import dataclass
from decimal import Decimal

from ...core.claims import EntityType
from ...core.entities import Entity, Knowledge, RelationType
from ...core.values import IN_STOCK, Money, Variant
from ..index.fts import Index
from ..index.terms import padded
from ..query.question import read_question
from ..query.words import share

_MIN_COVER = 0.5
_CANDIDATES = 2000


@dataclass(frozen=True)
class Filters:
    """A product whose price or stock is not stated passes no filter on it."""

    min_price: Decimal | None = None
    max_price: Decimal | None = None
    in_stock: bool | None = None
    category: str = ""


def find_products(query: str, filters: Filters, index: Index, knowledge: Knowledge) -> list[Entity]:
    """Best first, or in the site's order when there is no query."""
    found = _matching(query, index, knowledge) if query else knowledge.of_type(EntityType.PRODUCT)
    if filters.category:
        members = _members(filters.category, index.language, knowledge)
        found = [product for product in found if product.key in members]
    return [p for p in found if any(_passes(*offer, filters) for offer in _ways_to_buy(p))]


def _matching(query: str, index: Index, knowledge: Knowledge) -> list[Entity]:
    question = read_question(query, index)
    words = question.subject or [*question.words, *question.cues]
    forms = [form for word in words for form in word.forms]
    scored: list[tuple[float, str]] = []
    for number in index.matches(forms, _CANDIDATES, [EntityType.PRODUCT]):
        chunk = index.chunk(number)
        title, text = padded(chunk.title, index.language), padded(chunk.text, index.language)
        credits = [word.credit(text) for word in words]
        numbered = (w.exact and not w.text.isalpha() for w in words)
        if share(words, credits) >= _MIN_COVER and all(
            credit for credit, is_model in zip(credits, numbered, strict=True) if is_model
        ):
            named = share(words, [word.credit(title) for word in words])
            scored.append((share(words, credits) + named, chunk.entity))
    return [knowledge.by_key[key] for _, key in sorted(scored, key=lambda pair: -pair[0])]


def _members(category: str, language: str, knowledge: Knowledge) -> set[str]:
    """The keys of the products in a category, given by its key or by words of its name."""
    wanted = padded(category.removeprefix(f"{EntityType.CATEGORY}/"), language)
    named = {
        e.key
        for e in knowledge.of_type(EntityType.CATEGORY)
        if wanted in padded(e.name, language) or e.key == category
    }
    return {
        relation.source
        for relation in knowledge.relations
        if relation.type is RelationType.IN_CATEGORY and relation.target in named
    }


def _ways_to_buy(product: Entity) -> list[tuple[object, str]]:
    """Price and stock belong together: a cheap variant that is sold out is not both."""
    price, stock = product.fact("price"), product.text("availability")
    own = (price and price.value, stock)
    variants = [f.value for f in product.facts_of("variants") if isinstance(f.value, Variant)]
    if not variants or any(fact.stated for fact in product.facts):
        return [own]
    return [(variant.price or own[0], variant.availability or stock) for variant in variants]


def _passes(price: object, stock: str, filters: Filters) -> bool:
    if filters.in_stock is not None and (not stock or (stock in IN_STOCK) != filters.in_stock):
        return False
    if not isinstance(price, Money):
        return filters.min_price is None and filters.max_price is None
    return (filters.max_price is None or price.amount <= filters.max_price) and (
        filters.min_price is None or (price.max_amount or price.amount) >= filters.min_price
    )
