"""Reading amounts of money in text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from babel.numbers import get_currency_symbol, get_territory_currencies, list_currencies
from price_parser import Price

from ..core.values import Money
from .text import fold

_SYMBOLS = {"€": "EUR", "£": "GBP", "₹": "INR", "$": "USD", "¥": "JPY"}
_NUMBER = r"\d{1,3}(?:[.,' ]\d{3}){1,4}(?:[.,]\d{1,2})?|\d{1,12}(?:[.,]\d{1,2})?"
_SIGN = rf"[{''.join(_SYMBOLS)}]|\b[A-Z]{{3}}\b"
_MONEY = re.compile(rf"({_SIGN}) ?({_NUMBER})(?!\d)|(?<![\w.,-])({_NUMBER}) ?({_SIGN})")


class FoundMoney(NamedTuple):
    money: Money
    start: int
    end: int


def find_money(text: str, country: str = "") -> Iterator[FoundMoney]:
    """Every number with a currency beside it. A bare number may be a model number."""
    for match in _MONEY.finditer(text):
        currency = currency_for(match[1] or match[4], country)
        amount = read_amount(match[2] or match[3])
        if currency and amount is not None:
            yield FoundMoney(Money(amount=amount, currency=currency), *match.span())


def read_amount(written: str) -> Decimal | None:
    """A number with any locale's separators: 1,200 and 1.200,00 are both twelve hundred."""
    return Price.fromstring(fold(written).replace("'", "")).amount


@cache
def currency_for(sign: str, country: str = "") -> str:
    """The ISO code for a symbol or code. What "$" means depends on the country."""
    if sign not in _SYMBOLS:
        return sign if sign in list_currencies() else ""
    local = get_territory_currencies(country) if country else []
    return next((c for c in local if get_currency_symbol(c, "en").endswith(sign)), _SYMBOLS[sign])
