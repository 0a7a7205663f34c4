"""Text as search terms. The index and the query are cut in the same way.

A library stores what `words` and `terms` give, so a change in how they cut needs a migration there.
"""

import re
import threading
import unicodedata
from functools import cache, lru_cache

import Stemmer

from ...language.lexicon import lexicon_of
from ...language.text import fold

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0dff"
_TOKEN = re.compile(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]|[{_MARKS}])+)")
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_PIECE = re.compile(r"\d+|[^\d ]+")
_ASCII_FOLDS = bytes(
    ord(chr(code).lower() if chr(code).isalnum() else " ") if code < 128 else code
    for code in range(256)
)
"""Of UTF-8 bytes: ASCII letters to lower case, and ASCII signs to spaces."""
_MAX_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 40

# Letters that keyboards and writers use for one another, and marks that they may leave out.
_OPTIONAL = [0xAD, 0x640, 0x670, *range(0x64B, 0x660), *range(0x591, 0x5C8)]
_SPELLING = str.maketrans("يىكةۀأإآёς™®", "ییکههاااеσ  ") | dict.fromkeys(_OPTIONAL) | {0xDF: "ss"}
_AS_STEMMED = {"ar": str.maketrans("یک", "يك")}


class _Stemmers(threading.local):
    """A stemmer must not be shared between threads."""

    def __init__(self) -> None:
        self._by_language: dict[str, Stemmer.Stemmer | None] = {}

    def stem(self, words: list[str], language: str) -> list[str]:
        language = language.lower().partition("-")[0]
        if language not in self._by_language:
            try:
                self._by_language[language] = Stemmer.Stemmer(language or "en", 0)
            except (KeyError, UnicodeError):
                self._by_language[language] = None
        if letters := _AS_STEMMED.get(language):
            words = [word.translate(letters) for word in words]
        stemmer = self._by_language[language]
        stems = stemmer.stemWords(words) if stemmer else words
        return [stem or word for stem, word in zip(stems, words, strict=True)]


_STEMMERS = _Stemmers()


def respelt(text: str) -> str:
    """One spelling for full-width, decomposed and interchangeable letters. Case is kept."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_SPELLING))


def plain(text: str) -> str:
    return fold(respelt(text))


def words(text: str) -> list[str]:
    """Folded words. A script without spaces gives overlapping runs of characters."""
    if text.isascii():
        return _runs(text)
    return [word for run in _runs(text) for word in ((run,) if run.isascii() else _words_in(run))]


def _runs(text: str) -> list[str]:
    """Most text is ASCII, which this folds and cuts many times faster than a pattern does."""
    return text.encode(errors="replace").translate(_ASCII_FOLDS).decode().split()


def _words_in(run: str) -> list[str]:
    found: list[str] = []
    for unspaced, word in _TOKEN.findall(plain(run)):
        found += [word] if word else _grams(unspaced)
    return found


def is_unspaced(text: str) -> bool:
    """Whether it has letters of a script that is written without spaces."""
    return bool(_UNSPACED_LETTER.search(text))


def _grams(run: str) -> list[str]:
    # A letter of Thai or Khmer says less than a character of Chinese, Japanese or Korean.
    size = 3 if run[0] < "\u3040" else 2
    return [run[start : start + size] for start in range(max(1, len(run) - size + 1))]


def terms(text: str, language: str) -> list[str]:
    return _STEMMERS.stem(words(text), language)


def query_terms(query: str, language: str) -> list[str]:
    """The distinct terms that carry the query's meaning."""
    every, dull = words(query), stopwords(language) | stopwords("en")
    return list(
        dict.fromkeys(_STEMMERS.stem([w for w in every if w not in dull] or every, language))
    )


@cache
def stopwords(language: str) -> frozenset[str]:
    return frozenset(words(" ".join(lexicon_of(language).words("stopwords"))))


def phrase(text: str, language: str) -> str:
    """The terms in order, with digits apart from letters: BP-200, bp200 and BP 200 are equal."""
    found = (
        (_remembered_terms_of if len(run) <= _LONGEST_REMEMBERED else _terms_of)(run, language)
        for run in _runs(text)
    )
    return " ".join(filter(None, found))


def padded(text: str, language: str) -> str:
    """A `phrase` with a space at each end, so that whole terms can be looked for in it."""
    return f" {phrase(text, language)} "


def _terms_of(run: str, language: str) -> str:
    pieces = _PIECE.findall(" ".join(_words_in(run)))
    return " ".join(_STEMMERS.stem(pieces, language))


_remembered_terms_of = lru_cache(maxsize=_MAX_REMEMBERED)(_terms_of)
"""A site repeats its words."""
