"""The vocabulary of offers.

Every language's words apply at once: shops mix languages and declare the wrong one, and the words
are only ever looked for beside a price.
"""

import re
from functools import cache, lru_cache

from ...language.currencies import SIGNS
from ...language.lexicon import Lexicon, every_lexicon, languages, lexicon_of
from ...language.locale_names import month_names
from ...language.text import fold

LABELS = ("price", "regular", "former", "from")
TERMS = (*LABELS, "to", "per", "period", "every", "unit", "tax", "billing", "condition", "badge")
_DATE = re.compile(r"\b\d\d?[./]\d\d?\b\.?(?:[./]\d{2,4})? ?[-–—] ?\d\d?[./]\d\d?\b")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_]+")
_CURRENCY = re.compile(r"\b(?:USD|EUR|GBP|CHF|[CA][AU]D)\b")


@cache
def pattern(*topics: str) -> re.Pattern[str]:
    """Finds the phrases of these topics in folded text."""
    phrases = [word for topic in topics for word in every_lexicon().words(f"offer.{topic}")]
    return Lexicon([{"any": phrases}]).pattern("any")


def _may_mention(text: str, topics: tuple[str, ...]) -> bool:
    return any(every_lexicon().may_mention(f"offer.{topic}", text) for topic in topics)


# A site's pages ask the same questions of the same few labels.
_remembered = lru_cache(maxsize=4096)


@_remembered
def mentions(text: str, *topics: str) -> bool:
    return _may_mention(text, topics) and bool(pattern(*topics).search(fold(text)))


@_remembered
def starts_with(text: str, *topics: str) -> bool:
    text = text.lstrip(" \t*:,-–—(")
    return _may_mention(text, topics) and bool(pattern(*topics).match(fold(text)))


@_remembered
def ends_with(text: str, *topics: str) -> bool:
    folded = fold(text).rstrip(" .:*")
    return any(found.end() == len(folded) for found in pattern(*topics).finditer(folded))


@_remembered
def is_one_of(text: str, *topics: str) -> bool:
    return _may_mention(text, topics) and bool(
        pattern(*topics).fullmatch(fold(text).strip(" .:*!¡"))
    )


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
    return _WORD.findall(pattern(*topics).sub(" ", fold(_CURRENCY.sub(" ", text))))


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
    return _months().issuperset(rest) and (is_dated or mentions(text, "season"))


@cache
def _months() -> frozenset[str]:
    known = (code for code in languages() if lexicon_of(code).words("offer.season"))
    return frozenset().union(*map(month_names, known))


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
