"""Which sources match a query, best first, and which of their sections match best."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import pairwise

from ..search.index.terms import words
from .catalogue import Catalogue, Summary
from .database import PARTS_PER_SOURCE
from .keywords import keywords_of
from .query import Query

# The share of the keywords' weight that a source must exceed. A sentence has more words to spare.
_ENOUGH_OF_A_LIST, _ENOUGH_OF_A_SENTENCE = 0.5, 0.35
_LONGEST_LIST = 3
# What each sign adds to a source's score, to which its best section adds up to 1.
_SECOND_BEST = 0.4
_WHOLE_SOURCE = 1.0
_TITLE = 0.4
_SIDE_BY_SIDE = 0.45
_DEFINITION = 1.0
_BETWEEN = 2
"""The most words between two keywords that count as side by side."""
# BM25's k1 and b for a whole source, whose length is its number of sections.
_SATURATION, _LENGTH_EFFECT, _USUAL_SECTIONS = 1.0, 0.5, 12
_SPHINX_SOURCE = re.compile(r"/_sources/(.+?)(?:\.rst|\.md)?\.txt$")
_HISTORY_FACTOR = 0.5
_HISTORY = re.compile(
    r"\b(?:release ?(?:notes?|logs?|history|\d)|change ?(?:logs?|history)|what ?s ?new"
    r"|version history)"
)
_HISTORY_FILES = ("news", "changes", "history")
_ASKS_FOR_HISTORY = re.compile(
    r"(?i)\b(?:release[ds]?|versions?|change ?logs?|changed|changes in|new in|what'?s new|history"
    r"|added|introduced|deprecated|removed in|news|v?[1-9]\d*\.\d+)\b"
)


@dataclass(frozen=True)
class Match:
    source: Summary
    score: float
    numbers: list[int]
    """Its sections that match, best first."""
    missing: list[str]
    """The query's keywords that it lacks."""


class Ranking:
    """One query's matches in the library."""

    def __init__(self, catalogue: Catalogue, query: Query) -> None:
        self._catalogue, self.query, index = catalogue, query, catalogue.index
        self.keywords = keywords = keywords_of(query, index)
        self._total = sum(keyword.weight for keyword in keywords)
        self._titled = [_ids(index.in_titles(keyword.clause)) for keyword in keywords]
        self._bonuses: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._defining: set[int] = set()
        held = [keyword for keyword in keywords[len(query.phrases) :] if keyword.strengths]
        for first, second in pairwise(held):
            share = (first.weight + second.weight) / 2 / self._total
            rows = index.side_by_side(first.clause, second.clause, _BETWEEN)
            self._reward(rows, _SIDE_BY_SIDE * share)
        for place, symbol in enumerate(dict.fromkeys(query.symbols), 1):
            rows = index.definitions(symbol)
            self._defining |= _ids(rows)
            # In a call, the first name is the function and the others are its arguments.
            self._reward(rows, _DEFINITION / place**2 / max(1, len(_ids(rows))) ** 0.5)

    @property
    def enough(self) -> float:
        """The weight that a match's keywords must exceed."""
        asked = len(self.query.words)
        is_list = asked <= min(_LONGEST_LIST, len(self.keywords) - len(self.query.phrases))
        is_list = is_list and not self.query.is_code
        return self._total * (_ENOUGH_OF_A_LIST if is_list else _ENOUGH_OF_A_SENTENCE)

    def matches(self, within: int | None = None) -> list[Match]:
        """The sources that have every phrase, and enough of the words or a symbol's definition."""
        weights: dict[int, float] = defaultdict(float)
        for keyword in self.keywords:
            for id_ in keyword.by_source:
                weights[id_] += keyword.weight
        enough = self.enough + 1e-9
        ids = {id_ for id_, weight in weights.items() if weight > enough} | self._defining
        for phrase in self.keywords[: len(self.query.phrases)]:
            ids &= phrase.by_source.keys()
        for clause in self.query.unwanted:
            ids -= _ids(self._catalogue.index.strengths(clause))
        sources = self._catalogue.summaries(ids if within is None else ids & {within})
        return [self._match(s) for s in sources if self.query.admits(s.address, s.format)]

    def missing_from(self, source: Summary) -> list[str]:
        return [k.clause.text for k in self.keywords if source.id not in k.by_source]

    def _reward(self, rows: Iterable[int], bonus: float) -> None:
        for row in rows:
            id_, number = divmod(row, PARTS_PER_SOURCE)
            self._bonuses[id_][number] += bonus

    def _match(self, source: Summary) -> Match:
        scores: dict[int, float] = defaultdict(float, self._bonuses.get(source.id, {}))
        held: dict[int, float] = defaultdict(float)
        whole = title = 0.0
        length = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * source.sections / _USUAL_SECTIONS
        for keyword, titled in zip(self.keywords, self._titled, strict=True):
            share, strengths = keyword.weight / self._total, keyword.by_source.get(source.id, {})
            for number, strength in strengths.items():
                scores[number] += share * strength
                held[number] += keyword.weight
            frequency = sum(strengths.values())
            whole += share * frequency / (frequency + _SATURATION * length)
            title += share * (source.id in titled)
        best, *others = nlargest(2, scores, key=scores.__getitem__)
        second = scores[others[0]] if others else scores[best] / 2
        score = scores[best] + _SECOND_BEST * second + _WHOLE_SOURCE * whole + _TITLE * title
        if _is_history(source) and not _ASKS_FOR_HISTORY.search(self.query.text):
            score *= _HISTORY_FACTOR
        numbers = sorted(self._hits(held) | {best}, key=lambda number: (-scores[number], number))
        return Match(source, score, numbers, self.missing_from(source))

    def _hits(self, held: dict[int, float]) -> set[int]:
        """The sections with every keyword, or else with at least half of what the best one has."""
        most = max(held.values(), default=0)
        least = most - 1e-9 if most > self._total - 1e-9 else most / 2
        return {number for number, weight in held.items() if weight >= least}


