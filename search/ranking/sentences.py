"""A chunk as sentences, each of which knows the headings above it."""

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ..index.chunks import CELL_BREAK, Chunk, bounded_sentences, version_of
from ..index.terms import padded

_SHORT = 60
_QUESTION_MARKS = ("?", "؟", "？")
_MAX_SENTENCE = 320
_MAX_ROW = 520
_DIGIT = re.compile(r"\d")


class Sentence(NamedTuple):
    """A sentence, a short line or a table's row. Its terms are as `padded` gives them."""

    text: str
    terms: str
    line: int
    section: int
    """The line on which its section begins."""
    headings: tuple[str, ...]
    """The page's title, the headings above, and the question that it answers, if any."""
    heading_terms: str
    """Of the nearest heading, and of a row's column names."""
    trail_terms: str
    """Of all its headings."""
    is_heading: bool = False
    header: str = ""
    """For a row of a table, the row that names the columns."""

    @property
    def is_short(self) -> bool:
        """Whether it is as short as a list item, a label or a button."""
        return len(self.text) < _SHORT

    @property
    def is_row(self) -> bool:
        return CELL_BREAK in self.text

    @property
    def is_question(self) -> bool:
        return self.text.endswith(_QUESTION_MARKS)

    @property
    def is_reply(self) -> bool:
        return any(heading.endswith(_QUESTION_MARKS) for heading in self.headings[-1:])

    @property
    def has_digit(self) -> bool:
        return bool(_DIGIT.search(self.text))


@lru_cache(maxsize=2048)
def sentences_of(chunk: Chunk, language: str) -> tuple[Sentence, ...]:
    starts = dict(chunk.outline or [(0, (chunk.title,))])
    lines = chunk.text.split("\n")
    headers, version = _headers(lines), version_of(chunk.url)
    found: list[Sentence] = []
    section, trail, asked, asked_until = 0, (), (), 0
    for number, line in enumerate(lines):
        if number in starts:
            section, trail = number, starts[number]
        if number in starts or number > asked_until:
            asked = ()
        header = headers.get(number, "")
        is_title = number == section and " ".join(line.split()) in trail
        for text in [line[:_MAX_ROW]] if header else bounded_sentences(line, _MAX_SENTENCE):
            asks = not header and text.endswith(_QUESTION_MARKS)
            headings = trail if asks else (*trail, *asked)
            nearest, above = _heading_terms((version, *headings), header, language)
            terms, is_heading = padded(text, language), asks or is_title
            found.append(
                Sentence(text, terms, number, section, headings, nearest, above, is_heading, header)
            )
            if asks and not is_title:
                # A question heads the rest of its paragraph, or else the lines below it.
                asked, asked_until = (text,), len(lines) if line.endswith(text) else number
    return tuple(found)


@lru_cache(maxsize=256)
def _heading_terms(headings: tuple[str, ...], header: str, language: str) -> tuple[str, str]:
    nearest, above = (padded(" ".join([*h, header]), language) for h in (headings[-1:], headings))
    return nearest, above


def _headers(lines: list[str]) -> dict[int, str]:
    """The column names for each row, by its line.

    A table of two columns often lists labels and values. Its first row names the columns only if
    it is the one row without a figure.
    """
    headers: dict[int, str] = {}
    for cells, run in groupby(enumerate(lines), lambda pair: min(2, pair[1].count(CELL_BREAK))):
        (_, first), *rows = run
        over_figures = not _DIGIT.search(first) and all(_DIGIT.search(row) for _, row in rows)
        if cells > 1 or (cells and len(rows) > 1 and over_figures):
            headers |= {number: first for number, _ in rows}
    return headers
