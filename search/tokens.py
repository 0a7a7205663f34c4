"""Text as search terms. The index and the query are cut in the same way."""

import re
import threading
from functools import cache

import Stemmer

from ..language.lexicon import lexicon_for
from ..language.text import fold

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0dff"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_MARKS}])+)")


class _Stemmers(threading.local):
    """A stemmer must not be shared between threads."""

    def __init__(self) -> None:
        self._by_language: dict[str, Stemmer.Stemmer | None] = {}

    def stem(self, words: list[str], language: str) -> list[str]:
        if language not in self._by_language:
            try:
                self._by_language[language] = Stemmer.Stemmer(language or "en")
            except KeyError:
                self._by_language[language] = None
        stemmer = self._by_language[language]
        return stemmer.stemWords(words) if stemmer else words


_STEMMERS = _Stemmers()


def words(text: str) -> list[str]:
    """Folded words. A script without spaces gives overlapping pairs of characters."""
    found: list[str] = []
    for unspaced, word in _TOKEN.findall(fold(text)):
        found += [word] if word else [unspaced[n : n + 2] for n in range(max(1, len(unspaced) - 1))]
    return found


def terms(text: str, language: str) -> list[str]:
    return _STEMMERS.stem(words(text), language)


def query_terms(query: str, language: str) -> list[str]:
    """The distinct terms that carry the query's meaning."""
    every = words(query)
    telling = [word for word in every if word not in _stopwords(language)]
    return list(dict.fromkeys(_STEMMERS.stem(telling or every, language)))


@cache
def _stopwords(language: str) -> frozenset[str]:
    return frozenset(map(fold, lexicon_for(language).words("stopwords")))
