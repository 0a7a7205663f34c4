"""Noting how a page is made, for the readiness score."""

import re
from collections.abc import Iterator

from ...core.document import BlockKind, Document
from ...core.page import PageTraits
from ...language.lexicon import lexicon_for
from ..page.schema_org import Item, top_items

_OFFERED = ("Product", "ProductGroup", "Service", "SoftwareApplication", "WebApplication")
_BUSINESS = re.compile(r"Organization|Business|Corporation|Store$", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"\d+(\.\d+)?")
_CART = re.compile(r"add[-_]?to[-_]?(cart|basket|bag)|(cart|basket)/add", re.IGNORECASE)
_SEARCH_FIELD = re.compile(r" (q|s|query)$|search")
_MAX_DEPTH = 6
_OFFER_PARTS = {
    "offer.name": ("name",),
    "offer.price": ("price", "lowPrice"),
    "offer.currency": ("priceCurrency",),
    "offer.availability": ("availability",),
    "offer.image": ("image",),
}
_BUSINESS_PARTS = {
    "business.name": ("name",),
    "business.contact": ("telephone", "email"),
    "business.address": ("streetAddress", "address"),
    "business.hours": ("openingHours", "opens"),
}
"""The properties of which any one gives a part."""


def traits_of(document: Document) -> PageTraits:
    items = list(top_items(document))
    has_cart = any(_CART.search(" ".join(c.attributes.values())) for c in document.controls)
    return PageTraits(
        is_html=bool(document.nodes),
        title=document.title,
        has_heading=any(b.kind is BlockKind.HEADING and b.level == 1 for b in document.blocks),
        text_length=sum(len(b.text) for b in document.content() if b.kind is not BlockKind.HEADING),
        declares_language=bool(document.language),
        has_cart=has_cart or any(_CART.search(link.url) for link in document.links),
        has_contact_form=_has_contact_form(document),
        markup_types=tuple(sorted({name for item in items for name in item.types})),
        markup_faults=tuple(sorted(set(_faults(document, items)))),
        marked_up=tuple(sorted({part for item in items for part in _parts(item)})),
        names_payment=_names_payment(document),
    )


def _has_contact_form(document: Document) -> bool:
    """Whether a form asks for a phone number, or for an e-mail address and something else."""
    names = [
        f"{field.get('type', '')} {field.get('name', '')}".lower()
        for field in (control.attributes for control in document.controls if control.tag == "input")
        if field.get("type", "text").lower() in ("text", "email", "tel")
    ]
    others = [name for name in names if "mail" not in name and not _SEARCH_FIELD.search(name)]
    asks_phone = any("phone" in name or name.startswith("tel ") for name in others)
    return asks_phone or (bool(others) and any("mail" in name for name in names))


def _within(item: Item, depth: int = 0) -> Iterator[Item]:
    yield item
    for name in item.data if depth < _MAX_DEPTH else ():
        for inner in item.linked(name):
            yield from _within(inner, depth + 1)


def _faults(document: Document, items: list[Item]) -> Iterator[str]:
    if document.malformed_markup:
        yield "a JSON-LD script is not valid JSON"
    for offered in (item for item in items if item.is_a(*_OFFERED)):
        if not offered.text("name"):
            yield "a product or service has no name"
        for part in _within(offered):
            price, currency = part.text("price"), part.text("priceCurrency")
            if price and not _PLAIN_NUMBER.fullmatch(price):
                yield "a price is not a plain number such as 1200.50"
            if currency and not re.fullmatch("[A-Z]{3}", currency):
                yield "a currency is not an ISO code such as EUR"


def _parts(item: Item) -> Iterator[str]:
    is_offered = item.is_a(*_OFFERED)
    if not is_offered and not _is_business(item):
        return
    within = list(_within(item))
    for part, names in (_OFFER_PARTS if is_offered else _BUSINESS_PARTS).items():
        if any(inner.texts(name) or inner.linked(name) for inner in within for name in names):
            yield part


def _is_business(item: Item) -> bool:
    """Hundreds of types descend from LocalBusiness, so its properties count as well."""
    if item.is_a("Person", "Event", "ContactPoint"):
        return False
    return any(map(_BUSINESS.search, item.types)) or bool({"address", "telephone"} & {*item.data})


def _names_payment(document: Document) -> bool:
    lexicon = lexicon_for(document.language)
    return any(lexicon.mentions("payment_methods", block.text) for block in document.blocks)
