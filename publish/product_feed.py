"""The products as a Google Merchant feed: RSS 2.0, with an item for each variant."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.sax.saxutils import escape

from ..core.claims import EntityType, Method
from ..core.digest import digest
from ..core.entities import Entity, Knowledge
from ..core.printable import printable, xml_text
from ..core.shape import known
from ..core.values import Money, Value, Variant
from ..knowledge.variants import complete_variants
from ..language.text import match_key, shorten
from .publication import Publication

FEED_PATH = "feeds/google.xml"
_NAMESPACE = "http://base.google.com/ns/1.0"
_AVAILABILITY = {
    **dict.fromkeys(("InStock", "LimitedAvailability", "OnlineOnly"), "in_stock"),
    **dict.fromkeys(("OutOfStock", "Reserved", "Discontinued"), "out_of_stock"),
}
"""Google takes `preorder` and `backorder` only with a date, which no fact holds."""
_PRICED_BEFORE_TAX = ("USD", "CAD")
"""Outside the United States and Canada, Google wants a price to include its tax."""
_OPTIONS = {
    **dict.fromkeys(("color", "colour", "farbe", "couleur", "colore", "cor", "kleur"), "color"),
    **dict.fromkeys(("size", "große", "taille", "talla", "taglia", "tamanho", "maat"), "size"),
}


class FeedItem(NamedTuple):
    product: Entity
    attributes: dict[str, str]
    faults: list[str]
    """Why it is left out of the feed. Empty if it is in."""


def feed_items(knowledge: Knowledge) -> Iterator[FeedItem]:
    """An item for each variant, and for each product that has none."""
    for product in knowledge.of_type(EntityType.PRODUCT):
        for variant in complete_variants(product) or [None]:
            yield _item(product, variant)


def left_out(knowledge: Knowledge) -> dict[str, list[str]]:
    """Why a product, or any of its variants, is not in the feed, by the product's key."""
    reasons: dict[str, dict[str, None]] = {}
    for item in feed_items(knowledge):
        for fault in item.faults:
            reasons.setdefault(item.product.key, {})[fault] = None
    return {key: list(faults) for key, faults in reasons.items()}


def google_feed(site: Publication) -> Iterator[str]:
    name, url = site.revision.name, site.revision.url
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0" xmlns:g="{_NAMESPACE}">\n'
    channel = {"title": name, "link": url, "description": f"Products of {name}"}
    yield f"<channel>{_elements(channel)}\n"
    for item in feed_items(site.knowledge):
        if not item.faults:
            yield f"<item>{_elements(item.attributes, 'g:')}</item>\n"
    yield "</channel>\n</rss>\n"


def _item(product: Entity, variant: Variant | None) -> FeedItem:
    own, group = variant or Variant(name=""), digest(product.key)[:16]
    title = _title(product.name, own.name)
    price, stock = _sure(product, "price"), _sure(product, "availability")
    if variant:  # its own, but they are no surer than its product's
        price, stock = price and variant.price, stock and variant.availability
    attributes = {
        "id": f"{group}-{digest(own.id or own.sku or own.name)[:8]}" if variant else group,
        "item_group_id": variant and group,
        "title": shorten(title, 150),
        "description": shorten(str(_sure(product, "description") or ""), 5000),
        "link": own.url or product.url,
        "image_link": own.image or _sure(product, "image"),
        "availability": _AVAILABILITY.get(str(stock)),
        "price": _amount(price),
        "brand": _sure(product, "brand"),
        "gtin": None if variant else _sure(product, "gtin"),
        "product_type": _sure(product, "category"),
    }
    attributes |= {
        _OPTIONS[k]: v for n, v in own.options.items() if (k := match_key(n)) in _OPTIONS
    }
    if not variant and attributes["price"] and (was := _amount(_sure(product, "listPrice"))):
        attributes |= {"price": was, "sale_price": attributes["price"]}
    required = (
        ("price", _price_fault(product, price)),
        ("availability", f"its stock is {stock}" if stock else _lacking(product, "availability")),
        ("image_link", _lacking(product, "image")),
        ("description", _lacking(product, "description")),
    )
    faults = [fault for name, fault in required if not attributes[name]]
    return FeedItem(product, {k: str(v) for k, v in known(attributes).items()}, faults)


def _title(product: str, variant: str) -> str:
    if match_key(product) in match_key(variant):
        return variant
    return f"{product} - {variant}" if variant else product


def _sure(product: Entity, field: str) -> Value | None:
    """The owner's word, or the site's if nothing contradicts it and no model guessed it."""
    fact = product.fact(field)
    method = fact and fact.evidence[0].method
    if not fact or method is Method.MODEL or (fact.rivals and method is not Method.OWNER):
        return None
    return fact.value


def _amount(price: object) -> str:
    """Only what one pays once, exactly, and in a known currency."""
    if not isinstance(price, Money) or not (price.amount and price.currency):
        return ""
    has_terms = price.is_from or price.max_amount or price.per or price.unit or price.condition
    return "" if has_terms or _lacks_tax(price) else f"{price.amount:.2f} {price.currency}"


def _lacks_tax(price: Money) -> bool:
    return price.tax == "excluded" and price.currency not in _PRICED_BEFORE_TAX


def _price_fault(product: Entity, price: object) -> str:
    if not isinstance(price, Money):
        return _lacking(product, "price")
    if not price.currency:
        return "no currency"
    return "its price leaves out tax" if _lacks_tax(price) else "no single fixed price"


def _lacking(product: Entity, field: str) -> str:
    is_in_doubt = product.fact(field) and not _sure(product, field)
    return f"its {field} is in doubt" if is_in_doubt else f"no {field}"


def _elements(fields: dict[str, str], prefix: str = "") -> str:
    return "".join(
        f"<{prefix}{name}>{escape(xml_text(printable(text)))}</{prefix}{name}>"
        for name, text in fields.items()
    )
