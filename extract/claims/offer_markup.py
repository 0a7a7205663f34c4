"""Products and services, from schema.org and OpenGraph."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.document import Document, SiteContext
from ...core.values import Money
from ...language.money import read_amount
from ...language.text import shorten
from ..schema_org import Item, term, top_items
from .source import Source

_TYPES = {
    "Product": EntityType.PRODUCT,
    "ProductGroup": EntityType.PRODUCT,
    "Service": EntityType.SERVICE,
}
MAX_DESCRIPTION_LENGTH = 500


def extract(document: Document, context: SiteContext) -> Iterator[Claim]:
    offered = [
        (item, _TYPES[name])
        for item in top_items(document)
        for name in item.types & _TYPES.keys()
        if item.text("name")
    ]
    sole = len({item.text("name") for item, _ in offered}) == 1
    for item, entity_type in offered:
        subject = Subject(
            type=entity_type,
            name=item.text("name"),
            url=document.canonical or document.url,
            sole=sole,
            sku=item.text("sku"),
            gtin=item.text("gtin13") or item.text("gtin"),
        )
        yield from _offer(Source(document.url, subject, Method.MARKUP), item)
    if not offered:
        yield from _open_graph(document)


def _offer(page: Source, item: Item) -> Iterator[Claim]:
    for field in ("name", "sku", "brand", "category"):
        yield from page.says(field, item.text(field))
    yield from page.says("gtin", page.subject.gtin)
    yield from page.says("description", shorten(item.text("description"), MAX_DESCRIPTION_LENGTH))
    offers = [o for holder in (item, *item.items("hasVariant")) for o in holder.items("offers")]
    for offer in offers[:1]:
        yield from page.says("availability", term(offer.text("availability")))
        for priced in (offer, *offer.items("priceSpecification")):
            name = "price" if priced.text("price") else "lowPrice"
            currency = priced.text("priceCurrency") or offer.text("priceCurrency")
            listed = term(priced.text("priceType")) in ("ListPrice", "StrikethroughPrice")
            price = _money(priced.text(name), currency)
            yield from page.says("listPrice" if listed else "price", price, priced.quote(name))


def _open_graph(document: Document) -> Iterator[Claim]:
    meta = document.meta
    if meta.get("og:type") == "product" and (name := meta.get("og:title")):
        url = document.canonical or document.url
        subject = Subject(type=EntityType.PRODUCT, name=name, url=url, sole=True)
        page = Source(document.url, subject, Method.MARKUP)
        yield from page.says("name", name)
        for prefix in ("product", "og"):
            amount = meta.get(f"{prefix}:price:amount", "")
            price = _money(amount, meta.get(f"{prefix}:price:currency", ""))
            yield from page.says("price", price, amount)


def _money(written: str, currency: str) -> Money | None:
    """Shops write 0 for a price that they do not publish."""
    plain = re.fullmatch(r"\d{1,15}(\.\d+)?", written)  # schema.org's own form: a decimal point
    amount = Decimal(written) if plain else read_amount(written[:15])
    return Money(amount=amount, currency=currency.upper()) if amount else None
