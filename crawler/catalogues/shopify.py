"""Shopify's `/products.json`. Its prices are decimal text, and it names no currency."""

import re
from contextlib import suppress
from urllib.parse import quote

from scrapy.http import Response

from ...core.catalogue import ListedProduct, Listing
from ...core.values import Variant
from ..limits import MAX_CATALOGUE_PRODUCTS
from ..transport.fetching import FetchFailed
from .entry import Entry
from .product import Choice, ProductFacts, currency_code, description, label, link, money
from .shop import Shop

NAME = "Shopify"
_PAGE_SIZE = 250
_CART_CURRENCY = re.compile(rb"\bcart_currency=([A-Z]{3})\b")
_SHOWN_CURRENCY = re.compile(rb'Shopify\.currency\s*=\s*\{\s*"active"\s*:\s*"([A-Z]{3})"')
_STOCK = {True: "InStock", False: "OutOfStock", None: ""}


def is_used_by(shop: Shop) -> bool:
    # A market's or a language's folder has other prices and names than the root's listing.
    return not shop.scope.folder and (shop.shows("shopify") or shop.shows("/cdn/shop/"))


async def read_into(listing: Listing, shop: Shop) -> None:
    origin = shop.scope.origin
    facts: Entry | None = None
    listed, last_page_is_full = 0, False
    async for entries, response in shop.pages(
        lambda page: f"{origin}/products.json?limit={_PAGE_SIZE}&page={page}",
        "products",
        MAX_CATALOGUE_PRODUCTS,
    ):
        facts = facts or await _shop_facts(shop)
        currency = _currency(response, shop, facts)
        listing.products += filter(None, (_product(e, origin, currency) for e in entries))
        listed, last_page_is_full = listed + len(entries), len(entries) == _PAGE_SIZE
    # A shop that is asked too fast may answer with an empty page before the end.
    stated = facts.text("published_products_count") if facts else ""
    listing.is_whole = listed >= float(stated) if stated.isdecimal() else not last_page_is_full


async def _shop_facts(shop: Shop) -> Entry:
    with suppress(FetchFailed):
        found, _ = await shop.get(f"{shop.scope.origin}/meta.json")
        if isinstance(found, Entry):
            return found
    return Entry({}, "", "")


def _currency(response: Response, shop: Shop, facts: Entry) -> str:
    """A shop with several markets may list prices in the visitor's currency, not in its own."""
    if sent := _CART_CURRENCY.search(b" ".join(response.headers.getlist("Set-Cookie"))):
        return sent[1].decode()
    shown = _SHOWN_CURRENCY.search(shop.home.body)
    signs = {currency_code(facts.text("currency")), shown[1].decode() if shown else ""} - {""}
    if len(signs) != 1:
        raise FetchFailed("the currency of its prices is not clear")
    return signs.pop()


def _product(entry: Entry, origin: str, currency: str) -> ListedProduct | None:
    handle = entry.text("handle")
    url = handle and f"{origin}/products/{quote(handle, safe='')}"
    facts, variants = ProductFacts(entry), entry.children("variants")
    for field, key in (("name", "title"), ("brand", "vendor"), ("category", "product_type")):
        facts.add(field, label(entry.text(key)), entry.quote(key))
    facts.add("description", description(entry.text("body_html"), url), entry.quote("body_html"))
    for image in entry.children("images")[:1]:
        facts.add("image", link(image, "src"), image.quote("src"))
    labels = [label(option.text("name")) for option in entry.children("options")]
    choices = [_choice(variant, labels, url, currency) for variant in variants]
    facts.add_price_and_stock(choices)
    if len(variants) == 1:
        facts.add("sku", choices[0].variant.sku, variants[0].quote("sku"))
    # A product without options still has one variant, of this name.
    facts.add_variants([choice for choice in choices if choice.variant.name != "Default Title"])
    return facts.product(url)


def _choice(entry: Entry, labels: list[str], product_url: str, currency: str) -> Choice:
    values = (label(entry.text(f"option{number}")) for number in (1, 2, 3))
    variant = Variant(
        id=label(entry.text("id")),
        name=label(entry.text("title")),
        sku=label(entry.text("sku")),
        price=money(entry.text("price"), currency),
        availability=_STOCK[entry.flag("available")],
        url=f"{product_url}?variant={quote(entry.text('id'))}",
        options={name: value for name, value in zip(labels, values, strict=False) if value},
        image=link(entry.child("featured_image"), "src"),
    )
    return Choice(
        variant,
        money(entry.text("compare_at_price"), currency),
        entry.url,
        price_quote=entry.quote("price", "title", "available"),
        list_price_quote=entry.quote("compare_at_price"),
        stock_quote=entry.quote("available"),
    )
