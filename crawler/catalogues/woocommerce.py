"""WooCommerce's Store API. Its prices are in minor units, and its names are HTML."""

import re
from collections.abc import AsyncIterator
from html import unescape

from ...core.catalogue import ListedProduct, Listing
from ...core.urls import normal_url
from ...core.values import Money, Variant
from ..limits import MAX_CATALOGUE_PRODUCTS, MAX_CATALOGUE_VARIANTS
from ..transport.fetching import FetchFailed, header, text_of
from .entry import Entry
from .product import Choice, ProductFacts, currency_code, description, label, link, money
from .shop import Shop

NAME = "WooCommerce"
_PAGE_SIZE = 100
_API_ROOT = re.compile(
    r"""rel=["']https://api\.w\.org/["']\s+href=["']([^"']+)|<([^<>]+)>;\s*rel="https://api\.w\.org/"""
)
_PLAINLY_PRICED = ("", "simple", "variable", "variation", "grouped", "external")
"""An extension's type, such as a subscription or a bundle, has terms that are not listed."""


def is_used_by(shop: Shop) -> bool:
    return shop.shows("woocommerce")


async def read_into(listing: Listing, shop: Shop) -> None:
    # Unless asked otherwise, the API also lists the products that the shop hides.
    products = _Query(shop, "catalog_visibility=catalog")
    variations: dict[str, Choice] | None = None
    async for entry in products.entries(MAX_CATALOGUE_PRODUCTS):
        wanted = {stub.text("id") for stub in entry.children("variations")}
        if wanted and variations is None:
            variations = await _variations(listing, shop)
        has_all = wanted <= (variations or {}).keys()
        if not has_all:
            listing.lacking_variants.add(entry.text("id"))
        if product := _product(entry, variations if variations and has_all else {}):
            listing.products.append(product)
    listing.is_whole = products.is_whole


class _Query:
    """One query of the products route, read page by page."""

    def __init__(self, shop: Shop, query: str) -> None:
        self._shop, self.is_whole = shop, False
        route = f"{_api_root(shop)}wc/store/v1/products"
        paging = f"orderby=id&order=asc&per_page={_PAGE_SIZE}"
        self._url = f"{route}{'&' if '?' in route else '?'}{query}&{paging}&page="

    async def entries(self, limit: int) -> AsyncIterator[Entry]:
        listed = 0
        async for entries, response in self._shop.pages(lambda n: f"{self._url}{n}", "", limit):
            for entry in entries:
                yield entry
            listed, total = listed + len(entries), header(response, "X-WP-Total")
            if total.isdecimal() and listed >= float(total):
                self.is_whole = True
                return
            self.is_whole = not total and len(entries) < _PAGE_SIZE


def _api_root(shop: Shop) -> str:
    """WordPress names it in a link. Without pretty permalinks it ends in `?rest_route=/`."""
    found = _API_ROOT.search(shop.home.headers.get("link", "") + text_of(shop.home.body))
    url = shop.scope.own_spelling((found and normal_url(found[1] or found[2], shop.home.url)) or "")
    return url if shop.scope.hosts(url) and url.endswith("/") else f"{shop.scope.origin}/wp-json/"


async def _variations(listing: Listing, shop: Shop) -> dict[str, Choice]:
    """By id, as far as they can be read. A variation's options are only in its parent."""
    found: dict[str, Choice] = {}
    try:
        async for entry in _Query(shop, "type=variation").entries(MAX_CATALOGUE_VARIANTS):
            found[entry.text("id")] = _choice(entry)
    except FetchFailed as error:
        listing.problem = f"variations: {error}"
    return found


