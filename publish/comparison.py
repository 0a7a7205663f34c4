"""How products differ, comparing like with like."""

from collections.abc import Iterator, Sequence

from ..core.entities import Entity
from ..core.shape import Json
from ..core.values import Money, Value, Variant, value_json
from ..knowledge.agreement import meaning
from ..knowledge.corrections.facts import variants_of
from ..language.text import fold, name_key

_FIELDS = ("availability", "brand", "category")
_MAX_VARIANT_ROWS = 30


def differences(products: Sequence[Entity]) -> dict[str, Json]:
    """For each thing in which the products differ, its value by product key.

    A product that does not state a thing is left out of that row: silence is no difference.
    """
    rows: dict[str, dict[str, Value]] = {}
    labels: dict[str, str] = {}
    for product in products:
        for label, value in _cells(product):
            rows.setdefault(labels.setdefault(name_key(label) or label, label), {})[product.key] = (
                value
            )
    differing = [(label, row) for label, row in rows.items() if _differs(label, row)]
    surplus = [label for label, _ in differing if label.endswith(")")][_MAX_VARIANT_ROWS:]
    return {
        label: {key: value_json(value) for key, value in row.items()}
        for label, row in differing
        if label not in surplus
    }


def _cells(product: Entity) -> Iterator[tuple[str, Value]]:
    """One variant's price is no match for another's, so each has its own row: "price (Queen)"."""
    yield from ((fact.part, fact.value) for fact in product.facts_of("specs"))
    variants = variants_of(product.facts)
    if span := _price_span(variants):
        yield "price", span
    for field in _FIELDS if span else ("price", "listPrice", *_FIELDS):
        if fact := product.fact(field):
            yield field, fact.value
    for variant in variants:
        options = " / ".join(sorted(variant.options.values(), key=fold)) or variant.name
        for field, value in (("price", variant.price), ("availability", variant.availability)):
            if value:
                yield f"{field} ({options})", value


def _price_span(variants: list[Variant]) -> Money | None:
    """From the cheapest to the dearest, if the variants differ in price and not in its terms."""
    prices = sorted((v.price for v in variants if v.price), key=lambda price: price.amount)
    if len({price.amount for price in prices}) < 2 or len({price.basis for price in prices}) > 1:
        return None
    return prices[0].replace(max_amount=prices[-1].amount)


def _differs(label: str, row: dict[str, Value]) -> bool:
    """Apart from spelling: "10 kg" is "10KG", and two words for being in stock agree."""

    def comparable(value: Value) -> object:
        if not isinstance(value, str):
            return value
        return "".join(fold(str(meaning(label.partition(" ")[0], value))).split())

    return len(set(map(comparable, row.values()))) > 1
