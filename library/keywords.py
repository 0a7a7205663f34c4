"""What a query asks for, as weighted keywords with the parts that hold each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..search.index.terms import is_unspaced, stopwords
from .database import PARTS_PER_SOURCE
from .query import Clause, Query, clauses_of
from .symbols import looks_like_code
from .word_index import WordIndex

MAX_KEYWORDS = 32
"""Of a longer query, the words that come first."""


@dataclass
class Keyword:
    clause: Clause
    weight: float
    """Its inverse document frequency."""
    strengths: dict[int, float]
    """By row number, for the parts that hold it."""

    @cached_property
    def by_source(self) -> dict[int, dict[int, float]]:
        """The strengths by source id, then by part number."""
        grouped: dict[int, dict[int, float]] = {}
        for row, strength in self.strengths.items():
            id_, number = divmod(row, PARTS_PER_SOURCE)
            grouped.setdefault(id_, {})[number] = strength
        return grouped


def keywords_of(query: Query, index: WordIndex) -> list[Keyword]:
    """The query's phrases, then its words without stop words."""
    size = index.size()

    def keyword(clause: Clause) -> Keyword:
        strengths = index.strengths(clause)
        count = max(1, len(strengths))
        return Keyword(clause, math.log(1 + (size - count + 0.5) / (count + 0.5)), strengths)

    words = [piece for clause in query.words for piece in _pieces(clause, index)]
    stop = _stop_words(words, index)
    telling = [word for word in words if not _is_stop_word(word, stop)]
    distinct = {word.words: word for word in (telling if telling or query.phrases else words)}
    return list(map(keyword, [*query.phrases, *list(distinct.values())[:MAX_KEYWORDS]]))


def _pieces(clause: Clause, index: WordIndex) -> Iterator[Clause]:
    """`read-only` is two words. A name such as `os.path` is one, if the library has it."""
    is_name = looks_like_code(clause.text) or "." in clause.text or is_unspaced(clause.text)
    if clause.stemmed or (is_name and index.has(clause)):
        yield clause
    elif "." in clause.text and looks_like_code(clause.text):
        for name in clause.text.split("."):
            yield from (piece for own in clauses_of(name) for piece in _pieces(own, index))
    elif "_" in clause.text:
        yield clause
    else:
        yield from (Clause(word, (word,), stemmed=True) for word in clause.words)


def _stop_words(words: list[Clause], index: WordIndex) -> frozenset[str]:
    """Those of the library's language that the query has most of: "die" is one only in German."""
    asked = {word for clause in words for word in clause.words}
    return max(map(stopwords, ["en", *index.languages()]), key=lambda stop: len(stop & asked))


def _is_stop_word(clause: Clause, stop: frozenset[str]) -> bool:
    """In capitals it is a keyword, as WHERE is in SQL."""
    is_capitals = len(clause.text) > 1 and clause.text.isupper()
    return clause.stemmed and clause.words[0] in stop and not is_capitals
