"""A chunk as sentences, each of which knows the headings above it."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..index.chunks import Chunk, bounded_sentences
from ..index.terms import padded

_REACH = 120
"""Characters between a sentence and those that count as nearby."""
FULL_SENTENCE = 60
_MAX_SENTENCE = 520
_CELLS = " | "
_LABEL = re.compile(r"(.{1,40}?)(?:: | \| )")


class Sentence(NamedTuple):
    text: str
    cut: str
    """Its terms, as `Word.credit` takes them."""
    line: int
    section: int
    heading: str
    """The terms of the heading or question that it stands under."""
    trail: str
    """The terms of the page's title and of all headings above."""
    is_heading: bool
    header: str = ""
    """For a row of a table, its first row."""

    @property
    def is_short(self) -> bool:
        """As list items, labels and buttons are."""
        return len(self.text) < FULL_SENTENCE

    @property
    def is_bare(self) -> bool:
        """Neither a statement nor a figure."""
        return self.is_short and not re.search(r"[\d.!]", self.text)

    @property
    def with_headings(self) -> str:
        """Its terms and those above it, but not its neighbours'."""
        return self.cut + self.heading + self.trail

    @property
    def is_row(self) -> bool:
        return _CELLS in self.text

    @property
    def label(self) -> str:
        """What it gives the value of, as in "Cable: 10 m"."""
        match = _LABEL.match(self.text)
        return match[1] if match else ""


@lru_cache(maxsize=2048)
def sentences_of(chunk: Chunk, language: str) -> tuple[Sentence, ...]:
    starts = dict(chunk.outline or [(0, (chunk.title,))])
    found: list[Sentence] = []
    section, names, heading, trail, header = 0, (), "", "", ""
    for number, line in enumerate(chunk.text.split("\n")):
        if number in starts:
            section, names = number, starts[number]
            heading = padded(names[-1] if names else "", language)
            trail = padded(" ".join(names), language)
        if _CELLS not in line:
            header = ""
        elif header:
            row = line[:_MAX_SENTENCE]
            columns = padded(header, language) + heading
            found.append(
                Sentence(row, padded(row, language), number, section, columns, trail, False, header)
            )
            continue
        elif line.count(_CELLS) > 1:
            header = line
        for text in bounded_sentences(line, _MAX_SENTENCE):
            cut, asks = padded(text, language), text.endswith(("?", "؟", "？"))
            titles = number == section and " ".join(line.split()) in names
            found.append(Sentence(text, cut, number, section, heading, trail, asks or titles))
            if asks:
                heading = cut
    return tuple(found)


def nearby(found: tuple[Sentence, ...], at: int) -> list[int]:
    """The sentence's neighbours in its section, nearest first."""
    near: list[tuple[int, int]] = []
    for step in (-1, 1):
        gap, other = 0, at + step
        while gap <= _REACH and 0 <= other < len(found):
            if found[other].section != found[at].section:
                break
            near.append((gap, other))
            gap, other = gap + len(found[other].text) + 10, other + step
    return [other for _, other in sorted(near)]