def _product(entry: Entry, variations: dict[str, Choice]) -> ListedProduct | None:
    if entry.flag("is_password_protected"):
        return None
    facts, url = ProductFacts(entry), link(entry, "permalink")
    for field in ("name", "sku"):
        facts.add(field, _text(entry, field), entry.quote(field))
    key = "short_description" if entry.text("short_description") else "description"
    facts.add("description", description(entry.text(key), url), entry.quote(key))
    for image in entry.children("images")[:1]:
        facts.add("image", link(image, "src"), image.quote("src"))
    for field, key in (("category", "categories"), ("brand", "brands")):
        for term in [t for t in entry.children(key) if t.text("slug") != "uncategorized"][:1]:
            facts.add(field, _text(term, "name"), term.quote("name"))
    for attribute in entry.children("attributes"):
        if not attribute.flag("has_variations") and (name := _text(attribute, "name")):
            terms = ", ".join(_text(term, "name") for term in attribute.children("terms"))
            facts.add("specs", label(terms), attribute.quote("terms", "name"), name)
    choices = _choices(entry, variations) if variations else []
    facts.add_price_and_stock(choices or [_choice(entry)])
    facts.add_variants(choices)
    return facts.product(url)


def _choices(parent: Entry, variations: dict[str, Choice]) -> list[Choice]:
    """The parent gives each option as a slug, or as null where any value will do."""
    names = {
        (attribute.text("name"), term.text("slug")): _text(term, "name")
        for attribute in parent.children("attributes")
        for term in attribute.children("terms")
    }
    choices = []
    for stub in parent.children("variations"):
        options = {
            _text(option, "name"): names.get((option.text("name"), slug), _text(option, "value"))
            for option in stub.children("attributes")
            if (slug := option.text("value"))
        }
        choice = variations[stub.text("id")]
        variant = choice.variant.replace(
            name=" / ".join(options.values()) or choice.variant.name,
            options=options,
            # A variation with no SKU of its own is given its parent's.
            sku="" if choice.variant.sku == _text(parent, "sku") else choice.variant.sku,
            price=choice.variant.price if _shows_price(parent) else None,
        )
        choices.append(choice._replace(variant=variant))
    return choices


def _choice(entry: Entry) -> Choice:
    prices = entry.child("prices")
    price, spread = _money(prices, prices.text("price")), prices.child("price_range")
    lowest, highest = (_money(prices, spread.text(key)) for key in ("min_amount", "max_amount"))
    if is_spread := bool(lowest and highest and highest.amount > lowest.amount):
        price = lowest and highest and lowest.replace(max_amount=highest.amount)
    variant = Variant(
        id=label(entry.text("id")),
        name=_text(entry, "name"),
        sku=_text(entry, "sku"),
        price=price if _shows_price(entry) else None,
        availability=_availability(entry),
        url=link(entry, "permalink"),
        image=next((link(image, "src") for image in entry.children("images")), ""),
    )
    return Choice(
        variant,
        _money(prices, prices.text("regular_price")) if entry.flag("on_sale") else None,
        entry.url,
        price_quote=prices.quote("price_range" if is_spread else "price", "currency_minor_unit"),
        list_price_quote=prices.quote("regular_price"),
        stock_quote=entry.quote("is_in_stock", "is_on_backorder"),
    )


def _shows_price(entry: Entry) -> bool:
    """A shop that hides its prices empties `price_html`, but leaves the amounts in the listing."""
    return entry.data.get("price_html") != "" and entry.text("type") in _PLAINLY_PRICED


def _money(prices: Entry, minor_units: str) -> Money | None:
    decimals, currency = prices.text("currency_minor_unit"), prices.text("currency_code")
    if not re.fullmatch("[0-9]", decimals):
        return None
    return money(minor_units, currency_code(currency), int(decimals))


def _availability(entry: Entry) -> str:
    """A product on backorder counts as in stock there. An external one has no stock."""
    if entry.flag("is_in_stock") is None or entry.text("type") == "external":
        return ""
    if entry.flag("is_on_backorder"):
        return "BackOrder"
    return "InStock" if entry.flag("is_in_stock") else "OutOfStock"


def _text(entry: Entry, key: str) -> str:
    return label(unescape(entry.text(key)))
