"""Finding products, and the variant of each that fits, by words, price, stock and category."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from ...core.claims import EntityType
from ...core.entities import Entity, Knowledge, RelationType
from ...core.values import IN_STOCK, Money, Variant
from ...knowledge.corrections.facts import variants_of
from ...knowledge.variants import complete_variants
from ...language.text import fold, match_key
from ..index.fts import Index
from ..index.terms import padded, terms
from ..query.question import read_question
from ..query.words import share

_MIN_COVER = 0.5
_NEARLY_BEST = 0.9
_CANDIDATES = 10_000

Order = Literal["price", "-price", "name"]


@dataclass(frozen=True)
class Filters:
    """A product whose price or stock is not stated passes no filter on it."""

    min_price: Decimal | None = None
    max_price: Decimal | None = None
    in_stock: bool | None = None
    category: str = ""


class ProductMatch(NamedTuple):
    """One way to buy a product. Price and stock belong together, as they do in a variant."""

    product: Entity
    variant: Variant | None
    price: Money | None
    availability: str


def find_products(
    query: str, filters: Filters, index: Index, knowledge: Knowledge, order: Order | None = None
) -> list[ProductMatch]:
    """One match for each product. With no `order`: best first, or without a query as listed."""
    found = knowledge.of_type(EntityType.PRODUCT)
    if query:
        found = _with_variant_sku(found, query) or _matching(query, index, knowledge, bool(order))
    if filters.category:
        members = _members(filters.category, index.language, knowledge)
        found = [product for product in found if product.key in members]
    asked = set(terms(query, index.language))
    is_narrowed = order in ("price", "-price") or filters != Filters(category=filters.category)
    matches: list[ProductMatch] = []
    for product in found:
        variants = complete_variants(product)
        named = _named_variants(variants, asked, index.language)
        wanted = named or (variants if is_narrowed else [])
        ways = [_match(product, variant) for variant in wanted or [None]]
        if passing := [way for way in ways if _passes(way, filters)]:
            matches.append(min(passing, key=lambda way: _preference(way, order)))
    if order == "name":
        return sorted(matches, key=lambda match: fold(match.product.name))
    return sorted(matches, key=lambda match: _by_price(match, order)) if order else matches


def _with_variant_sku(products: list[Entity], query: str) -> list[Entity]:
    """The index holds a variant's name, but not its SKU."""
    code = match_key(query)
    if not any(map(str.isdigit, code)):
        return []
    return [p for p in products if any(match_key(v.sku) == code for v in variants_of(p.facts))]


def _match(product: Entity, variant: Variant | None) -> ProductMatch:
    fact, stock = product.fact("price"), product.text("availability")
    price = fact.value if fact and isinstance(fact.value, Money) else None
    if not variant:
        return ProductMatch(product, None, price, stock)
    return ProductMatch(product, variant, variant.price, variant.availability)


def _named_variants(variants: list[Variant], asked: set[str], language: str) -> list[Variant]:
    """Those that the query names best. None if it does not tell them apart."""

    def fit(variant: Variant) -> tuple[bool, int, int]:
        code = set(terms(variant.sku, language))
        options = [
            set(terms(text, language)) for text in variant.options.values() or [variant.name]
        ]
        touched = set[str]().union(*(option for option in options if option & asked))
        # "King" fits the King better than the California King.
        return bool(code) and code <= asked, len(touched & asked), -len(touched - asked)

    fits = list(map(fit, variants)) if asked else []
    if len(set(fits)) < 2 or not any((best := max(fits))[:2]):
        return []
    return [variant for variant, own in zip(variants, fits, strict=True) if own == best]


def _preference(way: ProductMatch, order: Order | None) -> tuple[object, ...]:
    """A sort key for a product's variants: those in stock first, unless the order is by price."""
    is_sold_out = order not in ("price", "-price") and way.availability not in IN_STOCK
    return is_sold_out, _by_price(way, order)


def _by_price(match: ProductMatch, order: Order | None) -> tuple[bool, Decimal]:
    """Those with no price come last, in either direction."""
    if not (price := match.price):
        return True, Decimal()
    return False, -(price.max_amount or price.amount) if order == "-price" else price.amount


def _matching(query: str, index: Index, knowledge: Knowledge, best_only: bool) -> list[Entity]:
    """Best first. A sorted list takes `best_only`, or a cheap half-match would lead it."""
    question = read_question(query, index)
    words = question.subject or [*question.words, *question.cues]
    forms = [form for word in words for form in word.forms]
    scored: list[tuple[float, float, str]] = []
    for number in index.matches(forms, _CANDIDATES, [EntityType.PRODUCT]):
        chunk = index.chunk(number)
        title, text = padded(chunk.title, index.language), padded(chunk.text, index.language)
        credits = [word.credit(text) for word in words]
        numbered = (w.exact and not w.text.isalpha() for w in words)
        if share(words, credits) >= _MIN_COVER and all(
            credit for credit, is_model in zip(credits, numbered, strict=True) if is_model
        ):
            named = share(words, [word.credit(title) for word in words])
            scored.append((share(words, credits), named, chunk.entity))
    least = max(cover for cover, _, _ in scored) * _NEARLY_BEST if best_only and scored else 0
    scored.sort(key=lambda found: -found[0] - found[1])
    return [knowledge.by_key[key] for cover, _, key in scored if cover >= least]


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


def _passes(way: ProductMatch, filters: Filters) -> bool:
    price, stock = way.price, way.availability
    if filters.in_stock is not None and (not stock or (stock in IN_STOCK) != filters.in_stock):
        return False
    if not price:
        return filters.min_price is None and filters.max_price is None
    return (filters.max_price is None or price.amount <= filters.max_price) and (
        filters.min_price is None or (price.max_amount or price.amount) >= filters.min_price
    )
