"""A policy's wording, compared sentence by sentence."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from ...core.page import PageType, Reading
from ...language.lexicon import every_lexicon
from ...language.money import find_money
from ...language.text import fold, match_key, sentences
from ..agreement import is_stamp, similarity, words
from .difference import best_pairs

_MIN_CLAUSE_LETTERS = 20
_MIN_UNSPACED_LETTERS = 10
_MAX_WORDS_BESIDE_FIGURES = 4
_MAX_WORDS_OF_A_NAMED_DATELINE = 30
_CLAUSE_NUMBER = re.compile(r"^(?:§ ?)?\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z])[.)]?\s+(?=[A-ZÀ-ÞА-Я])")
_DECIMAL_MARK = re.compile(r"(?<=\d)[.,](?=\d\d?(?!\d))")
_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")

Edit = tuple[str, str]
"""A sentence before and after. One side is empty where a sentence came or went."""


@dataclass(frozen=True)
class Rewording:
    edits: tuple[Edit, ...]

    def took(self, quote: str) -> bool:
        return any(overlap(before, quote) for before, _ in self.edits)


def overlap(one: str, other: str) -> bool:
    first, second = match_key(one), match_key(other)
    return bool(first and second) and (first in second or second in first)


def same_clause(one: str, other: str) -> bool:
    return _clause_key(one) == _clause_key(other) or (_is_dateline(one) and _is_dateline(other))


def currencies_in(text: str) -> set[str]:
    return {found.money.currency or found.money.sign for found in find_money(text)}


def flips_currency(before: str, after: str) -> bool:
    """Whether only the amounts differ, and are now in another currency.

    A site may choose its currency by the visitor's address, so that says nothing of its prices.
    """
    old, new = currencies_in(before), currencies_in(after)
    return bool(old and new) and old.isdisjoint(new) and _unpriced(before) == _unpriced(after)


def _unpriced(text: str) -> str:
    for found in reversed(list(find_money(text))):
        text = text[: found.start] + text[found.end :]
    return match_key(text)


def compare_wording(
    reread: Mapping[str, tuple[Reading, Reading]],
    doubted: Mapping[str, tuple[str, ...]],
    unchecked: Collection[str],
) -> tuple[dict[str, Rewording], dict[str, tuple[str, ...]]]:
    """Each policy page's edits, and the sentences whose absence a second run must confirm."""
    policies = [
        url for url, (old, new) in reread.items() if old.type == new.type == PageType.POLICY
    ]
    banners = _banners(reread) if policies else set()
    rewordings: dict[str, Rewording] = {}
    still_doubted = {url: lost for url, lost in doubted.items() if url in unchecked}
    for url in sorted({*policies, *doubted} - still_doubted.keys()):
        missed_before, lost, gained = list(doubted.get(url, ())), [], []
        if url in reread:
            old, new = reread[url]
            lost = [s for s in _clauses_not_in(new, old) if _shape(s) not in banners]
            gained = [s for s in _clauses_not_in(old, new) if _shape(s) not in banners]
            lost, gained = lost + _extended(gained, old, new), gained + _extended(lost, new, old)
            gained = [s for s in gained if not any(overlap(s, back) for back in missed_before)]
            text = _text_of(new)
            missed_before = [s for s in missed_before if _clause_key(s) not in text]
        if lost and not gained and not missed_before:
            still_doubted[url] = tuple(lost)
        elif edits := paired(missed_before + lost, gained):
            rewordings[url] = Rewording(edits)
    return rewordings, still_doubted


def paired(lost: list[str], gained: list[str]) -> tuple[Edit, ...]:
    """Each lost sentence with the gained one that is most like it."""
    pairs, lost, gained = best_pairs(lost, gained, lambda a, b: similarity(a, b) - 0.3)
    return (*pairs, *((s, "") for s in lost), *(("", s) for s in gained))


def _banners(reread: Mapping[str, tuple[Reading, Reading]]) -> set[str]:
    """The shapes of sentences that also came to or left two other pages: the site's frame."""
    seen: Counter[str] = Counter()
    for old, new in reread.values():
        if new.type is not PageType.POLICY:
            seen.update({_shape(s) for s in _clauses_not_in(new, old) + _clauses_not_in(old, new)})
    return {shape for shape, pages in seen.items() if pages >= 2}


def _shape(sentence: str) -> str:
    return re.sub(r"\d+", "0", match_key(sentence))


def _clauses_not_in(other: Reading, reading: Reading) -> list[str]:
    text = _text_of(other)
    differing = (s for s in _sentences(reading) if _clause_key(s) not in text)
    return [sentence for sentence in differing if _is_clause(sentence)]


def _extended(wholes: list[str], reading: Reading, other: Reading) -> list[str]:
    """The sentences of `reading` that `other` has only as a part of these longer ones."""
    if not wholes:
        return []
    longer, kept = list(map(plain_letters, wholes)), set(map(_clause_key, _sentences(other)))
    return [
        sentence
        for sentence in _sentences(reading)
        if (key := _clause_key(sentence)) not in kept
        and any(key in whole for whole in longer)
        and _is_clause(sentence)
    ]


def _text_of(reading: Reading) -> str:
    sections = (*reading.sections, *reading.recurring)
    headings = (heading for section in sections for heading in section.trail)
    return plain_letters(" ".join([*(section.text for section in sections), *headings]))


def _clause_key(sentence: str) -> str:
    """Without its number, case and punctuation."""
    return plain_letters(_CLAUSE_NUMBER.sub("", sentence))


def plain_letters(text: str) -> str:
    """As `match_key`, but 2.5 is not 25, and "two to three" is 2-3."""
    return match_key(_DECIMAL_MARK.sub("d", _range_word().sub("-", with_digits(text))))


@cache
def _range_word() -> re.Pattern[str]:
    return re.compile(rf"(?<=\d) {every_lexicon().expression('duration.range')} (?=\d)")


def with_digits(text: str) -> str:
    """Folded, and with each numeral such as "two" in digits."""
    return every_lexicon().pattern("numeral").sub(lambda word: _in_digits(word[0]), fold(text))


@lru_cache(maxsize=1024)
def _in_digits(numeral: str) -> str:
    return every_lexicon().label("numeral", numeral, whole=True) or numeral


def _sentences(reading: Reading) -> list[str]:
    return list(dict.fromkeys(s for section in reading.sections for s in sentences(section.text)))


def _is_clause(sentence: str) -> bool:
    """Whether it is a sentence of the terms, and not a label, a timestamp or a dateline."""
    if is_stamp(sentence) or _is_dateline(sentence):
        return False
    letters = match_key(sentence)
    if " " not in sentence and not letters.isascii():
        return len(letters) >= _MIN_UNSPACED_LETTERS
    return len(words(sentence)) >= 4 and len(letters) >= _MIN_CLAUSE_LETTERS


def _is_dateline(sentence: str) -> bool:
    """Whether it is a copyright line, or says when the page was last updated."""
    if not _YEAR.search(sentence):
        return False
    if "©" in sentence or every_lexicon().mentions("policy.dateline", sentence):
        return len(words(sentence)) <= _MAX_WORDS_OF_A_NAMED_DATELINE
    return sum(word.isalpha() for word in words(sentence)) <= _MAX_WORDS_BESIDE_FIGURES
