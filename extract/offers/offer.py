"""What one source on a page says of one offer, before it is known who the offer is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ...core.claims import EntityType
from ...core.values import IN_STOCK, Money, Value, Variant
from ...language.text import name_key
from ..reading.links import resolve

_MAX_VARIANTS = 100


def web_address(base: str, url: str) -> str:
    """The absolute address, or "" for anything but http and https."""
    address = resolve(base, url) if url else ""
    return address if address.startswith(("http://", "https://")) else ""


class OfferField(NamedTuple):
    field: str
    value: Value | None
    quote: str = ""
    part: str = ""
    context: str = ""


@dataclass(frozen=True)
class Option:
    """One way to buy an offer, as data states it."""

    name: str = ""
    sku: str = ""
    price: Money | None = None
    price_quote: str = ""
    list_price: Money | None = None
    list_price_quote: str = ""
    availability: str = ""
    availability_quote: str = ""
    id: str = ""
    url: str = ""
    image: str = ""
    choices: tuple[tuple[str, str], ...] = ()
    """What picks it, under the site's own labels, such as ("Color", "Navy")."""


@dataclass(frozen=True)
class Offer:
    """An offer in markup or in a shop's embedded data."""

    name: str
    type: EntityType = EntityType.PRODUCT
    url: str = ""
    options: list[Option] = field(default_factory=list)
    details: list[OfferField] = field(default_factory=list)

    @property
    def amounts(self) -> set[Decimal]:
        return {option.price.amount for option in self.options if option.price}

    def detail(self, name: str) -> str:
        return next((str(s.value) for s in self.details if s.field == name and s.value), "")

    def statements(self, shown: Decimal | None = None) -> Iterator[OfferField]:
        """The price is that of the option on show, else of the first that can be bought new."""
        yield from self.details
        priced = [(option, option.price) for option in self.options if option.price]
        priced.sort(
            key=lambda p: (p[1].amount != shown, p[0].availability == "OutOfStock", p[1].condition)
        )
        for option, price in priced[:1]:
            yield OfferField("price", price, option.price_quote)
            yield OfferField("listPrice", option.list_price, option.list_price_quote)
        # A price on other terms is an alternative, unless it is a variant's.
        for option, price in priced[1:]:
            is_variant = option.name and self._has_variants
            if price.basis != priced[0][1].basis and not is_variant:
                yield OfferField("otherPrices", price, option.price_quote, price.basis)
        stocked = [option for option in self.options if option.availability]
        stocked.sort(key=lambda o: (o.availability not in IN_STOCK, o.availability == "OutOfStock"))
        for option in stocked[:1]:
            yield OfferField("availability", option.availability, option.availability_quote)
        yield from self._variants()

    @property
    def _has_variants(self) -> bool:
        return len({option.name for option in self.options if option.name}) > 1

    def _variants(self) -> Iterator[OfferField]:
        named = {name_key(o.name) or o.name: o for o in reversed(self.options) if o.name}
        if len(named) > 1:
            for part, o in list(reversed(named.items()))[:_MAX_VARIANTS]:
                variant = Variant(
                    name=o.name,
                    sku=o.sku,
                    price=o.price,
                    availability=o.availability,
                    id=o.id,
                    url=o.url,
                    options=dict(o.choices),
                    image=o.image,
                )
                yield OfferField("variants", variant, o.price_quote or o.name, part)
