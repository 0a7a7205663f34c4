"""The vocabulary of offers.

Every language's words apply at once: shops mix languages and declare the wrong one, and the words
are only ever looked for beside a price.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from ...language.currencies import SIGNS
from ...language.lexicon import Lexicon, every_lexicon, languages, lexicon_of
from ...language.locale_names import month_names, weekday_names
from ...language.text import fold

LABELS = ("price", "regular", "former", "from")
TERMS = (*LABELS, "to", "per", "period", "every", "unit", "tax", "billing", "condition", "badge")
_DATE = re.compile(r"\b\d\d?[./]\d\d?\b\.?(?:[./]\d{2,4})? ?[-–—] ?\d\d?[./]\d\d?\b")
_DAY_AND_MONTH = re.compile(r"\d\.? [^\W\d_]{3}\w*\.? ?[-–—] ?\d\d?\.? [^\W\d_]{3}")
_CLOCK = re.compile(r"\b\d\d?(?::\d\d ?(?:[ap]m|uhr)?|(?:\.\d\d)? ?[ap]m)\b")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_]+")
_CURRENCY = re.compile(r"\b(?:USD|EUR|GBP|CHF|[CA][AU]D)\b")


@cache
def pattern(*topics: str) -> re.Pattern[str]:
    """Finds the phrases of these topics in folded text."""
    phrases = [word for topic in topics for word in every_lexicon().words(f"offer.{topic}")]
    return Lexicon([{"any": phrases}]).pattern("any")


def _patterns(text: str, topics: tuple[str, ...]) -> Iterator[re.Pattern[str]]:
    """Those of the topics that the text may mention. Each is compiled once, and only if needed."""
    lexicon = every_lexicon()
    return (pattern(topic) for topic in topics if lexicon.may_mention(f"offer.{topic}", text))


# A site's pages ask the same questions of the same few labels.
_remembered = lru_cache(maxsize=4096)


@_remembered
def mentions(text: str, *topics: str) -> bool:
    return any(phrases.search(fold(text)) for phrases in _patterns(text, topics))


@_remembered
def starts_with(text: str, *topics: str) -> bool:
    text = text.lstrip(" \t*:,-–—(")
    return any(phrases.match(fold(text)) for phrases in _patterns(text, topics))


@_remembered
def ends_with(text: str, *topics: str) -> bool:
    folded = fold(text).rstrip(" .:*")
    matches = (found for phrases in _patterns(text, topics) for found in phrases.finditer(folded))
    return any(found.end() == len(folded) for found in matches)


@_remembered
def is_one_of(text: str, *topics: str) -> bool:
    return any(phrases.fullmatch(fold(text).strip(" .:*!¡")) for phrases in _patterns(text, topics))


def other_words(text: str, *topics: str) -> list[str]:
    """The words of the text that belong to none of these topics."""
    if text in SIGNS:
        return []
    first, _, rest = text.strip().partition(" ")
    if (
        first[:1].isupper()
        and is_one_of(first, "plan_name")
        and not starts_with(rest, "period", "unit")
    ):
        return [fold(first), *other_words(rest.lower(), *topics)]
    left = folded = fold(_CURRENCY.sub(" ", text))
    for phrases in _patterns(folded, topics):
        for found in phrases.finditer(folded):
            left = left[: found.start()] + " " * len(found[0]) + left[found.end() :]
    return _WORD.findall(left)


@_remembered
def is_terms(text: str) -> bool:
    """True for "per user / month" and "From": words about a price, which name nothing."""
    return len(text) < 80 and not other_words(text, *TERMS)


@_remembered
def is_season(text: str) -> bool:
    """True for "High season (July)", "May to August" and "1.6.–31.8.": a time of the year."""
    if not 0 < len(text) < 80:
        return False
    unbracketed = re.sub(r"\(.*?\)", "", text)
    rest = other_words(unbracketed, "season", "to", "from", "link", "article")
    is_dated = bool(rest) or bool(_DATE.search(text))
    if rest and _DAY_AND_MONTH.search(text):  # "3 Jan – 27 Mar"
        return all(any(month.startswith(word) for month in _months()) for word in rest)
    return (is_dated or mentions(text, "season")) and _months().issuperset(rest)


@_remembered
def is_schedule(text: str) -> bool:
    """True for "Mon–Fri, 7:30am to 6pm" and "Monday to Thursday": when a price holds."""
    if not 0 < len(text) < 80:
        return False
    rest = other_words(_CLOCK.sub(" ", fold(text)), "to", "from", "link")
    days = [word for word in rest if word in _weekdays()]
    months = [word for word in rest if word in _months()] if re.search(r"\d", text) else []
    is_timed = len(days) > 1 or is_weekday(text) or _CLOCK.search(fold(text)) or (days and months)
    return bool(is_timed) and all(word in days + months or len(word) < 4 for word in rest)


def is_weekday(text: str) -> bool:
    return len(text) > 4 and fold(text).strip(" .:") in _weekdays()


@cache
def _weekdays() -> frozenset[str]:
    known = (code for code in languages() if lexicon_of(code).words("offer.season"))
    return frozenset().union(*(weekday_names(code, "wide", "abbreviated") for code in known))


@cache
def _months() -> frozenset[str]:
    known = (code for code in languages() if lexicon_of(code).words("offer.season"))
    return frozenset().union(*map(month_names, known))


def without(text: str, topic: str) -> str:
    """The text with the first of the topic's phrases taken out."""
    found = pattern(topic).search(fold(text))
    return text[: found.start()] + text[found.end() :] if found else text


def from_first(text: str, *topics: str) -> str:
    """The text from the first of these topics' phrases on."""
    found = pattern(*topics).search(fold(text))
    return text[found.start() :] if found else ""


def has_letters(text: str) -> bool:
    return bool(_LETTER.search(text))


def label(table: str, text: str, *, whole: bool = False) -> str:
    return every_lexicon().label(f"offer.{table}", text, whole=whole) or ""


def period_in(text: str) -> str:
    """The same period for "per month" and "monthly"."""
    return label("period", text) or label("every", text)


@_remembered
def stock_word(text: str) -> str:
    """The schema.org word for a line that states availability and nothing else."""
    if len(text) > 70 or not mentions(text, "stock"):
        return ""
    extra = other_words(text, "stock", "stock_label", "stock_filler")
    return "" if extra else label("stock", text)


def likeness(one: str, other: str) -> float:
    """The share of words that two names have in common."""
    ours, theirs = _words_of(one), _words_of(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours and theirs else 0


@_remembered
def _words_of(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", fold(name)))
