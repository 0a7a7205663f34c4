"""Writing down a listed product's facts, in the same way for every platform."""

import re
from decimal import Decimal
from typing import NamedTuple

from ...core.catalogue import ListedFact, ListedProduct
from ...core.page import Page
from ...core.urls import normal_url
from ...core.values import IN_STOCK, Money, Value, Variant
from ...extract.reading.parse import parse
from ...language.text import shorten, squash
from ..limits import MAX_VARIANTS_PER_PRODUCT
from .entry import Entry

MAX_TEXT_LENGTH = 200
MAX_DESCRIPTION_LENGTH = 500
_MAX_HTML_LENGTH = 5000
_AMOUNT = re.compile(r"[0-9]{1,15}(\.[0-9]{1,6})?")


class Choice(NamedTuple):
    """One way to buy a product: a variant, or the product itself if it has none."""

    variant: Variant
    list_price: Money | None
    url: str
    """The page of the listing."""
    price_quote: str
    list_price_quote: str
    stock_quote: str


class ProductFacts:
    def __init__(self, entry: Entry) -> None:
        self._entry, self._facts = entry, list[ListedFact]()

    def add(
        self, field: str, value: Value | None, quote: str, part: str = "", url: str = ""
    ) -> None:
        """Does nothing if the value is unknown."""
        if value and quote:
            source = f"{url or self._entry.url}#{self._entry.text('id')}"
            self._facts.append(
                ListedFact(field=field, value=value, part=part, quote=quote, url=source)
            )

    def add_price_and_stock(self, choices: list[Choice]) -> None:
        """The price spans all the choices. The product is in stock if any of them is."""
        if priced := [(choice.variant.price, choice) for choice in choices if choice.variant.price]:
            price, cheapest = min(priced, key=lambda pair: pair[0].amount)
            highest = max(other.amount for other, _ in priced)
            if highest > price.amount:
                price = price.replace(max_amount=highest)
            self.add("price", price, cheapest.price_quote, url=cheapest.url)
            was = cheapest.list_price
            if was and was.amount > price.amount and not price.max_amount:
                self.add("listPrice", was, cheapest.list_price_quote, url=cheapest.url)
        if stocked := [choice for choice in choices if choice.variant.availability]:
            best = min(stocked, key=lambda choice: _scarcity(choice.variant.availability))
            self.add("availability", best.variant.availability, best.stock_quote, url=best.url)

    def add_variants(self, choices: list[Choice]) -> None:
        for choice in choices[:MAX_VARIANTS_PER_PRODUCT]:
            quote = choice.price_quote or choice.stock_quote
            self.add("variants", choice.variant, quote, choice.variant.id, choice.url)

    def product(self, url: str) -> ListedProduct | None:
        """None without an id, a name and an address."""
        name = next((str(fact.value) for fact in self._facts if fact.field == "name"), "")
        product_id = self._entry.text("id")
        if not (name and url and product_id.isascii() and product_id.isdigit()):
            return None
        return ListedProduct(id=product_id, url=url, name=name, facts=tuple(self._facts))


def _scarcity(availability: str) -> tuple[bool, bool]:
    return availability not in IN_STOCK, availability == "OutOfStock"


def money(written: str, currency: str, decimals: int = 0) -> Money | None:
    """`decimals` is for an amount in minor units. Shops write 0 where they state no price."""
    if not _AMOUNT.fullmatch(written) or not (amount := Decimal(written).scaleb(-decimals)):
        return None
    return Money(amount=amount, currency=currency)


def currency_code(written: str) -> str:
    return written.upper() if re.fullmatch("[A-Za-z]{3}", written) else ""


def label(text: str) -> str:
    return shorten(squash(text), MAX_TEXT_LENGTH)


def link(entry: Entry, key: str) -> str:
    """The web address in a member, or "" if it holds anything else."""
    return (entry.text(key) and normal_url(entry.text(key), entry.url)) or ""


def description(html: str, url: str) -> str:
    """The start of the text that a visitor would see."""
    if not html:
        return ""
    body = f"<body>{html[:_MAX_HTML_LENGTH]}".encode()
    blocks = parse(Page(url, body, "text/html; charset=utf-8")).blocks
    return shorten(squash(" ".join(block.text for block in blocks)), MAX_DESCRIPTION_LENGTH)
