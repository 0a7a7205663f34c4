"""The price and availability that a schema.org `Offer`, or a shop's data, states."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ...core.clock import now
from ...core.values import AVAILABILITIES, Money
from ...language.currencies import currencies_of, currency_for, is_currency, is_guess
from ...language.money import find_money, read_bare_amount
from ...language.text import match_key
from ..page.schema_org import Item, term
from . import words
from .codes import plain_sku
from .offer import Option

_AVAILABILITY = {word.lower(): word for word in AVAILABILITIES}
_AVAILABILITY |= {"soldout": "OutOfStock", "oos": "OutOfStock"}
_LIST_PRICES = ("listprice", "strikethroughprice", "regularprice", "msrp", "srp")
_PRICES_PAID = ("", "saleprice")
_CHARGES = ("DeliveryChargeSpecification", "PaymentChargeSpecification")
_NOT_FOR_ALL = ("validForMemberTier", "billingStart")
_NOT_SELLING = ("buy", "dispose")
_CONDITIONS = {"usedcondition": "used", "refurbishedcondition": "refurbished"}
_CONDITIONS |= {"damagedcondition": "damaged"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_MAX_UNIT_LENGTH = 25
_ONE_ITEM = ("piece", "each", "ea", "one-time", "one time", "once")
# By their UN/CEFACT codes.
_PERIODS = {"ANN": "year", "MON": "month", "WEE": "week", "DAY": "day", "HUR": "hour"}
_MEASURES = {"KGM": "kg", "GRM": "g", "LBR": "lb", "ONZ": "oz"}
_MEASURES |= {"LTR": "l", "CLT": "cl", "MLT": "ml", "MTR": "m", "MTK": "m2"}


class _Price(NamedTuple):
    money: Money
    quote: str


def options_of(offer: Item, place: str) -> list[Option]:
    """An `AggregateOffer` stands for the offers in it, if they have prices."""
    if _word(offer, "businessFunction") in _NOT_SELLING:
        return []
    whole = _option(offer, place)
    parts = [_option(part, offer.text("priceCurrency") or place) for part in offer.linked("offers")]
    if not any(part.price for part in parts):
        return [whole]
    stock = {"availability": whole.availability, "availability_quote": whole.availability_quote}
    return [part if part.availability else replace(part, **stock) for part in parts]


def _word(item: Item, name: str) -> str:
    return match_key(term(item.text(name))) if item.texts(name) else ""


def _option(offer: Item, place: str) -> Option:
    specified = [offer, *filter(_is_whole_price, offer.linked("priceSpecification"))]
    specified = list(filter(_is_in_force, specified)) if _is_in_force(offer) else []
    price, quote = _fullest(list(_prices(offer, specified, _PRICES_PAID, place))) or (None, "")
    listed, listed_quote = next(_prices(offer, specified, _LIST_PRICES, place), (None, ""))
    return Option(
        name=offer.text("name") or offer.text("itemOffered"),
        sku=plain_sku(offer.text("sku")),
        price=price,
        price_quote=quote,
        list_price=listed,
        list_price_quote=listed_quote,
        availability=availability_word(offer.text("availability")),
        availability_quote=offer.text("availability"),
        url=offer.text("url"),
    )


def _fullest(prices: list[_Price]) -> _Price | None:
    """A specification may repeat the amount to add its terms, or give one by weight to compare."""
    prices = [price for price in prices if not price.money.unit] or prices
    same = (price for price in prices if price.money.amount == prices[0].money.amount)
    return max(same, key=lambda price: len(price.money.basis), default=None)


def _is_in_force(item: Item) -> bool:
    """By `validFrom` and `validThrough`. Shops let `priceValidUntil` lapse on current prices."""
    today = now().date().isoformat()
    start, end = (item.text(name)[:10] for name in ("validFrom", "validThrough"))
    is_early = bool(_DATE.fullmatch(start)) and start > today
    return not is_early and not (_DATE.fullmatch(end) and end < today)


def _is_whole_price(specification: Item) -> bool:
    """False for a fee, an instalment, and a price for members or for later."""
    is_part = _word(specification, "priceComponentType") not in ("", "subscription")
    is_special = any(specification.texts(n) or specification.items(n) for n in _NOT_FOR_ALL)
    return not (is_part or is_special or specification.is_a(*_CHARGES))


def _prices(offer: Item, items: list[Item], types: tuple[str, ...], place: str) -> Iterator[_Price]:
    for item in (item for item in items if _word(item, "priceType") in types):
        name = next((n for n in ("price", "lowPrice", "minPrice") if item.text(n)), "price")
        currency = item.text("priceCurrency") or offer.text("priceCurrency")
        if money := data_money(item.text(name), currency, place):
            money = money if name == "price" else _as_lowest(money, item)
            terms = _lease_period(offer) | _terms(item)
            condition = ", ".join(dict.fromkeys(filter(None, _conditions(offer, item))))
            yield _Price(money.replace(condition=condition, **terms), item.quote(name))


def _conditions(offer: Item, specification: Item) -> Iterator[str]:
    yield _CONDITIONS.get(_word(offer, "itemCondition"), "")
    yield "to rent" if _word(offer, "businessFunction") == "leaseout" else ""
    for holder in (offer, specification):
        for quantity in holder.linked("eligibleQuantity"):
            least, most = (
                quantity.text("minValue") or quantity.text("value"),
                quantity.text("maxValue"),
            )
            if least not in ("", "0", "1"):
                yield f"{least}–{most} items" if most else f"{least} or more"


def _lease_period(offer: Item) -> dict[str, object]:
    lengths = [*offer.linked("leaseLength"), *offer.linked("eligibleDuration")]
    is_lease = _word(offer, "businessFunction") == "leaseout"
    return _counted_by(lengths[0]) if is_lease and lengths else {}


def _as_lowest(money: Money, item: Item) -> Money:
    high = data_money(item.text("highPrice") or item.text("maxPrice"), money.currency)
    if not high:
        return money.replace(is_from=True)
    return money.replace(max_amount=high.amount) if high.amount > money.amount else money


def _terms(item: Item) -> dict[str, object]:
    # Shop software writes "false" wherever no tax is set up, so only "true" says anything.
    terms: dict[str, object] = (
        {"tax": "included"} if _word(item, "valueAddedTaxIncluded") == "true" else {}
    )
    return terms | _counted_by(next(iter(item.linked("referenceQuantity")), item))


def _counted_by(quantity: Item) -> dict[str, object]:
    count = quantity.text("value").removesuffix(".0")
    count = "" if count == "1" else count
    code, text = quantity.text("unitCode").upper(), quantity.text("unitText")
    if period := _PERIODS.get(code) or (text and words.period_in(text)):
        return {"per": f"{count} {period}s" if count else period}
    if words.is_one_of(text, "from"):
        return {"is_from": True}
    written = text.removeprefix("per ").strip("/ ")[:_MAX_UNIT_LENGTH]
    unit = _MEASURES.get(code) or words.label("unit", written, whole=True) or written
    return {"unit": f"{count} {unit}".strip()} if unit and unit not in _ONE_ITEM else {}


def availability_word(written: str) -> str:
    return _AVAILABILITY.get(match_key(term(written)), "")


def data_money(written: str, currency: str, place: str = "") -> Money | None:
    """An amount in data. Shops write 0 for a price that they do not publish."""
    if is_guess(currency, place):
        money = data_money(written, "")
        return money and money.replace(sign=currency)
    code = currency.upper() if is_currency(currency.upper()) else currency_for(currency, place)
    if re.fullmatch(r"[0-9]{1,15}(\.[0-9]{1,20})?", written):  # schema.org's form: a decimal point
        amount = Decimal(written).quantize(Decimal("0.000001"))
    elif (amount := read_bare_amount(written, code)) is None:
        found = next(find_money(written[:40], code or place), None)
        if not found or not code:
            return found.money if found and found.money.amount else None
        amount = found.money.amount
    code = code or next(iter(currencies_of(place)), "")
    return Money(amount=amount, currency=code) if amount else None
