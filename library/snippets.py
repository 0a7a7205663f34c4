"""The text around a query's matches."""

import re
from collections.abc import Iterable, Iterator

from ..language.text import fold, squash
from ..search.index.terms import plain, respelt
from .query import Clause
from .word_index import WordIndex

_GAP = r"[\W_]*"
_WORD = r"[^\W_]+"
# Only spaced scripts have word edges.
_START, _END = r"(?<![a-z0-9\u0370-\u06ff])", r"(?![a-z0-9\u0370-\u06ff])"


class Finder:
    """Finds where clauses match in a section's text."""

    def __init__(self, clauses: Iterable[Clause], index: WordIndex) -> None:
        choices = (f"({_expression(clause, index)})" for clause in dict.fromkeys(clauses))
        self._pattern = re.compile(f"{_START}(?:{'|'.join(choices)}){_END}")

    def snippet(self, text: str, reach: int = 120) -> str:
        """The stretch with the most different clauses. With no match it is the text's start."""
        text = respelt(text)
        found = list(self._pattern.finditer(fold(text)))

        def variety(match: re.Match[str]) -> int:
            return len({m.lastindex for m in found if abs(m.start() - match.start()) < reach})

        start, end = max(found[:50], key=variety).span() if found else (0, reach)
        return squash(_widened(text, start, end, reach))

    def surroundings(self, text: str, reach: int) -> Iterator[str]:
        """Every match with its context. Matches that are close share one stretch."""
        text = respelt(text)
        spans: list[tuple[int, int]] = []
        for match in self._pattern.finditer(fold(text)):
            joins = spans and match.start() - spans[-1][1] < 2 * reach
            spans.append((spans.pop()[0] if joins else match.start(), match.end()))
        return (_widened(text, start, end, reach) for start, end in spans)


def _expression(clause: Clause, index: WordIndex) -> str:
    if clause.stemmed and len(clause.words[0]) > 1:
        return "|".join(map(re.escape, index.forms(clause.words[0])))
    written = [re.escape(word) for word in re.findall(_WORD, plain(clause.text))]
    if clause.distance is None:
        return _GAP.join(written)
    one = f"(?:{'|'.join(written)})"
    return rf"{one}(?:[\W_]+{_WORD}){{0,{clause.distance}}}?[\W_]+{one}"


def _widened(text: str, start: int, end: int, reach: int) -> str:
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    if start > reach:
        before = "…" + before.split(" ", 1)[-1]
    if end + reach < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    return before + text[start:end] + after