def ranked(rankings: Sequence[Ranking]) -> list[Match]:
    """The matches of a query and of its phrasings, with each source's scores added up."""
    found: dict[int, Match] = {}
    for ranking in rankings:
        for match in ranking.matches():
            if earlier := found.get(match.source.id):
                better = max(earlier, match, key=lambda own: own.score)
                match = replace(better, score=earlier.score + match.score, missing=earlier.missing)
            else:
                match = replace(match, missing=rankings[0].missing_from(match.source))
            found[match.source.id] = match
    return sorted(found.values(), key=lambda match: (-match.score, match.source.id))


def fold_copies(found: list[Match]) -> list[tuple[Match, list[str]]]:
    """Each text once, with the addresses of its copies.

    Sphinx publishes each page's source beside it, which counts as a copy of the page.
    """
    digests = {match.source.address: match.source.digest for match in found}
    by_text: dict[str, list[Match]] = {}
    sources: dict[str, list[str]] = defaultdict(list)
    for match in found:
        address = match.source.address
        page = _SPHINX_SOURCE.sub(r"/\1.html", address)
        if page != address and page in digests:
            sources[digests[page]].append(address)
        else:
            by_text.setdefault(match.source.digest, []).append(match)
    return [
        (first, [copy.source.address for copy in rest] + sources[digest])
        for digest, (first, *rest) in by_text.items()
    ]


def _ids(rows: Iterable[int]) -> set[int]:
    return {row // PARTS_PER_SOURCE for row in rows}


def _is_history(source: Summary) -> bool:
    """Whether its title, its name or its folder says that it lists the changes of releases."""
    *_, folder, name = f"/{source.address}".split("/")
    stem = name.partition(".")[0].lower()
    if stem in _HISTORY_FILES and source.format in ("html", "md", "txt"):  # not a book on history
        return True
    return any(_HISTORY.search(" ".join(words(text))) for text in (source.title, folder, stem))
