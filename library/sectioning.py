"""Cutting documents at their headings into sections that an agent can afford to read."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from ..core.document import Block, BlockKind, Document
from ..extract.reading.markdown import markdown_of, section_trail
from ..search.index.terms import words
from .sources import Content, StoredSection, Unit

MAX_LENGTH = 4000
_MARGIN = 1.05
_HEADINGS = (BlockKind.HEADING, BlockKind.QUESTION)

Placed = tuple[int, Document, list[Block]]
"""Some of a document's blocks, and the page or chapter that they are."""


def content_of(about: Document, unit: Unit, places: Iterable[Placed]) -> Content:
    parts: list[StoredSection] = []
    for place, document, blocks in places:
        for heading, markdown, text in _sections(blocks, document):
            number = len(parts) + 1
            at = number if unit is Unit.SECTION else place
            parts.append(
                StoredSection(number, at, "" if unit is Unit.PAGE else heading, markdown, text)
            )
    return Content(
        title=about.title or about.heading,
        author=about.meta.get("author", ""),
        language=about.language.partition("-")[0] or "en",
        unit=unit,
        parts=parts,
        words=[" ".join(words(part.text)) for part in parts],
    )


def _sections(blocks: list[Block], document: Document) -> Iterator[tuple[str, str, str]]:
    def render(some: list[Block]) -> str:
        return markdown_of(some, document)

    for trail, run in _under_headings(blocks):
        heading = " > ".join(" ".join(step.split()) for step in trail)[:300]
        for piece, markdown in _pieces(run, render):
            yield heading, markdown, "\n".join(block.text for block in piece)


def _under_headings(blocks: list[Block]) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    """A heading with no text of its own joins the section after it."""
    waiting: list[Block] = []
    trail: tuple[str, ...] = ()
    for trail, run in groupby(blocks, section_trail):
        waiting += run
        if waiting[-1].kind not in _HEADINGS:
            yield trail, waiting
            waiting = []
    if waiting:
        yield trail, waiting


def _pieces(
    blocks: list[Block], render: Callable[[list[Block]], str]
) -> Iterator[tuple[list[Block], str]]:
    """Runs of blocks that fit, with their Markdown. Its length is known only by rendering it."""
    waiting = deque(short for block in blocks for short in _shortened(block))
    growth = 1.0  # from text to Markdown, as last seen
    while waiting:
        piece = _take(waiting, MAX_LENGTH / growth)
        markdown = render(piece)
        growth = max(1, _MARGIN * len(markdown) / sum(map(_length, piece)))
        if len(markdown) <= MAX_LENGTH:
            yield piece, markdown
        elif len(piece) > 1:
            waiting.extendleft(reversed(piece))
        else:
            waiting.extendleft(reversed(_halves(piece[0])))


def _take(waiting: deque[Block], room: float) -> list[Block]:
    piece = [waiting.popleft()]
    room -= _length(piece[0])
    while waiting and (room := room - _length(waiting[0])) >= 0:
        piece.append(waiting.popleft())
    return piece


def _length(block: Block) -> int:
    return len(block.text) + len("\n\n")


def _shortened(block: Block) -> list[Block]:
    if len(block.text) <= MAX_LENGTH:
        return [block]
    return [short for half in _halves(block) for short in _shortened(half)]


def _halves(block: Block) -> list[Block]:
    block = replace(block, spans=(), cells=())  # their offsets are into the whole text
    if len(block.rows) > 2:
        head, *rows = block.rows
        middle = len(rows) // 2
        tables = [(head, *rows[:middle]), (head, *rows[middle:])]
        return [replace(block, rows=t, text="\n".join(map(" | ".join, t))) for t in tables]
    text, middle = block.text, len(block.text) // 2
    breaks = (text.rfind(mark, middle // 2, middle + middle // 2) for mark in ("\n", ". ", " "))
    cut = next((at + 1 for at in breaks if at > 0), middle)
    kind = BlockKind.CODE if block.kind is BlockKind.CODE else BlockKind.PARAGRAPH
    pieces = (piece.rstrip() for piece in (text[:cut], text[cut:]))
    return [replace(block, kind=kind, text=piece, rows=()) for piece in pieces if piece]
