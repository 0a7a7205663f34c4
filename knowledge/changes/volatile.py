"""Text that differs from one visit to the next though nobody edited it: dates and counters."""

import re
from functools import cache

from ...language.lexicon import every_lexicon
from ...language.locale_names import month_names, weekday_names
from ...language.money import may_hold_money
from ...language.text import fold
from ..agreement import is_stamp, words

_MAX_COUNTER_WORDS, _MAX_DATELINE_WORDS = 10, 4
_NUMBER = re.compile(r"\d+(?:[., ]\d{3})*(?!\d)")
_COUNT_BEFORE = re.compile(r"\d[k+)]? ?(?:\w+ ){0,2}$")
_COUNT_AFTER = re.compile(r"(?:\D{0,20}:| is| number)? ?[(#]?\d")
_MIN_COUNT = 100
_MAX_GROWTH = 1.2


def is_volatile(sentence: str) -> bool:
    """Whether it is a timestamp, or a short line such as "12 reviews" or "Updated today"."""
    if is_stamp(sentence) or "©" in sentence:
        return True
    if len(words(sentence)) > _MAX_COUNTER_WORDS or may_hold_money(sentence):
        return False
    lexicon = every_lexicon()
    text = fold(sentence)
    is_count = any(
        _is_counted(found, text) for found in lexicon.pattern("changes.counter").finditer(text)
    )
    is_dateline = lexicon.mentions("policy.dateline", sentence) and not _NUMBER.search(sentence)
    return is_count or (is_dateline and len(words(sentence)) <= _MAX_DATELINE_WORDS)


def _is_counted(word: re.Match[str], text: str) -> bool:
    """Whether a figure goes with the word: "12 people viewed" or "views today: 12"."""
    before, after = text[: word.start()], text[word.end() :]
    return bool(
        _NUMBER.search(word[0]) or _COUNT_BEFORE.search(before) or _COUNT_AFTER.match(after)
    )


def without_dates(text: str, language: str) -> str:
    """Folded, and with no calendar date, nor the weekday and time that stand beside one."""
    return _date_pattern(language.partition("-")[0]).sub(" ", fold(text))


@cache
def _date_pattern(language: str) -> re.Pattern[str]:
    languages = {"en", language or "en"}
    months = {
        form
        for code in languages
        for name in month_names(code)
        for form in (name, name[:3], name[:4])
    }
    days = {name for code in languages for name in weekday_names(code, "wide", "abbreviated")}
    month, weekday = (
        rf"(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})\b\.?"
        for names in ({name for name in months if name.isalpha()} or {"may"}, days)
    )
    day, year = r"[0-3]?\d(?:st|nd|rd|th|er|\.)?", r"(?:19|2[01])\d\d"
    date = "|".join(
        (
            rf"{year}[-/.年] ?\d\d?[-/.月] ?\d\d?日?",
            rf"\d\d?[/.-]\d\d?[/.-]{year}|\d\d?/\d\d?/\d\d",
            rf"{day} (?:of |de )?{month}(?:,? (?:de )?{year})?",
            rf"{month} (?:{day}(?:,? {year})?|{year})",
        )
    )
    time = r"(?:,? (?:\w{1,3} )?\d\d?:\d\d(?: ?[ap]m)?(?! ?[-–]))?"
    return re.compile(rf"(?<![a-z\d])(?:{weekday},? )?(?:{date})(?![\d:]){time}")


def is_running_count(before: str, after: str) -> bool:
    """Whether only a large, uneven number has grown a little, as a counter does in any language."""
    if _NUMBER.sub("0", before) != _NUMBER.sub("0", after) or may_hold_money(after):
        return False
    old, new = ([re.sub(r"\D", "", n)[:15] for n in _NUMBER.findall(t)] for t in (before, after))
    if len(old) != 1:
        return False
    was, now = int(old[0]), int(new[0])
    return _MIN_COUNT <= was < now <= was * _MAX_GROWTH and bool(was % 5 or now % 5)
