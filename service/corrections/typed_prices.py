"""A price as an owner types it."""

import re
from decimal import Decimal

from babel.core import UnknownLocaleError
from babel.numbers import get_decimal_symbol

from ...core.document import SiteContext
from ...core.errors import InvalidInput
from ...core.values import Money
from ...extract.offers import words
from ...extract.offers.terms import with_terms
from ...language.money import find_money, read_bare_amount
from ...language.text import DASH

_NUMBER = r"\d(?:[\d.,'’]|[ \xa0](?=\d{3}(?!\d)))*(?<![.,'’])"
_AMOUNTS = re.compile(rf"({_NUMBER})(?:[^\w\s]? ?(?:{DASH}|to) ?[^\w\s]?({_NUMBER}))?")
_NOTES = re.compile(r"\(([^()]*)\)$")
_TAX = re.compile(r"tax (included|excluded),? ?")
_THREE_DIGITS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,])")
_HELP = 'Give a price such as "12.50 EUR", "from €900", "49 per game", "free" or "on request".'


def is_price_note(text: str) -> bool:
    """Whether the text stands in a price's place, as "on request" does."""
    return not re.search(r"\d", text) and words.mentions(text, "on_request")


def typed_price(text: str, usual: Money, site: SiteContext) -> Money:
    """`usual` has the currency and the terms that hold unless the text gives others."""
    if words.is_one_of(text, "free"):
        return _bare(usual, Decimal(0))
    notes = _NOTES.search(text)
    text = text[: notes.start()].strip() if notes else text
    amounts = _AMOUNTS.search(text)
    if not amounts or re.search(rf"{DASH}\W?$", text[: amounts.start()]):
        raise InvalidInput(_HELP)
    require_unambiguous(amounts[0], site, signed=bool(text[: amounts.start()].strip()))
    before, after = text[: amounts.start()], text[amounts.end() :]
    money, before, after = _signed(before, after, usual, site)
    low, high = (read_bare_amount(n or "", money.currency) for n in amounts.groups())
    if low is None or (amounts[2] and not (high and high > low)):
        raise InvalidInput(_HELP)
    plain = Money.model_validate(_bare(money, low).to_json() | {"maxAmount": high or None})
    typed = with_terms(plain, before, after.replace(" per ", ", per "))
    if typed == plain and (unit := re.fullmatch(r"/ ?([^\W\d][\w .-]{0,30})", after)):
        typed = plain.replace(unit=unit[1])  # on a page, a capital after "/" may begin a name
    if not words.is_terms(before) or (typed == plain and not words.is_terms(after)):
        unread = after if words.is_terms(before) else before
        raise InvalidInput(f"{unread[:60]!r} is not understood. Put a condition in brackets.")
    if not (typed.per or typed.unit):
        typed = typed.replace(per=usual.per, unit=usual.unit)
    tax = _TAX.match(notes[1]) if notes else None
    condition = notes[1][tax.end() if tax else 0 :] if notes else ""
    return typed.replace(
        is_from=typed.is_from or (usual.is_from and not high),
        tax=tax[1] if tax else typed.tax or usual.tax,
        condition=condition or typed.condition or usual.condition,
    )


def without_terms(money: Money) -> Money:
    return _bare(money, money.amount)


def require_unambiguous(text: str, site: SiteContext, *, signed: bool = False) -> None:
    """Three digits after the site's own decimal mark may be thousands or thousandths.

    `signed` says that a currency's sign comes first, as in the English €1,150.
    """
    found = _THREE_DIGITS.search(text)
    if found and found[1] == _decimal_mark(site.language) and not (signed and found[1] == ","):
        digits = re.sub(r"\D", "", found[0])
        raise InvalidInput(f"{found[0]} could be read in two ways. Write {digits}, or add cents.")


def _decimal_mark(language: str) -> str:
    try:
        return get_decimal_symbol(language.partition("-")[0] or "en")
    except (UnknownLocaleError, ValueError):
        return "."


def _bare(money: Money, amount: Decimal) -> Money:
    return Money(amount=amount, currency=money.currency, sign=money.sign)


def _signed(before: str, after: str, usual: Money, site: SiteContext) -> tuple[Money, str, str]:
    """The currency that stands beside the amount, and the words on either side of the two."""
    around = f"{before}1{after}"
    for spelling in (around, around.upper()):
        for money, start, end in find_money(spelling, usual.currency or site.place):
            if start <= len(before) < end:
                return money, around[:start].strip(), around[end:].strip()
    if not usual.denomination:
        raise InvalidInput('Give the currency too, as in "12.50 EUR".')
    return usual, before.strip(), after.strip()
