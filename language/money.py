"""Reading amounts of money in text, in any locale's separators and digits."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from babel.numbers import get_currency_precision
from price_parser import Price

from ..core.values import Money
from .currencies import SIGNS, currency_for, is_guess
from .lexicon import every_lexicon
from .text import fold

_LETTER = "A-Za-zÀ-ɏЀ-ӿ"
_GAP = r"[ \xa0\u202f\u2009\u200e\u200f]{0,3}"
_CENTS = r"(?:[.,٫]\d{1,2}(?!\d)|[.,][-–—]{1,2}(?!\d)|['’´]\d\d(?!\d))"
_SPACED = r"[1-9]\d{0,2}(?:[ \xa0\u202f\u2009]\d{3}){1,3}(?!\d| ?(?:g|ml|mm|cm)\b)"
_NUMBER = (
    rf"(?:\d{{1,2}}(?:,\d\d){{1,3}},\d{{3}}(?!\d){_CENTS}?"  # lakhs
    rf"|(?!0)\d{{1,3}}(?:[.,'’٬٫،，]\d{{3}}){{1,4}}(?!\d){_CENTS}?"
    rf"|\d{{1,12}}(?:[.,٫]\d{{1,6}}|{_CENTS})?)(?!\d)"
)
_ANY_NUMBER = rf"(?:{_SPACED}{_CENTS}?|{_NUMBER})"
_AMOUNT = re.compile(rf"(?<![\d.,]){_ANY_NUMBER}|(?<=\D[.,]){_ANY_NUMBER}")
_UNSPACED_AMOUNT = re.compile(_NUMBER)
_SIGN = "|".join(map(re.escape, SIGNS)) + "|[A-Z]{3}"
_SIGN_BEFORE = re.compile(rf"(?:(?<![{_LETTER}])({_SIGN})|([$€£¥₹])){_GAP}\Z")
_SIGN_AFTER = re.compile(rf"{_GAP}(?:({_SIGN})(?![{_LETTER}])|([$€£¥₹]))")
_SIGN_BACKWARDS = "|".join(re.escape(sign[::-1]) for sign in SIGNS) + "|[A-Z]{3}"
_LAST_DIGIT = r"\d(?:[.,][-–—]{1,2})?[\s\u200e\u200f]{0,3}(?![\d\s,)|]|\.\d)"
_DIGIT_THEN_SIGN, _DIGIT_THEN_SIGN_BACKWARDS = (
    re.compile(rf"{_LAST_DIGIT}((?:{signs})(?![{_LETTER}])|[$€£¥₹])")
    for signs in (_SIGN, _SIGN_BACKWARDS)
)
_CODE_AFTER = re.compile(rf"{_GAP}([A-Z]{{3}})\b(?! ?[$€£]?\d)")
_CODE_BEFORE = re.compile(r"\b([A-Z]{3}) \Z")
_OPENS_AMOUNT = re.compile(rf"\d|{_GAP}\d[\d.,]*[.,]\d\d(?!\d|{_GAP}(?:{_SIGN}))")
_CENTS_AFTER_SIGN = re.compile(r"(?<=\d€)\d\d(?![\d.,]|\s?€)|(?<=\d €) \d\d$")
_MAGNITUDE = re.compile(
    r"(?:[kKMBT]|m|bn)\b|\s?(?i:[mb]illi[oóa]\w*|millon\w*|mil(?:ion|hõ|hã|joen)\w*|trillion"
    r"|(?:(?-i:k)|mil|mio|mrd|bn|lakhs?|crores?|rb|ribu|jt|juta|triệu|nghìn|тыс|млн)\b"
    r"|[%千万億亿만]|هزار|میلیون)"
)
_MYRIADS = re.compile(r"[万만] ?(\d,?\d{0,3})?([円원])")
# What is left of a number that was not read whole: "3万5000", "12, 50", "12,34,5".
_TAIL_OF_NUMBER = re.compile(r"(?<=[千万億亿만])\d|(?<=\d[.,] )\d\d(?![.,]?\d)")
_REST_OF_NUMBER = re.compile(r"(?<=\d)[.,]\d")
_SEPARATORS = str.maketrans({"'": "", "’": "", "٬": ",", "،": ",", "，": ",", "٫": "."})
_APOSTROPHE_POINT = re.compile(r"['’´](?=\d\d$)")  # the Spanish 12'50
_NOUNS = ("euro", "euros", "dollar", "dollars", "pesos", "lei", "franken", "francs")
_LONGEST_SIGN = 12


class FoundMoney(NamedTuple):
    money: Money
    start: int
    end: int


def find_money(text: str, place: str = "") -> Iterator[FoundMoney]:
    """Every number with a currency beside it. A bare number may be a model number.

    `place` is the site's country, or the code of the currency that it is known to use. Where
    that does not tell what a sign such as "$" means, the money has the sign and no code.
    """
    if not may_hold_money(text, place):
        return
    position = taken = 0
    while number := _AMOUNT.search(text, position):
        found = (
            _in_myriads(text, number, place)
            or _signed_before(text, number, taken, place)
            or _signed_after(text, number, place)
        )
        position = found.end if found else number.end()
        if found:
            taken = found.end
            is_part = _TAIL_OF_NUMBER.match(text, found.start) or _REST_OF_NUMBER.match(text, taken)
            if not is_part and not _MAGNITUDE.match(text, taken):  # "$2 million" is news
                yield found


def may_hold_money(text: str, place: str = "") -> bool:
    """Whether a currency's sign stands by a digit, even across lines. It is quick on any text."""
    after = _DIGIT_THEN_SIGN.findall(text)
    # A search that starts at digits is many times faster, so signs before them are read backwards.
    before = [sign[::-1] for sign in _DIGIT_THEN_SIGN_BACKWARDS.findall(text[::-1])]
    return any(currency_for(sign, place) for sign in after + before) or bool(_MYRIADS.search(text))


