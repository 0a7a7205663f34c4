"""The offers in a page's schema.org and OpenGraph markup."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from urllib.parse import urljoin

from ...core.claims import EntityType
from ...core.document import Document
from ...core.values import Money
from ...language.currencies import currencies_of, currency_for, is_currency
from ...language.money import find_money, read_bare_amount
from ...language.text import essence, shorten
from ..schema_org import Item, term, top_items
from .codes import plain_gtin, plain_sku
from .offer import Offer, Option, Said

PRODUCT_TYPES = frozenset(
    {"Product", "ProductGroup", "IndividualProduct", "ProductModel", "Vehicle", "Car"}
)
_PRICED_TYPES = frozenset(
    {"SoftwareApplication", "WebApplication", "MobileApplication", "Book", "Course", "MenuItem"}
    | {"HotelRoom"}
)
_HOLDERS = (
    *("itemListElement", "item", "hasOfferCatalog", "makesOffer"),
    *("hasMenu", "hasMenuSection", "hasMenuItem"),
)
_AVAILABILITY = {
    word.lower(): word
    for word in (
        *("InStock", "OutOfStock", "PreOrder", "PreSale", "BackOrder", "Discontinued"),
        *("LimitedAvailability", "OnlineOnly", "InStoreOnly", "MadeToOrder"),
    )
} | {"soldout": "OutOfStock", "oos": "OutOfStock"}
_PERIODS = {
    **dict.fromkeys(("mon", "month", "monthly", "p1m"), "month"),
    **dict.fromkeys(("ann", "year", "yearly", "p1y"), "year"),
    **dict.fromkeys(("hur", "hour"), "hour"),
    "wee": "week",
    "day": "day",
    "night": "night",
}
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn")
MAX_DESCRIPTION_LENGTH = 500
MAX_NAME_LENGTH = 300
_MAX_DEPTH = 6


def marked_offers(document: Document, place: str) -> list[Offer]:
    """One for each name: shops repeat an item for each variant, or in two syntaxes."""
    by_name: dict[str, Offer] = {}
    for item in top_items(document):
        for offer in _offers_in(item, place):
            if 0 < len(offer.name) <= MAX_NAME_LENGTH:
                offer.url = offer.url and _absolute(document.url, offer.url)
                _join(by_name.setdefault(essence(offer.name), offer), offer)
    return list(by_name.values())


def _absolute(base: str, url: str) -> str:
    try:
        return urljoin(base, url).partition("#")[0]
    except ValueError:
        return ""


def _join(first: Offer, other: Offer) -> None:
    if other is first:
        return
    first.options += [option for option in other.options if option not in first.options]
    skus = {option.sku for option in first.options if option.sku}
    known = {(said.field, said.part) for said in first.details if said.value}
    if other.detail("sku") not in ("", first.detail("sku")) and len(skus) > 2:
        first.details = [said for said in first.details if said.field not in ("sku", "gtin")]
        known |= {("sku", ""), ("gtin", "")}
    first.details += [said for said in other.details if (said.field, said.part) not in known]


def _offers_in(item: Item, place: str, depth: int = 0) -> Iterator[Offer]:
    types = item.types
    if "Offer" in types:
        for offered in item.items("itemOffered")[:1] or [item]:
            offer = _offer(offered, list(_options(item, place)))
            if offer.amounts:
                yield offer
    elif types & (PRODUCT_TYPES | _PRICED_TYPES | {"Service"}):
        options = [
            replace(
                option,
                sku=option.sku or plain_sku(holder.text("sku")),
                name=_variant_name(item, option.name if holder is item else holder.text("name")),
            )
            for holder in (item, *item.items("hasVariant"))
            for offers in holder.items("offers")
            for option in _options(offers, place)
        ]
        offer = _offer(item, options)
        if offer.amounts or not types & _PRICED_TYPES:
            yield offer
    for inner in (i for name in _HOLDERS for i in item.items(name) if depth < _MAX_DEPTH):
        yield from (offer for offer in _offers_in(inner, place, depth + 1) if offer.amounts)


def _variant_name(product: Item, name: str) -> str:
    return name.removeprefix(product.text("name")).strip(" -–,/")


def _offer(item: Item, options: list[Option]) -> Offer:
    skus = {option.sku for option in options}
    sku = plain_sku(item.text("sku")) or (skus.pop() if len(skus) == 1 else "")
    holders = (item, *item.items("offers")) if len(options) == 1 else (item,)
    gtins = (plain_gtin(holder.text(name)) for holder in holders for name in _GTINS)
    description = shorten(item.text("description"), MAX_DESCRIPTION_LENGTH)
    details = [
        Said("sku", sku),
        Said("gtin", next(filter(None, gtins), "")),
        Said("description", description, item.quote("description")),
        Said("brand", item.text("brand")),
        Said("category", item.text("category").rpartition(">")[2].strip()),
        *(
            Said("specs", spec.text("value"), part=spec.text("name"))
            for spec in item.items("additionalProperty")
            if spec.text("name")
        ),
    ]
    entity_type = EntityType.SERVICE if "Service" in item.types else EntityType.PRODUCT
    return Offer(item.text("name"), entity_type, item.text("url"), options, details)


def _options(offer: Item, place: str, depth: int = 0) -> Iterator[Option]:
    inner = offer.items("offers") if depth < _MAX_DEPTH else []
    options = [option for each in inner for option in _options(each, place, depth + 1)]
    if any(option.price for option in options):
        yield from options
        return
    prices: dict[bool, tuple[Money, str]] = {}
    for priced in (offer, *offer.items("priceSpecification")):
        name = next((n for n in ("price", "lowPrice", "minPrice") if priced.text(n)), "price")
        currency = priced.text("priceCurrency") or offer.text("priceCurrency")
        if money := data_money(priced.text(name), currency, place):
            is_listed = term(priced.text("priceType")) in (
                "ListPrice",
                "StrikethroughPrice",
                "MSRP",
            )
            prices.setdefault(is_listed, (_with_terms(money, priced, name), priced.quote(name)))
    price, listed = prices.get(False, (None, "")), prices.get(True, (None, ""))
    yield Option(
        offer.text("name") or offer.text("itemOffered"),
        plain_sku(offer.text("sku")),
        *price,
        *listed,
        availability_word(offer.text("availability")),
        offer.text("availability"),
    )


def _with_terms(money: Money, priced: Item, name: str) -> Money:
    high = data_money(priced.text("highPrice") or priced.text("maxPrice"), money.currency)
    units = (priced.text(unit).lower() for unit in ("unitCode", "unitText", "billingDuration"))
    money = money.replace(per=next((_PERIODS[unit] for unit in units if unit in _PERIODS), ""))
    if name == "price" or (high and high.amount <= money.amount):
        return money
    return money.replace(max_amount=high.amount) if high else money.replace(is_from=True)


def availability_word(written: str) -> str:
    return _AVAILABILITY.get(essence(term(written)), "")


def data_money(written: str, currency: str, place: str = "") -> Money | None:
    """An amount in data. Shops write 0 for a price that they do not publish."""
    code = currency.upper() if is_currency(currency.upper()) else currency_for(currency, place)
    if re.fullmatch(r"[0-9]{1,15}(\.[0-9]{1,20})?", written):  # schema.org's form: a decimal point
        amount = Decimal(written).quantize(Decimal("0.000001"))
    elif (amount := read_bare_amount(written, code)) is None:
        found = next(find_money(written[:40], code or place), None)
        amount, code = (found.money.amount, code or found.money.currency) if found else (None, "")
    code = code or next(iter(currencies_of(place)), "")
    return Money(amount=amount, currency=code) if amount else None


def declared_currencies(document: Document) -> Iterator[str]:
    for item in top_items(document):
        for offer in (item, *item.items("offers")):
            for priced in (offer, *offer.items("priceSpecification")):
                yield priced.text("priceCurrency").upper()


def open_graph_offer(document: Document, place: str) -> Offer:
    def value(*names: str) -> str:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og"))
        return next((document.meta[key] for key in keys if key in document.meta), "")

    written, stock = value("sale_price:amount", "price:amount"), value("availability")
    currency = value("price:currency")
    # OpenGraph amounts are often formatted for the shop's locale.
    amount = read_bare_amount(written, currency.upper())
    option = Option(
        price=data_money(str(amount or written), currency, place),
        price_quote=written,
        availability=availability_word(stock),
        availability_quote=stock,
    )
    details = [Said("brand", value("brand"))]
    return Offer(document.meta.get("og:title", ""), options=[option], details=details)
