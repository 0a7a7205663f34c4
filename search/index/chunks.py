"""What is indexed: a card for each entity, and pages' sections in pieces of a useful size."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import urlsplit

from ...core.claims import EntityType
from ...core.entities import Entity, Fact, Knowledge
from ...core.page import PageType, Section
from ...core.values import FIELDS, Holds, Limit, Variant, value_text
from ...language.text import sentences, squash

MIN_LENGTH = 700
MAX_LENGTH = 1500
SECTION = "section"
CELL_BREAK = " | "
_VERSION = re.compile(
    r"/(?:v(\d{1,3})|(?:v|version-)?(\d{1,3}(?:\.(?:\d{1,3}|x)){1,2}))(?=/)", re.IGNORECASE
)

STATEMENTS = ("answer", "description", "keyPoints", "doesNotOffer", "notices", "hoursNotes")
"""The fields that hold the site's own sentences."""
_UNLISTED = ("name", "question", "topic", "kind", "links", "image")

Start = tuple[int, tuple[str, ...]]
"""The line on which a section begins, with the page's title and the headings above it."""


class Chunk(NamedTuple):
    title: str
    url: str
    text: str
    kind: str = SECTION
    entity: str = ""
    page_type: str = ""
    outline: tuple[Start, ...] = ()
    borrowed: tuple[int, ...] = ()
    """The lines that are in a visitor's words."""

    @property
    def is_article(self) -> bool:
        return self.page_type == PageType.ARTICLE


def version_of(url: str) -> str:
    """Such as "v2" for a page of a manual under /docs/v2/."""
    match = _VERSION.search(urlsplit(url).path)
    return f"v{match[1] or match[2]}" if match else ""


def full_name(entity: Entity, knowledge: Knowledge) -> str:
    """A plan's name says little without that of what it is part of."""
    parent = knowledge.by_key.get(knowledge.parents.get(entity.key, ""))
    if parent and parent.name.casefold() not in entity.name.casefold():
        return f"{parent.name}, {entity.name}"
    return entity.name


def cards_of(knowledge: Knowledge) -> list[Chunk]:
    """A category is only a name, which the cards of its products give."""
    return [card(e, knowledge) for e in knowledge.entities if e.type is not EntityType.CATEGORY]


def card(entity: Entity, knowledge: Knowledge) -> Chunk:
    name = squash(full_name(entity, knowledge))
    text = "\n".join([name, *card_lines(entity)])
    if len(text) > MAX_LENGTH:  # the variants that are cut off must still be found
        options = _options(entity)[: MAX_LENGTH // 3]
        text = f"{text[: MAX_LENGTH - len(options) - 1]}\n{options}".rstrip()
    return Chunk(name, entity.url, text, entity.type, entity.key)


def _options(entity: Entity) -> str:
    variants = [f.value for f in entity.facts_of("variants") if isinstance(f.value, Variant)]
    values = (value for each in variants for value in each.options.values() or [each.name])
    return squash(", ".join(dict.fromkeys(values)))


def card_lines(entity: Entity) -> dict[str, Fact]:
    """The lines of a card, after the entity's name, and the fact that each stands for."""
    facts = sorted(entity.facts, key=lambda fact: fact.field in STATEMENTS)
    return {_line(fact): fact for fact in facts if fact.field not in _UNLISTED}


def _line(fact: Fact) -> str:
    quote = squash(fact.evidence[0].quote)
    if isinstance(fact.value, Limit) and quote:
        return quote
    if fact.field in STATEMENTS:
        return squash(value_text(fact.value))
    label = fact.part if FIELDS[fact.field].holds is Holds.MAP else fact.field
    return squash(f"{label}: {value_text(fact.value)}")


def page_chunks(title: str, sections: Iterable[Section], page_type: str = "") -> Iterator[Chunk]:
    """Short sections are joined and long ones are cut, between lines where possible."""
    for url, same_page in groupby(sections, lambda section: section.url):
        lines: list[str] = []
        outline: list[Start] = []
        borrowed: list[int] = []
        length = 0
        for section in same_page:
            trail = tuple(dict.fromkeys(map(squash, filter(None, (title, *section.trail)))))
            header = ""
            for number, (source, line) in enumerate(_lines(section.text)):
                # A section stays whole unless that would leave a short chunk before it.
                coming = section.text if not number and length >= MIN_LENGTH else line
                if lines and length + len(coming) > MAX_LENGTH:
                    yield _chunk(url, lines, outline, borrowed, page_type)
                    lines, outline, borrowed, length = [], [], [], 0
                if not number or not lines:
                    outline.append((len(lines), trail))
                if header and not lines and CELL_BREAK in line and len(header + line) < MAX_LENGTH:
                    lines, length = [header], len(header) + 1  # a table that goes on
                is_wide_row = line.count(CELL_BREAK) > 1 and len(line) < MIN_LENGTH
                header = (header or line) if is_wide_row else ""
                if source in section.borrowed:
                    borrowed.append(len(lines))
                lines.append(line)
                length += len(line) + 1
        if lines:
            yield _chunk(url, lines, outline, borrowed, page_type)


def _chunk(
    url: str, lines: list[str], outline: list[Start], borrowed: list[int], page_type: str
) -> Chunk:
    title, text = " > ".join(filter(None, (version_of(url), *outline[0][1]))), "\n".join(lines)
    return Chunk(title, url, text, SECTION, "", page_type, tuple(outline), tuple(borrowed))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of the text's line that it comes from."""
    for number, line in enumerate(text.split("\n")):
        if line.strip():
            yield from ((number, p) for p in (_pieces(line) if len(line) > MAX_LENGTH else [line]))


def _pieces(line: str) -> Iterator[str]:
    """A long paragraph, cut between sentences."""
    piece = ""
    for sentence in bounded_sentences(line, MAX_LENGTH):
        if piece and len(piece) + len(sentence) >= MAX_LENGTH:
            yield piece
            piece = ""
        piece = f"{piece} {sentence}".lstrip()
    yield piece


def bounded_sentences(line: str, length: int) -> Iterator[str]:
    """One that is too long is cut at a space, or anywhere if it has none near the end."""
    for sentence in sentences(line):
        start = 0
        while len(sentence) - start > length:
            space = sentence.rfind(" ", start + length // 2, start + length)
            end = space if space > 0 else start + length
            yield sentence[start:end]
            start = end + (space > 0)
        yield sentence[start:]