def _in_myriads(text: str, number: re.Match[str], place: str) -> FoundMoney | None:
    """Japanese and Korean count in ten thousands: "15万円", "1万5,000円"."""
    rest, whole = _MYRIADS.match(text, number.end()), read_amount(number[0])
    if not rest or whole is None:
        return None
    amount = whole * 10_000 + (read_amount(rest[1] or "0") or 0)
    return _found(amount, rest[2], place, number.start(), rest.end())


def _signed_before(text: str, number: re.Match[str], taken: int, place: str) -> FoundMoney | None:
    sign = _SIGN_BEFORE.search(text, max(taken, number.start() - _LONGEST_SIGN), number.start())
    currency = currency_for(sign[1] or sign[2], place) if sign else ""
    if not sign or not currency:
        return None
    if sign[0].strip().lower() in _NOUNS and number[0].isdecimal():
        return None  # "Euro 4" is an emission standard
    is_english = sign[0].strip() in ("$", "£") and currency in ("USD", "GBP")
    if is_english and re.search(" [1-9]", number[0]) and _is_counted(text[number.end() :]):
        number = _UNSPACED_AMOUNT.match(text, number.start()) or number  # "$10 100 users"
    start, end, written = sign.start(), number.end(), sign[1] or sign[2]
    if (code := _CODE_AFTER.match(text, end)) and currency_for(code[1], place):
        written, end = code[1], code.end()
    elif (code := _CODE_BEFORE.search(text, max(taken, start - 4), start)) and currency_for(
        code[1]
    ):
        written, start = code[1], code.start()
    if is_english and place in ("US", "GB") and re.fullmatch(r"[0-9]\.[0-9]{3}", number[0]):
        return _found(Decimal(number[0]), written, place, start, end)  # fuel, at $3.499
    return _found(read_amount(number[0], currency), written, place, start, end)


def _is_counted(after: str) -> bool:
    """Whether the words after a number are what it counts, rather than a price's "per week"."""
    word = fold(after[:20]).strip()
    return word[:1].isalpha() and not every_lexicon().pattern("offer.per").match(word)


def _signed_after(text: str, number: re.Match[str], place: str) -> FoundMoney | None:
    sign = _SIGN_AFTER.match(text, number.end())
    currency = currency_for(sign[1] or sign[2], place) if sign else ""
    if not sign or not currency or text[: number.start()][-1:].isupper():
        return None
    amount, end, written = read_amount(number[0], currency), sign.end(), sign[1] or sign[2]
    if number[0].isdecimal() and amount and (cents := _CENTS_AFTER_SIGN.match(text, end)):
        return _found(amount + Decimal(cents[0]) / 100, written, place, number.start(), cents.end())
    if sign[0][0].isspace() and _OPENS_AMOUNT.match(text, end):
        return None  # in "Menu 2 €15" the sign belongs to what follows
    if (code := _CODE_AFTER.match(text, end)) and currency_for(code[1]):
        written, end = code[1], code.end()
    return _found(amount, written, place, number.start(), end)


def _found(
    amount: Decimal | None, sign: str, place: str, start: int, end: int
) -> FoundMoney | None:
    if amount is None:
        return None
    if is_guess(sign, place):
        return FoundMoney(Money(amount=amount, sign=sign), start, end)
    return FoundMoney(Money(amount=amount, currency=currency_for(sign, place)), start, end)


def read_amount(written: str, currency: str = "") -> Decimal | None:
    """A number with any locale's separators: 1,200 and 1.200,00 are both twelve hundred."""
    written = _APOSTROPHE_POINT.sub(",", written)
    plain = re.sub(r"[.,][-–—]+$|\s", "", fold(written.translate(_SEPARATORS)))
    if sum(map(str.isdecimal, plain)) > 17:
        return None
    return Price.fromstring(plain, decimal_separator=_point_of_thousandths(plain, currency)).amount


def _point_of_thousandths(plain: str, currency: str) -> str | None:
    """The decimal point, where the three digits after it might be taken for thousands."""
    found = re.fullmatch(r"([\d.,]+)([.,])\d{3,}", plain)
    if not found or found[2] in found[1]:
        return None
    whole, point = found.groups()
    is_point = not whole.isdecimal() or int(whole) == 0 or get_currency_precision(currency) == 3
    return point if is_point else None


def read_bare_amount(text: str, currency: str = "") -> Decimal | None:
    """The amount, if the text is a number and nothing else."""
    return read_amount(text, currency) if _AMOUNT.fullmatch(text) else None
