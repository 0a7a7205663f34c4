"""Days, months and times of day in a question or a sentence."""

import re
from functools import cache

from ...language.locale_names import WEEK, locale_of, month_names, weekday_names
from ..index.terms import plain, words

_TIME = re.compile(r"\b(\d{1,2})(?:[:.h]([0-5]\d))? ?([ap](?=\.?m\b)|(?:uhr|uur|h)\b)?")


def times_in(text: str) -> list[str]:
    """As "18:00". A time that may be morning or evening, such as "at 7" or "7:30", is left out."""
    times = []
    for hour, minutes, suffix in _TIME.findall(plain(text)):
        is_clear = suffix or (minutes and (int(hour) >= 10 or hour.startswith("0")))
        if is_clear and int(hour) < 24:
            on_24 = int(hour) % 12 + 12 * (suffix == "p") if suffix in ("a", "p") else int(hour)
            times.append(f"{on_24:02}:{minutes or '00'}")
    return times


def day_name(day: str, language: str) -> str:
    return locale_of(language).days["stand-alone"]["wide"][WEEK.index(day)]


def days_in(text: str, language: str, *, whole: bool = False) -> list[str]:
    """The weekdays that the text names, also as plurals and, unless `whole`, in longer words."""
    pattern, days = _day_pattern(language, whole)
    named = {days[m.lastindex - 1] for m in pattern.finditer(plain(text)) if m.lastindex}
    return [day for day in WEEK if day in named]


def names_day_or_month(text: str, language: str) -> bool:
    return not _calendar_words(language).isdisjoint(words(text))


@cache
def _day_pattern(language: str, whole: bool) -> tuple[re.Pattern[str], list[str]]:
    """A group for each name, and its day."""
    names = weekday_names("en", "wide") | weekday_names(language, "wide")
    days = {plain(name).partition("-")[0]: day for name, day in names.items()}
    # The longest come first: in Persian, most days end in the name of Saturday.
    longest = sorted(days, key=len, reverse=True)
    spaced = ("[ \u200c]?".join(re.findall(r"\w", name)) for name in longest)
    groups = "|".join(f"({name})" for name in spaced)
    end = r"s?\b" if whole else ""
    return re.compile(rf"\b(?:{groups}){end}"), [days[name] for name in longest]


@cache
def _calendar_words(language: str) -> frozenset[str]:
    names = " ".join([*month_names(language), *weekday_names(language, "wide")])
    return frozenset(word + plural for word in words(names) for plural in ("", "s"))
