"""Whether a piece of text holds the kind of thing that a question wants."""

import re
from functools import cache

from babel import Locale, UnknownLocaleError

from ..language.durations import find_durations
from ..language.lexicon import lexicon_for
from ..language.money import find_money
from .question import Want
from .tokens import plain, words

WEEK = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")

_CLOCK = r"\b\d{1,2}(?:[:h]\d\d|(?:\.\d\d)? ?(?:[ap]\.?m\b|uhr|uur|h\b))|\b24 ?/ ?7\b"
_PATTERNS = {
    Want.PHONE: re.compile(r"(?<![\d.,])\d(?:[ ()./-]{0,3}\d){7,14}(?![\d,])"),
    Want.EMAIL: re.compile(r"\w@[\w-]+\.\w"),
    Want.ADDRESS: re.compile(r"\d"),
    Want.HOURS: re.compile(_CLOCK),
    Want.SKU: re.compile(r"\d{3}|[a-z]-?\d"),
    Want.DATE: re.compile(rf"\b\d{{3,4}}s?\b|\d[./]\d|{_CLOCK}"),
    Want.AMOUNT: re.compile(r"\d"),
}


def states(want: Want, text: str, language: str) -> bool:
    folded, lexicon = plain(text), lexicon_for(language)
    if want in _PATTERNS and _PATTERNS[want].search(folded):
        return True
    match want:
        case Want.PRICE:
            return any(find_money(text)) or "%" in text or lexicon.mentions("costless", folded)
        case Want.DURATION:
            counted = states(Want.AMOUNT, text, language) and lexicon.mentions("periods", folded)
            timed = any(find_durations(text, lexicon)) or lexicon.mentions("moments", folded)
            return counted or timed
        case Want.DATE:
            named = not calendar_words(language).isdisjoint(words(text))
            return (
                named or lexicon.mentions("periods", folded) or lexicon.mentions("sequence", folded)
            )
        case Want.AMOUNT:
            return lexicon.mentions("counts", folded)
        case Want.HOURS:
            return bool(days_in(text, language)) and lexicon.mentions("synonyms.closed", folded)
        case Want.STOCK:
            return lexicon.mentions("wants.stock", folded)
        case _:
            return False


def locale_of(language: str) -> Locale:
    try:
        return Locale.parse(language.partition("-")[0])
    except (ValueError, UnknownLocaleError):
        return Locale("en")


def day_name(day: str, language: str) -> str:
    return locale_of(language).days["stand-alone"]["wide"][WEEK.index(day)]


def days_in(text: str, language: str) -> list[str]:
    """The weekdays that the text names, also as plurals and in compounds."""
    folded = plain(text).replace("\u200c", "")
    return [day for day, pattern in _day_patterns(language) if pattern.search(folded)]


@cache
def _day_patterns(language: str) -> list[tuple[str, re.Pattern[str]]]:
    def stem(day: str, code: str) -> str:
        name = plain(day_name(day, code)).replace("\u200c", "").partition("-")[0]
        return re.escape(name)

    return [(day, re.compile(rf"\b(?:{stem(day, language)}|{stem(day, 'en')})")) for day in WEEK]


@cache
def calendar_words(language: str) -> frozenset[str]:
    locale = locale_of(language)
    names = [*locale.months["format"]["wide"].values(), *locale.days["format"]["wide"].values()]
    return frozenset(word + plural for word in words(" ".join(names)) for plural in ("", "s"))
