"""Whether a piece of text holds the kind of thing that a question wants."""

import re
from functools import cache

from babel import Locale, UnknownLocaleError

from ..language.lexicon import Lexicon, lexicon_for
from ..language.money import find_money
from .tokens import plain, words
from .wants import Want

WEEK = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")

_IN_A_WAY = 0.85
_CLOCK = r"(?<![\d.,])\b\d{1,2}(?:[:h]\d\d|(?:\.\d\d)? ?(?:[ap]\.?m\b|uhr|uur|h\b))|\b24 ?/ ?7\b"
_DATE = re.compile(r"\d[./-]\d{1,2}[./-]\d")
_PATTERNS = {
    Want.PHONE: re.compile(r"(?<![\d.,])\d(?:[ ()./-]{0,3}\d){7,14}(?![\d,])"),
    Want.EMAIL: re.compile(r"\w@[\w-]+\.\w"),
    Want.ADDRESS: re.compile(r"\d"),
    Want.HOURS: re.compile(_CLOCK),
    Want.SKU: re.compile(r"\d{3}|[a-z]-?\d"),
    Want.DATE: re.compile(rf"\b\d{{3,4}}s?\b|\d[./]\d|{_CLOCK}"),
    Want.AMOUNT: re.compile(r"\d"),
}


def states(want: Want, text: str, language: str) -> float:
    """1 if it does and 0 if not. "Free" is a price only in a way: it is also the name of plans."""
    folded, lexicon = plain(text), lexicon_for(language)
    if want is Want.PHONE and lexicon.pattern("hints.fax").match(folded):
        return 0
    if want in _PATTERNS and _PATTERNS[want].search(folded):
        return 1
    match want:
        case Want.PRICE:
            costless = lexicon.mentions("costless", re.sub(r"\w-\w+", "", folded))  # not "BPA-free"
            share = "%" in text and lexicon.mentions("wants.price", folded)
            return any(find_money(text)) or _IN_A_WAY * (costless or share)
        case Want.DURATION:
            counted = _counted_periods(lexicon).search(folded)
            return bool(counted) or lexicon.mentions("moments", folded)
        case Want.DAY:
            named = not calendar_words(language).isdisjoint(words(text))
            return named or lexicon.mentions("moments", folded) or bool(_DATE.search(folded))
        case Want.DATE:
            timed = lexicon.mentions("periods", folded) or lexicon.mentions("sequence", folded)
            return timed or states(Want.DAY, text, language)
        case Want.AMOUNT:
            return lexicon.mentions("counts", folded)
        case Want.HOURS:
            return lexicon.mentions("synonyms.closed", folded)
        case Want.STOCK:
            return lexicon.mentions("wants.stock", folded)
        case _:
            return False


@cache
def _counted_periods(lexicon: Lexicon) -> re.Pattern[str]:
    """Such as "14 working days", "one (1) day" and "a 20-minute visit"."""
    count, period = (lexicon.pattern(topic).pattern for topic in ("counts", "periods"))
    return re.compile(rf"(?:\d|{count})\W{{0,3}}(?:\w+\W)?{period}")


def locale_of(language: str) -> Locale:
    try:
        return Locale.parse(language.partition("-")[0])
    except (ValueError, UnknownLocaleError):
        return Locale("en")


def day_name(day: str, language: str) -> str:
    return locale_of(language).days["stand-alone"]["wide"][WEEK.index(day)]


def days_in(text: str, language: str) -> list[str]:
    """The weekdays that the text names, also as plurals and in compounds."""
    pattern, days = _day_names(language)
    named = {
        days[match.lastindex - 1] for match in pattern.finditer(plain(text)) if match.lastindex
    }
    return [day for day in WEEK if day in named]


@cache
def _day_names(language: str) -> tuple[re.Pattern[str], list[str]]:
    """The longest come first: in Persian, most days end in the name of Saturday."""
    names = {
        plain(day_name(day, code)).partition("-")[0]: day
        for code in ("en", language)
        for day in WEEK
    }
    longest = sorted(names, key=len, reverse=True)
    spaced = ("[ \u200c]?".join(re.findall(r"\w", name)) for name in longest)
    groups = "|".join(f"({name})" for name in spaced)
    return re.compile(rf"\b(?:{groups})"), [names[name] for name in longest]


@cache
def calendar_words(language: str) -> frozenset[str]:
    locale = locale_of(language)
    names = [*locale.months["format"]["wide"].values(), *locale.days["format"]["wide"].values()]
    return frozenset(word + plural for word in words(" ".join(names)) for plural in ("", "s"))
